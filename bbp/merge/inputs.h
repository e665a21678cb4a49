// Reads the files of one run for merging. Adjacent records are joined, so a million files fit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "bbp/checkpoint/state.h"
#include "bbp/merge/range_graph.h"

namespace bbp {

struct CollectedFile {
  std::string path;
  int count = 0;
  std::optional<Part> part;
  std::optional<Range> range;
  bool hasFirst = false;
  bool hasSecond = false;
  bool auditingAll = false;
};

// What one file is to cover of a sum.
struct FileCoverage {
  Range range;
  std::size_t file = 0;
  bool finished = false;
  bool audited = false;      // all its records
  bool implausible = false;  // the count of one of its records
};

struct CollectedSum {
  SumSpec spec;
  std::vector<FileCoverage> coverages;
  std::vector<Piece> pieces;
};

struct CollectedDevice {
  StoredDevice device;
  std::uint64_t records = 0;
  std::uint64_t unauditedRecords = 0;
};

struct Collection {
  using DeviceKey = std::tuple<std::string, int, std::string, std::string>;

  std::uint64_t position = 1;
  Method method = Method::kPrime;
  Formula formula = Formula::kHutton;
  bool hash = false;
  std::uint64_t drawnPrime = 0;
  int count = kMaxCount;  // the least that any file asks for
  double seconds = 0;

  std::vector<CollectedFile> files;  // never empty
  std::optional<CollectedSum> first;
  std::optional<CollectedSum> second;
  std::map<DeviceKey, CollectedDevice> devices;

  std::vector<std::string> skipped;  // entries of folders that are not checkpoints
  std::vector<std::string> warnings;
};

// Each path is a file or a folder of them. Throws std::runtime_error for a checkpoint or a named
// file that cannot be read, for a mix of runs, and if there is no file.
Collection collect(std::span<const std::string> paths);

Collection::DeviceKey keyOf(const StoredDevice& device);

// As if no second sum had been given.
void dropSecondSum(Collection& all);

using WhichSum = std::optional<StoredSum> RunState::*;

// Reads a file again, for its records. Throws std::runtime_error if it no longer holds that sum.
RunState reload(const CollectedFile& file, const SumSpec& spec, WhichSum which);

}  // namespace bbp

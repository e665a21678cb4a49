// A run as it is stored in one file or in many: what status, merge and audit work on. Memory grows
// with the files and not with their records, since neighbours in a file are held as one piece.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bbp/checkpoint/certify.h"
#include "bbp/checkpoint/state.h"
#include "bbp/merge/overlaps.h"

namespace bbp {

struct StoredFile {
  std::string path;
  int count = 0;
  std::optional<Part> part;
  std::optional<Range> range;
  std::vector<DeviceId> devices;  // the run's number for each of its own
  bool hasFirst = false;
  bool hasSecond = false;
  bool auditingAll = false;  // its command needs --audit 1
  bool auditOwed = false;

  // A device that has joined the file since it was loaded counts as several.
  [[nodiscard]] DeviceId inRun(DeviceId own) const {
    return own < devices.size() ? devices[own] : kSeveralDevices;
  }
};

// What one file is to cover of a sum.
struct FileCoverage {
  Range range;
  std::size_t file = 0;
  bool finished = false;
  std::uint64_t records = 0;
};

// A file that is no part of the run.
struct RejectedFile {
  std::string path;
  std::string reason;  // names the file
  bool damaged = false;
};

// Its assembly is that of the pieces.
struct SumInFiles : Assembly {
  SumSpec spec;
  Range range;  // what the files are to cover together
  bool second = false;
  std::vector<FileCoverage> coverages;
  std::vector<FileRecord> pieces;
  std::uint64_t records = 0;  // in all the files
};

// The header is that of all files together, with the least count that any asks for.
struct StoredRun : RunHeader {
  std::vector<StoredFile> files;  // never empty
  std::optional<SumInFiles> first;
  std::optional<SumInFiles> second;
  std::vector<std::uint64_t> recordsOfDevice;

  std::vector<std::string> sources;  // the files and folders, as they were named
  std::vector<RejectedFile> rejected;
  std::vector<std::string> skipped;  // entries of folders that are not checkpoints
  std::vector<std::string> warnings;

  [[nodiscard]] std::vector<const SumInFiles*> sums() const;
  [[nodiscard]] bool auditOwed() const;

  // Every sum covers its range, and no audit is owed.
  [[nodiscard]] bool finished() const;

  // Names files that cannot all be right.
  [[nodiscard]] std::optional<std::string> conflict() const;

  [[nodiscard]] Evidence evidence() const;
  [[nodiscard]] Certificate certificate() const { return certify(evidence(), count); }
  [[nodiscard]] bool failsACheck() const { return conflict() || certificate().failedCheck(); }

  // The files that `indexes` stand for, for a message.
  [[nodiscard]] std::string namesOf(std::span<const std::size_t> indexes) const;

  // Visits the records that make up `pieces`, a file at a time. Only this reads a file again, which
  // a live run may have added to. Throws std::runtime_error if it no longer holds that sum.
  void forEachRecord(const SumInFiles& sum, std::span<const FileRecord> pieces,
                     const std::function<void(const FileRecord&)>& visit) const;

  // As if no second sum had been given.
  void dropSecondSum();
};

enum class Extent : std::uint8_t {
  kWholeRun,  // so there is always a first sum
  kOfFile,    // a single file is to cover only what it was asked for
};

// What becomes of a checkpoint or a named file that cannot be read, and of a file of another run.
enum class BadFiles : std::uint8_t {
  kRefuse,  // std::runtime_error
  kList,    // StoredRun::rejected; the run is the one that most files belong to
};

// Each path is a file or a folder of them. Throws NoCheckpoint if they hold no file to load.
StoredRun loadStoredRun(std::span<const std::string> paths, Extent extent = Extent::kWholeRun,
                        BadFiles badFiles = BadFiles::kRefuse);

// A damaged file is only work to do again. Throws std::runtime_error for any other of `files`.
std::vector<std::string> damagedAmong(const std::vector<RejectedFile>& files);

class NoCheckpoint : public std::runtime_error {
 public:
  NoCheckpoint(const std::string& message, std::vector<RejectedFile> files)
      : std::runtime_error(message), rejected(std::move(files)) {}

  std::vector<RejectedFile> rejected;
};

struct ChosenRecord : FileRecord {
  double fraction = 0;  // of the modelled cost of all candidates
};

struct RecordChoice {
  std::vector<ChosenRecord> records;
  std::uint64_t candidates = 0;
};

// Random records that make up at least `fraction` of the modelled cost of the candidates: all
// records, or those that `host` may have computed, whether they are marked as audited or not. The
// same files and seed give the same ones.
RecordChoice chooseRecords(const StoredRun& run, double fraction, std::uint64_t seed,
                           const std::optional<std::string>& host = {});

}  // namespace bbp

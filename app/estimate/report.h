// The prediction of a run, in words and as JSON.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/json.h"
#include "bbp/backend.h"
#include "bbp/plan/memory.h"

namespace bbp::app {

// What `verify` has to do for a file besides its farthest run.
struct FileEstimate {
  std::string plan;  // in words
  std::size_t runs = 1;
  double openingSeconds = 0;  // before the first run
  double readingSeconds = 0;  // during the runs
  double decimalSeconds = 0;  // after them
};

struct Estimate {
  SumSpec spec;  // of a file: that of its farthest run
  bool verify = false;
  DeviceInfo device;  // the one that was sampled, or the fastest of a calibration
  std::uint64_t deviceCount = 1;
  double deviceSeconds = 0;  // on one device, audit and verifying run included
  MemoryNeed memory;         // for each device
  std::map<std::string, std::uint64_t> calibrated = {};  // how many of each model
  std::optional<FileEstimate> file = {};
  std::vector<double> sumSeconds = {};     // what deviceSeconds is made of
  std::optional<double> partSeconds = {};  // of the dearest part, on one device

  [[nodiscard]] double seconds() const {
    const double computing = deviceSeconds / static_cast<double>(deviceCount);
    if (!file) return computing;
    return file->openingSeconds + std::max(computing, file->readingSeconds) + file->decimalSeconds;
  }
};

std::string estimateInWords(const Estimate& estimate);

Json estimateAsJson(const Estimate& estimate);

}  // namespace bbp::app

// How far a stored run is, and who computed what.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bbp/merge/stored_run.h"

namespace bbp {

// Fractions are of the modelled cost of all that the files are to cover.
struct Work {
  double fraction = 0;
  std::uint64_t records = 0;

  void operator+=(const Work& more) {
    fraction += more.fraction;
    records += more.records;
  }
};

struct SumStatus {
  double done = 0;       // of its own modelled cost
  double unplanned = 0;  // likewise: what no file is to cover
  std::size_t finishedFiles = 0;
  std::size_t begunFiles = 0;
  std::size_t untouchedFiles = 0;
};

struct HostStatus {
  std::string name;
  Work work;
  std::array<bool, 2> inSum{};  // it has work in the first, and in the second
  std::string saved;            // as in StoredDevice
  bool computedWrongly = false;
};

struct RunStatus {
  std::array<SumStatus, 2> sums;  // the first and the second
  std::vector<HostStatus> hosts;  // those that computed wrongly first, then those that did most
  Work done;
  Work audited;
  std::vector<Work> byDevice;  // as StoredRun::devices
  Work bySeveralDevices;
  std::optional<double> secondsLeft;  // at the mean speed so far
};

// What is given twice counts once.
RunStatus statusOf(const StoredRun& run);

}  // namespace bbp

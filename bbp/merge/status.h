// How far a stored run is, and who computed what.
#pragma once

#include <cstdint>
#include <optional>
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

struct RunStatus {
  Work done;
  Work audited;
  std::vector<Work> byDevice;  // as StoredRun::devices
  Work bySeveralDevices;
  std::optional<double> secondsLeft;  // at the mean speed so far
};

// What is given twice counts once.
RunStatus statusOf(const StoredRun& run);

}  // namespace bbp

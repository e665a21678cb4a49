// Drives the real scheduler with imaginary workers, in imaginary time.
#pragma once

#include <vector>

#include "bbp/backend.h"
#include "bbp/run/ledger.h"
#include "bbp/run/protocol.h"

namespace bbp::test {

struct SimulatedWorker {
  DeviceInfo device;
  double speed = 1;  // against the cost model
  double secondsPerUnit = 0.3e-3;
};

struct Outcome {
  Ledger ledger;
  double seconds = 0;
  double efficiency = 0;  // 1 if all the workers did useful work all the time
  std::vector<Order> orders = {};
};

Outcome simulate(const Task& whole, const Ledger& ledger,
                 const std::vector<SimulatedWorker>& workers);

}  // namespace bbp::test

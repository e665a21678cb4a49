// Drives the real coordinator, scheduler and repairs with imaginary workers, in imaginary time.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "bbp/run/completion.h"

namespace bbp::test {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct SimulatedWorker {
  DeviceInfo device;
  double speed = 1;  // against the cost model
  double secondsPerUnit = 0.3e-3;
  double hangsAt = kNever;
  double failsAt = kNever;                     // at its first answer from then on
  std::function<bool(const Task&)> errs = {};  // whether an answer is wrong, each in its own way
};

struct Conditions {
  CompletionPolicy audit = {};
  double latency = 0;  // of each message
  bool keepsOrders = true;
  std::function<void(Ledger&)> onHeartbeat = {};
};

struct Outcome {
  Ledger ledger;
  double seconds = 0;
  double efficiency = 0;       // 1 if all the workers did useful work for as long as they could
  std::uint64_t messages = 0;  // to and from the coordinator
  bool disputed = false;
  bool unrepaired = false;
  std::uint64_t rechecked = 0;
  std::uint64_t repaired = 0;
  std::vector<Order> orders = {};
  std::vector<std::string> warnings = {};
  bool stalled = false;
  std::vector<DeviceId> struck = {};  // these two are in order
  std::vector<DeviceId> retired = {};

  // The devices that warnings with these words name, in order.
  [[nodiscard]] std::vector<DeviceId> named(const std::string& words) const;
};

// Each worker's DeviceId is its index.
Outcome simulate(const Ledger& ledger, const std::vector<SimulatedWorker>& workers,
                 const Conditions& conditions = {});

Task wholeSum(std::uint64_t position, Method method = Method::kPrime);
SimulatedWorker simulatedGpu(double speed = 1);

}  // namespace bbp::test

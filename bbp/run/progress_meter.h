// Turns the modelled work of a run's sums into reports of progress.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "bbp/observer.h"
#include "bbp/util/time.h"

namespace bbp {

class ProgressMeter {
 public:
  static constexpr Seconds kPeriod{0.1};

  // `report` may be empty.
  explicit ProgressMeter(std::function<void(const Progress&)> report);

  // Modelled costs over all sums, and the primes or terms of the current one.
  struct Done {
    double cost = 0;
    double wholeCost = 0;
    std::uint64_t count = 0;
  };

  // `count` is what Done::count starts from.
  void beginSum(std::uint64_t count, Method method, bool verifying);

  // Reports if a period has passed since the last time.
  void update(const Done& state);

 private:
  std::function<void(const Progress&)> report_;
  Stopwatch runTime_;
  Stopwatch sumTime_;
  Progress last_;
  std::uint64_t countAtStart_ = 0;
  std::optional<double> lastDone_;
  double doneSinceStart_ = 0;  // without the work loaded from a checkpoint
};

}  // namespace bbp

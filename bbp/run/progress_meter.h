// Turns the modelled work done, over all the sums of a run, into reports of progress.
#pragma once

#include <cstdint>
#include <functional>

#include "bbp/run/protocol.h"
#include "bbp/run/request.h"
#include "bbp/run/stopwatch.h"

namespace bbp {

class ProgressMeter {
 public:
  static constexpr Seconds kPeriod{0.1};

  // `report` may be empty.
  explicit ProgressMeter(std::function<void(const Progress&)> report);

  // Adds a sum to the work ahead.
  void expect(const Task& sum);

  void beginSum(Method method, bool verifying);

  // Takes the totals of the current sum, and reports if a period has passed since the last time.
  void update(double costDone, std::uint64_t count);

 private:
  std::function<void(const Progress&)> report_;
  Stopwatch runTime_;
  Stopwatch sumTime_;
  Progress last_;
  double expectedCost_ = 0;
  double earlierSumsCost_ = 0;
  double sumCost_ = 0;
};

}  // namespace bbp

#include "bbp/run/progress_meter.h"

#include <algorithm>
#include <utility>

#include "bbp/plan/cost_model.h"

namespace bbp {

ProgressMeter::ProgressMeter(std::function<void(const Progress&)> report)
    : report_(std::move(report)) {}

void ProgressMeter::expect(const Task& sum) { expectedCost_ += CostModel(sum.job).cost(sum.range); }

void ProgressMeter::beginSum(Method method, bool verifying) {
  earlierSumsCost_ += std::exchange(sumCost_, 0);
  sumTime_ = {};
  last_.method = method;
  last_.verifying = verifying;
}

void ProgressMeter::update(double costDone, std::uint64_t count) {
  sumCost_ = costDone;
  const double now = runTime_.seconds();
  if (!report_ || now - last_.secondsSpent < kPeriod.count()) return;
  const double fraction = std::min(1.0, (earlierSumsCost_ + sumCost_) / expectedCost_);
  last_.fractionDone = fraction;
  last_.secondsSpent = now;
  if (fraction > 0) last_.secondsLeft = now * (1 - fraction) / fraction;
  last_.countPerSecond = static_cast<double>(count) / sumTime_.seconds();
  report_(last_);
}

}  // namespace bbp

#include "bbp/run/progress_meter.h"

#include <algorithm>
#include <utility>

namespace bbp {

ProgressMeter::ProgressMeter(std::function<void(const Progress&)> report)
    : report_(std::move(report)) {}

void ProgressMeter::beginSum(std::uint64_t count, Method method, bool verifying) {
  sumTime_ = {};
  countAtStart_ = count;
  last_.method = method;
  last_.verifying = verifying;
}

void ProgressMeter::update(const Done& state) {
  const auto [done, whole, count] = state;
  // Work that is discarded later still counts towards the speed.
  doneSinceStart_ += std::max(0.0, done - lastDone_.value_or(done));
  lastDone_ = done;

  const double now = runTime_.seconds();
  if (!report_ || now - last_.secondsSpent < kPeriod.count()) return;
  last_.fractionDone = whole > 0 ? std::min(1.0, done / whole) : 1;
  last_.secondsSpent = now;
  if (doneSinceStart_ > 0) last_.secondsLeft = now * std::max(0.0, whole - done) / doneSinceStart_;
  last_.countPerSecond =
      static_cast<double>(count - std::min(count, countAtStart_)) / sumTime_.seconds();
  report_(last_);
}

}  // namespace bbp

#include "bbp/plan/sampling.h"

#include <algorithm>

#include "bbp/plan/cost_model.h"
#include "bbp/plan/even_cut.h"
#include "bbp/plan/planner.h"
#include "bbp/sieve/host_primes.h"
#include "bbp/util/time.h"

namespace bbp {
namespace {

constexpr u64 kLongSampleSpacing = 3;

// No long sample starts that would end after this many budgets.
constexpr double kMostBudgets = 3;

double secondsOf(Backend& backend, const SumSpec& spec, Range range) {
  const Stopwatch clock;
  backend.compute(spec, range, {});
  return clock.seconds();
}

Range middleOf(const CostModel& model, Range range, double cost) {
  const double margin = (model.cost(range) - cost) / 2;
  if (margin <= 0) return range;
  const Range rest{model.take(range, margin).high, range.high};
  return rest.empty() ? range : model.take(rest, cost);
}

// The cost of a sample that takes about `seconds`, from a cautious guess at the device's speed.
// The guess is timed twice, since the first time builds the tables.
double sampleCost(Backend& backend, const SumSpec& spec, const CostModel& model, Range range,
                  double seconds) {
  const DeviceInfo device = backend.info();
  const double speed = device.kind == DeviceKind::kGpu ? 0.25 : device.threads / 4000.0;
  const Range sample = middleOf(model, range, seconds * speed);
  secondsOf(backend, spec, sample);
  return model.cost(sample) * std::max(1.0, seconds / secondsOf(backend, spec, sample));
}

// Modelled seconds a second, in a sample of `cost`. One that is over within `leastSeconds` may have
// held no prime, and is widened.
double speedIn(Backend& backend, const SumSpec& spec, const CostModel& model, Range range,
               double cost, double leastSeconds) {
  for (;; cost *= 4) {
    const Range sample = middleOf(model, range, cost);
    const double seconds = secondsOf(backend, spec, sample);
    if (seconds >= leastSeconds || cost >= model.cost(range)) return model.cost(sample) / seconds;
  }
}

// A CPU starts its sieves anew for each unit. A sample that is to pay the same share of its time
// for that must last as long as a unit, or long enough for the share to be small.
double longSampleSeconds(const DeviceInfo& device, const SumSpec& spec, Range range) {
  if (device.kind != DeviceKind::kCpu || spec.method != Method::kPrime) return 0;
  return std::min(kLongestUnitSeconds, 10 * sieveStartSeconds(range));
}

}  // namespace

std::vector<SampledStretch> sampleSum(Backend& backend, const SumSpec& spec, double budgetSeconds,
                                      const std::function<void(double)>& progress,
                                      std::uint32_t count) {
  const Stopwatch clock;
  const CostModel model(spec);
  const Range whole = wholeRange(spec);
  std::vector<SampledStretch> stretches;
  for (const Range range : cutEvenly(spec, {&whole, 1}, count)) {
    stretches.push_back({range, model.cost(range), 0});
  }

  // One of these numbers needs the whole prefix table, which no sample should wait for.
  for (u64 reach = 2 * kLargestTableReach; reach > kDenseReach; reach /= 2) {
    const u64 number = 2 * spec.shift() / reach;
    backend.compute(spec, {number, number + 1}, {});
  }

  // On a GPU the highest stretch needs the most sieving primes, so the others find theirs ready.
  const DeviceInfo device = backend.info();
  const double usual = budgetSeconds / count;
  const Range probed = device.kind == DeviceKind::kGpu ? stretches.back().range
                                                       : stretches[stretches.size() / 3].range;
  const double usualCost = sampleCost(backend, spec, model, probed, usual);
  double speed = usualCost / usual;  // modelled seconds a second, of the last sample
  // From the top, where most of the work is that needs long samples.
  u64 lastLongSample = ~u64{0};
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    SampledStretch& stretch = stretches[stretches.size() - 1 - i];
    const Range middle = middleOf(model, stretch.range, usualCost);
    const double seconds = longSampleSeconds(device, spec, middle);
    if (seconds <= usual) {
      speed = speedIn(backend, spec, model, stretch.range, usualCost, usual / 4);
    } else if (middle.low < lastLongSample / kLongSampleSpacing &&
               (i == 0 || clock.seconds() + seconds < kMostBudgets * budgetSeconds)) {
      // Long samples are few: those between them would run the same code on similar primes.
      speed = speedIn(backend, spec, model, stretch.range, speed * seconds, seconds / 4);
      lastLongSample = middle.low;
    }
    stretch.seconds = stretch.modelSeconds / speed;
    if (progress) progress(static_cast<double>(i + 1) / static_cast<double>(stretches.size()));
  }
  return stretches;
}

double totalSeconds(const std::vector<SampledStretch>& stretches) {
  double seconds = 0;
  for (const SampledStretch& stretch : stretches) seconds += stretch.seconds;
  return seconds;
}

}  // namespace bbp

#include "bbp/plan/cost_model.h"

#include <algorithm>
#include <cmath>

#include "bbp/arith/limits.h"
#include "bbp/plan/planner.h"
#include "bbp/series/formula.h"

namespace bbp {
namespace {

// An operation is the time of one fused multiply-add in doubles. The counts below are fitted to
// the kernels on an H100.
constexpr double kOperationsPerSecond = 12.5e12;

double arithmeticFactor(const SumSpec& spec, double modulus, bool onePower = false) {
  const u64 m = std::min(static_cast<u64>(modulus), kMontgomeryLimit - 1);
  return arithmeticFor(DeviceKind::kGpu, spec.arithmetic, {m, m + 1}, onePower).cost;
}

double ladderOperations(double exponent) {
  return 5.3 * std::max(1.0, std::log2(exponent + 2) - 6);
}

double fractionOperations(const SumSpec& spec) { return 5.0 * spec.width / kLimbBits; }

double operationsByTerm(const SumSpec& spec, double m) {
  const auto shift = static_cast<double>(spec.shift());
  const bool twoLadders = m * seriesOf(spec.formula)[1].a < 2 * shift;
  const double each = ladderOperations(shift) * (twoLadders ? 2.1 : 1) + fractionOperations(spec);
  return each * arithmeticFactor(spec, m) / 2;
}

// Of the terms with a*c past `reach`.
double walkOperations(const SumSpec& spec, double p, double reach) {
  double operations = 0;
  for (const Progression& terms : twinOf(spec.formula).progressions) {
    const auto last = static_cast<double>(terms.lastOfBody(spec.shift()));
    // Blocks start anew after each multiple of p, for the price of their fewest terms one by one.
    const double step = std::min(30.0, 3.3 + 30 * kFewestBlocks * kBlockTerms / p);
    for (double q = p; q <= last; q *= std::max(p, 3.0)) {
      const double steps = std::min(q, (last / q - reach / terms.a) / terms.step);
      // The higher powers share a pass, with the arithmetic and the headroom of the largest.
      const double factor =
          q > p ? 1.8 * arithmeticFactor(spec, last) / arithmeticFactor(spec, p) : 1;
      operations +=
          factor * (terms.inZero == 0 ? 2 : 1) * (std::min(30 * steps, step * steps + 3500) + 1000);
    }
  }
  return operations;
}

double operationsByPrime(const SumSpec& spec, double p) {
  const double reach = 2 * static_cast<double>(spec.shift()) / p;
  const double tableReach = tableReachFor(spec, 1);
  const bool isShort = reach < static_cast<double>(shortPrefixes(spec.formula).back().endReach);
  double each = ladderOperations(p / 4) + fractionOperations(spec) + 10;
  if (p * p <= static_cast<double>(largestDenominator(spec))) {
    each += walkOperations(spec, p, 0);
  } else if (!isShort) {
    const double inversion = arithmeticFactor(spec, p) > 1 ? 280 : 180;
    each += inversion + fractionOperations(spec) + 0.4 * std::min(reach, tableReach);
    if (reach > tableReach) each += walkOperations(spec, p, tableReach);
  }
  // What the sieve adds beside the sums. It grows once sieving primes need buckets.
  const double sieve = 45 + 12 * std::max(0.0, std::log2(p) - 45);
  // A hash adds a fraction for each prime, and a term for each odd number.
  double hash = spec.hash ? 40 / std::log(p + 2) + 3 : 0;
  if (spec.drawnPrime != 0) {
    hash += 60 / std::log(p + 2);
    for (const Series& series : seriesOf(spec.formula)) hash += reach >= series.a ? 3.5 : 0;
  }
  return hash + (each * arithmeticFactor(spec, p, isShort) + sieve) / std::log(p + 2);
}

}  // namespace

CostModel::CostModel(const SumSpec& spec) {
  const u64 end = wholeRange(spec).high;
  for (u64 low = 0; low < end; low += low / 16 + 1) {
    const double middle = 1.03 * static_cast<double>(low) + 1;
    const double operations = spec.method == Method::kTerm ? operationsByTerm(spec, middle)
                                                           : operationsByPrime(spec, middle);
    stretches_.push_back({low, operations / kOperationsPerSecond});
  }
  stretches_.push_back({end, 0});
}

double CostModel::cost(Range range) const {
  double seconds = 0;
  auto at = std::ranges::upper_bound(stretches_, range.low, {}, &Stretch::low) - 1;
  for (; at + 1 != stretches_.end() && at->low < range.high; ++at) {
    const Range inside = intersection(range, {at->low, (at + 1)->low});
    seconds += static_cast<double>(inside.size()) * at->secondsEach;
  }
  return seconds;
}

Range CostModel::take(Range range, double seconds) const {
  auto at = std::ranges::upper_bound(stretches_, range.low, {}, &Stretch::low) - 1;
  for (; at + 1 != stretches_.end() && at->low < range.high; ++at) {
    const Range inside = intersection(range, {at->low, (at + 1)->low});
    const double affordable = std::max(0.0, seconds / at->secondsEach);
    if (affordable < static_cast<double>(inside.size())) {
      const u64 high = inside.low + static_cast<u64>(affordable);
      return {range.low, std::clamp(high, range.low + 1, range.high)};
    }
    seconds -= static_cast<double>(inside.size()) * at->secondsEach;
  }
  return range;
}

}  // namespace bbp

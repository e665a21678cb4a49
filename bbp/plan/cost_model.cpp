#include "bbp/plan/cost_model.h"

#include <algorithm>
#include <cmath>

#include "bbp/arith/limits.h"
#include "bbp/series/formula.h"

namespace bbp {
namespace {

constexpr double kOperationsPerSecond = 14e12;

double ladderOperations(const Job& job, double modulus, double exponent) {
  const bool integers =
      job.arithmetic == Arithmetic::kMontgomery || modulus >= static_cast<double>(kFp64Limit);
  return std::max(1.0, std::log2(exponent + 2) - 6) * (integers ? 18 : 5.6);
}

double operationsByTerm(const Job& job, double m) {
  const double shift = static_cast<double>(job.shift());
  const bool twoLadders = m * seriesOf(job.formula)[1].a < 2 * shift;
  return (ladderOperations(job, m, shift) * (twoLadders ? 2 : 1) + 4.0 * job.width / kLimbBits) / 2;
}

double operationsByPrime(const Job& job, double p) {
  const double reach = 2 * static_cast<double>(job.shift()) / p;
  double each = ladderOperations(job, p, p / 4) + 90 + 4.0 * job.width / kLimbBits;
  if (reach > 32768) {
    for (const Series& series : seriesOf(job.formula)) {
      // Walks go in blocks only between multiples of p that are far enough apart.
      const double last = reach * p / series.a;
      for (double q = p; q <= last; q *= std::max(p, 3.0)) {
        each += (p < 256 ? 30 : 5) * std::min(2 * q, last / (2 * q)) + 4000;
      }
    }
  } else if (reach > 50) {
    each += 2 * ladderOperations(job, p, p) + 0.35 * reach;
  }
  return each / std::log(p + 2);
}

}  // namespace

CostModel::CostModel(const Job& job) {
  const u64 end = wholeRange(job).high;
  for (u64 low = 0; low < end; low += low / 16 + 1) {
    const double middle = 1.03 * static_cast<double>(low) + 1;
    const double operations = job.method == Method::kTerm ? operationsByTerm(job, middle)
                                                          : operationsByPrime(job, middle);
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

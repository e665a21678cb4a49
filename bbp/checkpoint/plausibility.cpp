#include "bbp/checkpoint/plausibility.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bbp/series/formula.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

// From here to 1.4e25, the count of primes up to x is within sqrt(x) ln(x) / 8pi of li(x). That is
// Schoenfeld's bound, which Büthe proved that far (Math. Comp. 85, 2016).
constexpr u64 kLastCounted = 2657;

bool countIsExact(const SumSpec& spec, u64 high) {
  return spec.method == Method::kTerm || high <= kLastCounted + 1;
}

bool isZero(const Interval& sum) { return sum.hex().find_first_not_of('0') == std::string::npos; }

double distance(u64 a, u64 b) { return static_cast<double>(std::max(a, b) - std::min(a, b)); }

}  // namespace

u64 expectedCount(const SumSpec& spec, u64 high) {
  u64 count = 0;
  if (spec.method == Method::kTerm) {
    for (const Series& series : seriesOf(spec.formula)) {
      count += std::min(high, series.lastOfTail(spec.shift(), spec.width) + 1) / 2;
    }
  } else if (countIsExact(spec, high)) {
    for (u64 n = 2; n < high; ++n) count += isPrime(n) ? 1U : 0U;
  } else {
    count = static_cast<u64>(std::expint(std::log(static_cast<double>(high))));
  }
  return count;
}

bool isImpossibleWhole(const SumSpec& spec, const Share& share) {
  const u64 high = wholeRange(spec).high;
  const auto x = static_cast<double>(high);
  // 2 more for the rounding of li(x), and of its argument.
  const double allowed =
      countIsExact(spec, high) ? 0 : std::sqrt(x) * std::log(x) / (8 * std::numbers::pi) + 2;
  return isZero(share.sum) || distance(share.count, expectedCount(spec, high)) > allowed;
}

bool isImplausible(const SumSpec& spec, Range range, const Share& share) {
  const u64 upToHigh = expectedCount(spec, range.high);
  const u64 expected = upToHigh - std::min(upToHigh, expectedCount(spec, range.low));
  // Four standard deviations of a random count, and the rounding of two large integrals.
  const double allowed = countIsExact(spec, range.high)
                             ? 0
                             : 4 * std::sqrt(static_cast<double>(expected) + 16) +
                                   1e-13 * static_cast<double>(upToHigh);
  return distance(share.count, expected) > allowed || (share.count > 0 && isZero(share.sum));
}

}  // namespace bbp

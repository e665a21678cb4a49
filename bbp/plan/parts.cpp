// A frozen copy of the cost model, in integers. Parts that were computed years apart have to fit
// together, so nothing here may change, even when the model is fitted again.
#include "bbp/plan/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "bbp/arith/portable.h"
#include "bbp/series/formula.h"

namespace bbp {
namespace {

// Logarithms and counts of operations are fixed-point numbers with this many bits after the point.
constexpr int kPointBits = 16;
constexpr u64 kOne = u64{1} << kPointBits;

constexpr u64 tenths(u64 count) { return count * kOne / 10; }
constexpr u128 times(u128 a, u128 b) { return a * b >> kPointBits; }
constexpr u64 excess(u64 value, u64 threshold) { return value - std::min(value, threshold); }

// Each squaring of the mantissa yields one more bit. x > 0.
u64 logarithm(u64 x) {
  const int wholePart = bitWidth(x) - 1;
  u64 mantissa = x << (63 - wholePart) >> 32;  // from 2^31 up to 2^32
  auto result = static_cast<u64>(wholePart);
  for (int i = 0; i < kPointBits; ++i) {
    mantissa = mantissa * mantissa >> 31;
    const u64 bit = mantissa >> 32;
    mantissa >>= bit;
    result = 2 * result + bit;
  }
  return result;
}

u128 inArithmeticFor(u64 modulus, u128 operations) {
  return modulus >= u64{1} << 50 ? times(operations, tenths(31)) : operations;
}

u128 frozenLadderOperations(u64 exponent) {
  return times(tenths(53), std::max(kOne, excess(logarithm(exponent + 2), 6 * kOne)));
}

u64 frozenFractionOperations(int width) { return 5 * kOne * static_cast<u64>(width / kLimbBits); }

// By term a wider sum only adds to the tail of the last part, and moves no boundary.
u128 frozenOperationsByTerm(const SumSpec& spec, u64 m) {
  constexpr int kUsualWidth = 4 * kLimbBits;
  const bool twoLadders = m < seriesOf(spec.formula)[1].lastOfBody(spec.shift());
  const u128 ladders = times(frozenLadderOperations(spec.shift()), twoLadders ? tenths(21) : kOne);
  return inArithmeticFor(m, ladders + frozenFractionOperations(kUsualWidth));
}

u128 frozenWalkOperations(const SumSpec& spec, u64 p) {
  const u64 step = p < 256 ? 30 * kOne : tenths(36);
  u128 operations = 0;
  for (const Series& series : seriesOf(spec.formula)) {
    const u64 last = series.lastOfBody(spec.shift());
    for (u128 q = p; q <= last; q *= std::max<u64>(p, 3)) {
      operations += step * std::min(2 * q, last / (2 * q)) + 3000 * u128{kOne};
    }
  }
  return operations;
}

u128 frozenOperationsByPrime(const SumSpec& spec, u64 p) {
  const u64 reach = 2 * spec.shift() / p;
  u128 each =
      frozenLadderOperations(p / 4) + frozenFractionOperations(spec.width) + 20 * u128{kOne};
  if (reach > 32768) {
    each += frozenWalkOperations(spec, p);
  } else if (reach > 50) {
    each += frozenLadderOperations(p) + u128{tenths(4)} * reach;
  }
  const u64 sieve = 65 * kOne + 25 * excess(logarithm(p), tenths(455));
  return (inArithmeticFor(p, each) + sieve) * kOne / logarithm(p + 2);
}

struct Stretch {
  u64 low;
  u128 costBefore;  // under 2^90, which leaves room for a factor of kMaxParts
  u128 costEach;    // positive
};

// They cover the body of the sum. The last one marks its end.
std::vector<Stretch> stretchesOf(const SumSpec& spec) {
  const u64 end = largestDenominator(spec) + 1;
  std::vector<Stretch> stretches;
  u128 cost = 0;
  for (u64 low = 0; low < end;) {
    const u64 high = std::min(end, low + low / 16 + 1);
    const u64 middle = low + low / 32 + 1;
    const u128 each = spec.method == Method::kTerm ? frozenOperationsByTerm(spec, middle)
                                                   : frozenOperationsByPrime(spec, middle);
    stretches.push_back({low, cost, each});
    cost += each * (high - low);
    low = high;
  }
  stretches.push_back({end, cost, 1});
  return stretches;
}

// It depends only on the ratio, so the parts of N nest in those of any divisor of N.
u64 boundary(const std::vector<Stretch>& stretches, u32 partsBefore, u32 parts) {
  const u128 cost = stretches.back().costBefore * partsBefore / parts;
  const Stretch& at = *(std::ranges::upper_bound(stretches, cost, {}, &Stretch::costBefore) - 1);
  return at.low + static_cast<u64>((cost - at.costBefore) / at.costEach);
}

}  // namespace

void checkPart(Part part) {
  if (part.index < 1 || part.index > part.count || part.count > kMaxParts) {
    throw std::invalid_argument(fmt::format("there is no part {}/{}", part.index, part.count));
  }
}

Range partRange(const SumSpec& spec, Part part) {
  checkPart(part);
  const std::vector<Stretch> stretches = stretchesOf(spec);
  const bool isLast = part.index == part.count;
  return {boundary(stretches, part.index - 1, part.count),
          isLast ? wholeRange(spec).high : boundary(stretches, part.index, part.count)};
}

Range rangeAskedFor(const SumSpec& spec, std::optional<Part> part, std::optional<Range> range) {
  if (part) return partRange(spec, *part);
  const Range whole = wholeRange(spec);
  return intersection(whole, range.value_or(whole));
}

}  // namespace bbp

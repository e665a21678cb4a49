#include "bbp/arith/ladder.h"

#include <cmath>

#include "bbp/arith/limits.h"

namespace bbp {
namespace {

int stepsToReach(u64 exponent, int largestStart) {
  int steps = 0;
  while (exponent >> steps > static_cast<u64>(largestStart)) ++steps;
  return steps;
}

// The five-operation square of fp64.h keeps x within E of K*m. With eps = 2^-53, a step takes
// y = x or 2x, h = fl(xy), q = fl(h * fl(1/m) - K) and gives exactly x' = xy - q*m.
//  - q is whole if it is at least 2^52, which x >= 2^26 * sqrt(m) * (1 + 1e-6) ensures for K <
//  2^28.
//  - h, 1/m and q each round by at most eps, relatively, so |x' - K*m| <= 3.005 * eps * xy, where
//    xy <= 2 * (K*m + E)^2. That must be at most E again.
//  - The first residue misses K*m by less than 2m.
//  - The last must stay below 2^49, to be multiplied by a factor of up to 2m.
// All of this holds for some K up to m = 2^42.8.
bool offsetIsSafe(double offset, double smallest, double largest) {
  const double slack = offset * smallest - 0x1p26 * std::sqrt(smallest) * (1 + 1e-6);
  const double highest = offset * largest + slack;
  return 6.01 * 0x1p-53 * highest * highest <= slack && 2 * largest <= slack && highest <= 0x1p49;
}

double fiveOperationOffset(Range moduli) {
  const auto smallest = static_cast<double>(moduli.low);
  const auto largest = static_cast<double>(moduli.high - 1);
  for (int eighths = 9; eighths <= 16; ++eighths) {
    const double offset = 0x1p23 * eighths / std::sqrt(smallest);
    if (offsetIsSafe(offset, smallest, largest)) return offset;
  }
  return 0;
}

}  // namespace

Ladder fp64Ladder(Range moduli, u64 largestExponent) {
  // The quotient of the first residue is at most 2^50.
  const int largestStart = 49 + bitWidth(moduli.low);
  return {.steps = stepsToReach(largestExponent, largestStart),
          .offset = fiveOperationOffset(moduli)};
}

Ladder montgomeryLadder(Range moduli, u64 largestExponent) {
  // The first residue is one shifted left: below 2^62 if lazy, else below 2m.
  const bool lazy = moduli.high <= kLazyMontgomeryLimit;
  const int largestStart = lazy ? 62 - bitWidth(moduli.high - 1) : 1;
  return {.steps = stepsToReach(largestExponent, largestStart), .lazy = lazy};
}

std::optional<Ladder> negativeMontgomeryLadder(Range moduli, u64 nearest, u64 farthest) {
  // 2^-s is stored as 2^(64 - s), so s runs from 3 to 64. It is -e / 2^steps, rounded up.
  if (nearest == 0) return std::nullopt;
  const bool lazy = moduli.high <= kLazyMontgomeryLimit;
  const int steps = stepsToReach(farthest - 1, 63);
  // Without laziness the residue must be below 2m, which 2^61 is only from m = 2^60.
  const int leastStart = lazy ? 3 : larger(3, 64 - bitWidth(moduli.low));
  if (((nearest - 1) >> steps) + 1 < static_cast<u64>(leastStart)) return std::nullopt;
  return Ladder{.steps = steps, .negative = true, .lazy = lazy};
}

}  // namespace bbp

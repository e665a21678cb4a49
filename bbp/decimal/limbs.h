// The decimal digits of a power of two, and the arithmetic of a GPU thread on one of its limbs.
#pragma once

#include <cmath>
#include <vector>

#include "bbp/arith/portable.h"
#include "bbp/decimal/digits.h"

namespace bbp::decimal {

// In Digits::kBase, the least significant first. A limb may be negative, but is smaller than the
// base. There may be leading zeros.
using Limbs = std::vector<i64>;

BBP_INLINE constexpr u64 tenToThe(u64 exponent) {
  u64 power = 1;
  for (u64 i = 0; i < exponent; ++i) power *= 10;
  return power;
}

// A transform in doubles needs short limbs, of `width` digits, that lie around zero. So many hold
// 2^exponent, and the square that gives it does not wrap around in them.
inline u64 shortLimbsOf(u64 exponent, u64 width) {
  return static_cast<u64>(static_cast<double>(exponent) * 0.30102999566398120) / width + 4;
}

// Short limb `index` of `factor` times the number whose coefficients, below 2^52, are near
// `sums`. In each round every coefficient passes its carry to the next. Four rounds leave at most
// half the base plus 2, so a limb depends only on the four below it.
BBP_INLINE int carriedLimb(const double* sums, u64 index, double factor, double base) {
  constexpr u64 kRounds = 4;
  const double inverse = 1 / base;
  double values[kRounds + 1];  // NOLINT(modernize-avoid-c-arrays): for the device
  for (u64 i = 0; i <= kRounds; ++i) values[i] = i <= index ? factor * rint(sums[index - i]) : 0;
  for (u64 left = kRounds; left > 0; --left) {
    for (u64 i = 0; i < left; ++i) {
      values[i] = values[i] - rint(values[i] * inverse) * base + rint(values[i + 1] * inverse);
    }
  }
  return static_cast<int>(values[0]);
}

// Limb `index` of Limbs, from `count` short limbs of `width` digits. Each digit keeps the sign of
// its short limb.
BBP_INLINE i64 packedLimb(const int* limbs, u64 count, u64 width, u64 index) {
  const u64 first = index * Digits::kDigitsOfLimb;
  const u64 end = first + Digits::kDigitsOfLimb;
  i64 packed = 0;
  for (u64 i = first / width; i < count && i * width < end; ++i) {
    const u64 from = larger(first, i * width);
    const u64 to = smaller(end, (i + 1) * width);
    const int part = limbs[i] / static_cast<int>(tenToThe(from - i * width)) %
                     static_cast<int>(tenToThe(to - from));
    packed += part * static_cast<i64>(tenToThe(from - first));
  }
  return packed;
}

}  // namespace bbp::decimal

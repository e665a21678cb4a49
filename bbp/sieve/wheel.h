// The GPU sieve works on one residue class modulo 210 at a time: the numbers base + 210 * i.
// Only 48 of the classes hold primes, so it marks less than half as much as a sieve of odd numbers.
#pragma once

#include <initializer_list>

#include "bbp/arith/wide.h"

namespace bbp {

inline constexpr u32 kWheel = 2 * 3 * 5 * 7;
inline constexpr u32 kWheelClasses = 48;

// A prime from 11 to 2^31, prepared so that finding its first multiple takes no division.
struct alignas(8) SievingPrime {
  u32 prime;
  u32 factor;  // -2^64 / 210 modulo the prime

  static SievingPrime of(u32 prime) {
    // Each step divides by one factor of the wheel, after adding what makes that exact.
    u64 factor = prime - (~u64{0} % prime + 1);
    for (const u32 divisor : {2U, 3U, 5U, 7U}) {
      while (factor % divisor != 0) factor += prime;
      factor /= divisor;
    }
    return {prime, low32(factor)};
  }

  // The least i for which the prime divides base + 210 * i, with base < 2^62. Two Montgomery
  // reductions by 2^32 cancel the 2^64 in `factor`.
  [[nodiscard]] BBP_INLINE u32 firstMultiple(u64 base) const {
    const u32 inverse = inverseMod2To32(prime);
    const u32 residue = high32(base) + prime - multiplyHigh32(low32(base) * inverse, prime);
    const u64 product = u64{residue} * factor;
    const u32 index = high32(product) - multiplyHigh32(low32(product) * inverse, prime);
    return smaller(index, index + prime);
  }
};

}  // namespace bbp

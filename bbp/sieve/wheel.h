// The GPU sieve works on one residue class modulo 210 at a time: the numbers base + 210 * i.
// Only 48 of the classes hold primes, so it marks less than half as much as a sieve of odd numbers.
#pragma once

#include <array>
#include <initializer_list>

#include "bbp/arith/wide.h"

namespace bbp {

inline constexpr u32 kWheel = 2 * 3 * 5 * 7;
inline constexpr u32 kWheelClasses = 48;

// A prime from 11 to 2^30, prepared so that finding its first multiple takes no division.
struct alignas(16) SievingPrime {
  u32 prime;
  std::array<u32, 3> fraction;  // (-1 / 210 modulo the prime) / prime, from the top word down

  static SievingPrime of(u32 prime) {
    // Each step divides by one factor of the wheel, after adding what makes that exact.
    u64 rest = prime - 1;
    for (const u32 divisor : {2U, 3U, 5U, 7U}) {
      while (rest % divisor != 0) rest += prime;
      rest /= divisor;
    }
    SievingPrime prepared{prime, {}};
    for (u32& word : prepared.fraction) {
      word = low32((rest << 32) / prime);
      rest = (rest << 32) % prime;
    }
    return prepared;
  }

  // The least i for which the prime divides base + 210 * i, with base < 2^62. Modulo 1, base *
  // fraction is i / prime. What is left out of its top word comes to less than 4 units.
  [[nodiscard]] BBP_INLINE u32 firstMultiple(u64 base) const {
    const u32 top = low32(base) * fraction[0] + high32(base) * fraction[1] + 4 +
                    multiplyHigh32(low32(base), fraction[1]) +
                    multiplyHigh32(high32(base), fraction[2]);
    return multiplyHigh32(top, prime);
  }
};

}  // namespace bbp

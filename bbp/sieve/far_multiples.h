// The multiples of a sieving prime that is too large to meet every segment.
//
// Only those matter whose cofactor has no factor up to 13: the wheel or the patterns take the
// others. They are a sixth fewer than those that the wheel leaves. No doubles are used, as most
// GPUs have few.
#pragma once

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "bbp/arith/squares.h"
#include "bbp/sieve/wheel.h"

namespace bbp {

inline constexpr u32 kCofactorWheel = kWheel * 11 * 13;
inline constexpr u32 kOddCofactors = kCofactorWheel / 2;
inline constexpr double kShareOfCofactors = 5760.0 / kCofactorWheel;

// For each odd 2i + 1, half the way to the next number that is prime to kCofactorWheel. The size is
// rounded up to whole words.
inline std::vector<u8> cofactorGaps() {
  std::vector<u8> gaps(divideUp(kOddCofactors, 4U) * 4, 1);
  for (u32 i = 0; i < kOddCofactors; ++i) {
    while (std::gcd(2 * (i + gaps[i]) + 1, kCofactorWheel) != 1) ++gaps[i];
  }
  return gaps;
}

// For x < 2^31, in fewer instructions than the compiler's division. The factor is too large by at
// most 1, which adds less than 1 / kDivisor to the quotient.
template <u32 kDivisor>
BBP_INLINE u32 quotientOf31Bits(u32 x) {
  constexpr int kShift = static_cast<int>(std::bit_width(kDivisor)) - 1;
  constexpr auto kFactor = static_cast<u32>((u64{1} << (32 + kShift)) / kDivisor + 1);
  return multiplyHigh32(x, kFactor) >> kShift;
}

// The first odd number of a range, as turns * kCofactorWheel + rest.
struct OddStart {
  u32 lowOfTurns;
  u32 rest;
  float roughTurns;
  float halfRest;

  static OddStart of(u64 low) {
    const u64 turns = (low | 1) / kCofactorWheel;
    const u32 rest = low32((low | 1) % kCofactorWheel);
    return {low32(turns), rest, static_cast<float>(turns), static_cast<float>(rest) / 2};
  }
};

// The place of a multiple counts the odd numbers from the start to it.
class FarMultiples {
 public:
  // Stands before the first multiple. The prime is below 2^31, the start below 2^62, and their
  // quotient below 2^46.
  //
  // Each quotient from floats is off by under 2^-21 of its size. So `turnsLeft` is within
  // prime / 2 + 2^27 of 0, and the first `place` within 2^24 of its range: low words are enough.
  BBP_INLINE FarMultiples(const OddStart& start, u32 prime) : prime_(prime) {
    const float reciprocal = roughReciprocal(static_cast<float>(static_cast<int>(prime)));
    const auto turns = static_cast<u32>(::rintf(start.roughTurns * reciprocal));
    const u32 turnsLeft = start.lowOfTurns - turns * prime;
    const float left =
        ::fmaf(static_cast<float>(static_cast<int>(turnsLeft)), kOddCofactors, start.halfRest);
    auto index = static_cast<u32>(static_cast<int>(::rintf(left * reciprocal)));
    u32 place = index * prime + (prime / 2 - start.rest / 2) - turnsLeft * kOddCofactors;
    while (place >= prime) {
      const u32 step = place < 3U << 30 ? ~0U : 1;
      index += step;
      place += step * prime;
    }
    place_ = ofWords(-1, static_cast<int>(place - prime));
    index += (kOddCofactors << 12) - 1;  // which makes it positive
    index_ = index - quotientOf31Bits<kOddCofactors>(index) * kOddCofactors;
  }

  // The place of the next one. `gaps` is cofactorGaps().
  BBP_INLINE u64 next(const u8* gaps) {
    const u32 gap = gaps[index_];
    index_ += gap;
    index_ = smaller(index_, index_ - kOddCofactors);
    place_ = wideProduct(static_cast<int>(gap), static_cast<int>(prime_), place_);
    return static_cast<u64>(place_);
  }

 private:
  u32 prime_;
  u32 index_;  // the cofactor, modulo kCofactorWheel, is 2 * index_ + 1
  i64 place_;  // of its multiple
};

}  // namespace bbp

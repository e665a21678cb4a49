// The multiples of a sieving prime that is too large to meet every segment.
//
// Only those matter whose cofactor has no factor up to 13: the wheel or the patterns take the
// others. They are a sixth fewer than those that the wheel leaves. No doubles are used, as most
// GPUs have few.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "bbp/arith/wide.h"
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

class FarMultiples {
 public:
  // Stands before the first multiple from `low` on. The prime is below 2^31, `low` below 2^62, and
  // their quotient below 2^46.
  //
  // Two quotients from floats come within a few units, given that the prime is above 2^21. The
  // loops make the result exact whatever the floats gave.
  BBP_INLINE FarMultiples(u64 low, u32 prime) : twice_(2 * prime) {
    const float reciprocal = roughReciprocal(static_cast<float>(prime));
    const auto turns =
        static_cast<u32>(static_cast<float>(low) * (1.0F / kCofactorWheel) * reciprocal);
    // Below 2^41 + 2^46 in size.
    const auto rest = static_cast<i64>(low - u64{turns} * prime * kCofactorWheel);
    int cofactor =
        static_cast<int>(static_cast<float>(static_cast<int>(rest >> 16)) * 0x1p16F * reciprocal);
    cofactor = (cofactor - 1) | 1;
    offset_ = i64{cofactor} * static_cast<int>(prime) - rest;
    for (; offset_ >= 0; cofactor -= 2) offset_ -= twice_;
    for (; offset_ + twice_ < 0; cofactor += 2) offset_ += twice_;
    index_ = (static_cast<u32>(cofactor) + (kCofactorWheel << 16)) / 2 % kOddCofactors;
  }

  // The offset from `low` of the next one. `gaps` is cofactorGaps().
  BBP_INLINE u64 next(const u8* gaps) {
    const u32 gap = gaps[index_];
    index_ += gap;
    index_ = smaller(index_, index_ - kOddCofactors);
    offset_ += static_cast<i64>(u64{gap} * twice_);
    return static_cast<u64>(offset_);
  }

 private:
  u32 twice_;
  u32 index_;   // the cofactor, modulo kCofactorWheel, is 2 * index_ + 1
  i64 offset_;  // of its multiple
};

}  // namespace bbp

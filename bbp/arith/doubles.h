// Lanes of doubles, for a GPU thread or a CPU without vectors. cpu/vector_doubles-inl.h is its
// twin.
#pragma once

#include <cmath>
#include <cstring>

#include "bbp/arith/lanes.h"

namespace bbp {

BBP_INLINE u64 bitsOf(double x) {
#ifdef __CUDA_ARCH__
  return static_cast<u64>(__double_as_longlong(x));
#else
  u64 bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
#endif
}

BBP_INLINE double doubleOf(u64 bits) {
#ifdef __CUDA_ARCH__
  return __longlong_as_double(static_cast<long long>(bits));
#else
  double x = 0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
#endif
}

// Every operation rounds once, to nearest.
template <std::size_t K>
struct Doubles {
  using Real = Lanes<double, K>;

  // Words below 2^52.
  BBP_INLINE static Real from(const Words<K>& words) {
    Real x;
    BBP_FOR_LANES(k, K) x.lane[k] = doubleOf(words[k] | bitsOf(0x1p52)) - 0x1p52;
    return x;
  }

  // 2^(word >> shift)
  BBP_INLINE static Real twoToThe(const Words<K>& words, int shift) {
    Real x;
    BBP_FOR_LANES(k, K) x.lane[k] = doubleOf(join32((low32(words[k] >> shift) + 1023) << 20, 0));
    return x;
  }

  BBP_INLINE static Real reciprocal(Real x) {
    BBP_FOR_LANES(k, K) x.lane[k] = 1 / x.lane[k];
    return x;
  }

  BBP_INLINE static Real product(Real a, const Real& b) {
    BBP_FOR_LANES(k, K) a.lane[k] *= b.lane[k];
    return a;
  }

  // a * b + c
  BBP_INLINE static Real mulAdd(Real a, const Real& b, const Real& c) {
    BBP_FOR_LANES(k, K) a.lane[k] = ::fma(a.lane[k], b.lane[k], c.lane[k]);
    return a;
  }

  // a * b - c
  BBP_INLINE static Real mulSub(const Real& a, const Real& b, const Real& c) {
    return mulAdd(a, b, -c);
  }

  // c - a * b
  BBP_INLINE static Real negMulAdd(const Real& a, const Real& b, const Real& c) {
    return mulAdd(-a, b, c);
  }

  // 2x where the top bit is set, by the integer unit. A zero turns into 2^-1022.
  BBP_INLINE static Real doubled(Real x, const BitLanes<K>& bits) {
    BBP_FOR_LANES(k, K) {
      const u64 word = bitsOf(x.lane[k]);
      x.lane[k] = doubleOf(join32(high32(word) + (bits.top(k) << 20), low32(word)));
    }
    return x;
  }

  // The sum of the lanes' bit patterns, modulo 2^64.
  BBP_INLINE static u64 sumOfBits(const Real& x) {
    u64 total = 0;
    BBP_FOR_LANES(k, K) total += bitsOf(x.lane[k]);
    return total;
  }
};

}  // namespace bbp

// A GPU's squares modulo an odd m below 2^62. Each divides by 2^kRadixBits, as Montgomery's does.
//
// They work on signed 32-bit words, x = x1 * 2^32 + x0, so that nothing carries and a multiple of m
// adds only m/2. A wide product takes two of the multiplier's slots, and a narrow one takes one.
//
// Each says how large its input may be and its result can be. ladder.cpp follows those bounds
// through a window, and so no ladder is made that breaks them.
#pragma once

#include <cmath>

#include "bbp/arith/doubles.h"
#include "bbp/arith/wide.h"

namespace bbp {

BBP_INLINE int signedLow(i64 x) { return static_cast<int>(x); }
BBP_INLINE int signedHigh(i64 x) { return static_cast<int>(x >> 32); }

// x1 above. It needs x < 2^63 - 2^31.
BBP_INLINE int balancedHigh(i64 x) {
  return signedHigh(x) + static_cast<int>(static_cast<u32>(x) >> 31);
}

// These wrap around.
BBP_INLINE int narrowProduct(int a, int b, int c = 0) {
  return static_cast<int>(static_cast<u32>(a) * static_cast<u32>(b) + static_cast<u32>(c));
}

// In PTX, as the compiler would split the additions off a chain of these, and double x1 in the
// multiplier.
#ifdef __CUDA_ARCH__
BBP_INLINE i64 ofWords(int high, int low) {
  i64 x;
  asm("mov.b64 %0, {%1, %2};" : "=l"(x) : "r"(low), "r"(high));
  return x;
}
BBP_INLINE i64 wideProduct(int a, int b, i64 c) {
  int low = signedLow(c);
  int high = signedHigh(c);
  asm("mad.lo.cc.s32 %0, %2, %3, %0; madc.hi.s32 %1, %2, %3, %1;"
      : "+r"(low), "+r"(high)
      : "r"(a), "r"(b));
  return ofWords(high, low);
}
BBP_INLINE i64 wideSquare(int a) {
  i64 x;
  asm("mul.wide.s32 %0, %1, %1;" : "=l"(x) : "r"(a));
  return x;
}
BBP_INLINE int doubled(int x) {
  asm("shf.l.wrap.b32 %0, 0, %0, 1;" : "+r"(x));
  return x;
}
#else
BBP_INLINE i64 ofWords(int high, int low) {
  return static_cast<i64>(join32(static_cast<u32>(high), static_cast<u32>(low)));
}
BBP_INLINE i64 wideProduct(int a, int b, i64 c) {
  return static_cast<i64>(static_cast<u64>(i64{a} * b) + static_cast<u64>(c));
}
BBP_INLINE i64 wideSquare(int a) { return i64{a} * a; }
BBP_INLINE int doubled(int x) { return narrowProduct(x, 2); }
#endif

struct SignedWords {
  int low;
  int high;

  BBP_INLINE static SignedWords of(i64 x) { return {signedLow(x), balancedHigh(x)}; }

  // c + q * this, modulo 2^64, in three slots.
  [[nodiscard]] BBP_INLINE i64 addTimes(int q, i64 c) const {
    c = wideProduct(q, low, c);
    return ofWords(narrowProduct(q, high, signedHigh(c)), signedLow(c));
  }
};

// What all three keep of their modulus.
struct SquareModulus {
  SignedWords minus;  // -m
  int inverse;        // 1 / m modulo 2^32

  BBP_INLINE static SquareModulus of(u64 m, u64 inverse) {
    return {SignedWords::of(-static_cast<i64>(m)), static_cast<int>(inverse)};
  }

  // (t - q*m) / 2^32 + a*b + cHigh * 2^32 modulo 2^64, with the q that makes it whole. Seven slots.
  // |t| < 2^62 + 2^31, as q * minus.low is added to it, which is at most 2^62 - 2^31 in size.
  [[nodiscard]] BBP_INLINE i64 step(i64 t, int a, int b, int cHigh) const {
    const int q = narrowProduct(signedLow(t), inverse);
    const int carried = signedHigh(wideProduct(q, minus.low, t));
    const auto high = static_cast<int>(static_cast<u32>(cHigh) + static_cast<u32>(carried >> 31));
    return wideProduct(q, minus.high, wideProduct(a, b, ofWords(high, carried)));
  }

  // (t - q*m) / 2^32 alone.
  [[nodiscard]] BBP_INLINE i64 step(i64 t, int q) const {
    return wideProduct(q, minus.high, wideProduct(q, minus.low, t) >> 32);
  }
};

BBP_INLINE i64 shiftedLeft(i64 x, u32 bits) {
  return static_cast<i64>(static_cast<u64>(x) << bits);
}

// Two steps of Montgomery's: 16 slots, and no floating point.
//
// The result is (x^2 - Q*m) / 2^64 with -2^63 - 2^31 <= Q < 2^63. So it lies above -m/2, and below
// x^2 / 2^64 + m/2 + m / 2^33. The first step leaves |t| <= |x| + m/2 + 2^32 for the second, which
// takes 2^62.
//
// With `kEager` the second step takes t's high word apart, so that any t will do, and a doubled
// result loses m if it is above about m/2. Then |x| <= m gives a result between -m/2 and 3m/4 +
// 2^30, and -m < x < m/2 + 2^32 again. So m may reach 2^62.
template <bool kEager>
struct SignedSquare {
  static constexpr int kRadixBits = 64;
  static double largestInput(double m) { return 0x1p62 - m / 2 - 0x1p33; }
  static double largestResult(double m, double x) { return x * x * 0x1p-64 + m * (0.5 + 0x1p-32); }

  SquareModulus m;

  BBP_INLINE static SignedSquare of(u64 modulus, u64 inverse) {
    return {SquareModulus::of(modulus, inverse)};
  }

  [[nodiscard]] BBP_INLINE i64 square(i64 x) const {
    const int x0 = signedLow(x);
    const int x1 = balancedHigh(x);
    const i64 t = m.step(wideSquare(x0), x0, doubled(x1), 0);
    if constexpr (kEager) return m.step(ofWords(0, signedLow(t)), x1, x1, 0) + signedHigh(t);
    return m.step(t, x1, x1, 0);
  }

  [[nodiscard]] BBP_INLINE i64 shifted(i64 x, u32 bits) const {
    x = shiftedLeft(x, bits);
    if (kEager && signedHigh(x) > -m.minus.high / 2)
      x += ofWords(m.minus.high + (m.minus.low >> 31), m.minus.low);
    return x;
  }
};

// One step of Montgomery's from below, and one quotient from above, which a float gives: 13 slots.
//
// The step leaves (x^2 - q0*m) / 2^32 with |q0| <= 2^31, which is within m/2 of y = x^2 / 2^32. The
// float is y/m with the last 24 bits of x cut off, which changes y by less than |x| / 2^7 + 2^16,
// and with six roundings of 2^-24. Rounding it to q1 adds m/2. The result is then known to be
// small, so its 64 low bits are all of it. q1 must fit in 31 bits, and x / 2^24 in 32.
struct HalvesSquare {
  static constexpr int kRadixBits = 32;
  static double largestInput(double m) { return std::fmin(0x1p54, 0.99 * std::sqrt(0x1p63 * m)); }
  static double largestResult(double m, double x) {
    return 1.001 * m + x / 128 + 6.1 * 0x1p-56 * x * x;  // with m >= 2^30
  }

  SquareModulus m;
  float reciprocal;  // 2^16 / m

  BBP_INLINE static HalvesSquare of(u64 modulus, u64 inverse) {
    return {SquareModulus::of(modulus, inverse),
            0x1p16F / static_cast<float>(static_cast<i64>(modulus))};
  }

  // 2^exponent, which largestInput() bounds.
  [[nodiscard]] BBP_INLINE static i64 twoToThe(int exponent) { return i64{1} << exponent; }

  [[nodiscard]] BBP_INLINE i64 square(i64 x) const {
    const int x0 = signedLow(x);
    const int x1 = balancedHigh(x);
    const auto rough = static_cast<float>(static_cast<int>(x >> 24));
    const auto q1 = static_cast<int>(::rintf(rough * rough * reciprocal));
    return m.minus.addTimes(q1, m.step(wideSquare(x0), x0, doubled(x1), narrowProduct(x1, x1)));
  }

  [[nodiscard]] BBP_INLINE static i64 shifted(i64 x, u32 bits) { return shiftedLeft(x, bits); }
};

// The low word w of x^2 is folded in as w * f, where f is 1 / 2^32 modulo m, and a double gives the
// one quotient: 11 slots.
//
// With |f| <= m/2 + 1 and |w| <= 2^31, y = (x^2 - w) / 2^32 + w*f is below 2^31 * m in size as long
// as x^2 / 2^32 is a little below 2^30 * m. The double is y/m with w / 2^32 left out and under ten
// roundings of 2^-53, so it is off by less than 2^-18.6, given m >= 2^34. Its rounding q leaves |y
// - q*m| < m * (1/2 + 2^-18), whose 64 low bits are all of it. 2 * x1 must fit in 32 bits.
struct FoldedSquare {
  static constexpr int kRadixBits = 32;
  static double largestInput(double m) {
    return std::fmin(0x1p62 - 0x1p32, (1 - 0x1p-20) * std::sqrt(0x1p62 * m));
  }
  static double largestResult(double m, double /*x*/) { return m * (0.5 + 0x1p-18); }

  SignedWords minus;
  SignedWords fold;
  double wideFold;    // f * 2^32
  double reciprocal;  // 1 / (m * 2^32)

  BBP_INLINE static FoldedSquare of(u64 modulus, u64 inverse) {
    const SquareModulus m = SquareModulus::of(modulus, inverse);
    const i64 fold =
        wideProduct(m.inverse, m.minus.high, wideProduct(m.inverse, m.minus.low, 1) >> 32);
    const double wide = static_cast<double>(static_cast<i64>(modulus)) * 0x1p32;
    return {m.minus, SignedWords::of(fold), static_cast<double>(fold) * 0x1p32,
            Doubles<1>::quickReciprocal({{wide}}).lane[0]};
  }

  // Reduced like a square. 2^exponent is at most 2^30 * m.
  [[nodiscard]] BBP_INLINE i64 twoToThe(int exponent) const {
    const double power = doubleOf(join32(static_cast<u32>(exponent + 32 + 1023) << 20, 0));
    return minus.addTimes(quotient(power),
                          exponent < 64 ? shiftedLeft(1, static_cast<u32>(exponent)) : 0);
  }

  [[nodiscard]] BBP_INLINE i64 square(i64 x) const {
    const int x0 = signedLow(x);
    const int x1 = balancedHigh(x);
    const i64 bottom = wideSquare(x0);  // so its high word is not negative
    const auto rough = static_cast<double>(x);
    const int q = quotient(::fma(rough, rough, signedLow(bottom) * wideFold));
    const i64 upper =
        wideProduct(x0, doubled(x1), ofWords(narrowProduct(x1, x1), balancedHigh(bottom)));
    return minus.addTimes(q, fold.addTimes(signedLow(bottom), upper));
  }

  [[nodiscard]] BBP_INLINE static i64 shifted(i64 x, u32 bits) { return shiftedLeft(x, bits); }

 private:
  [[nodiscard]] BBP_INLINE int quotient(double wide) const {
    return static_cast<int>(low32(bitsOf(::fma(wide, reciprocal, kRounder))));
  }
};

}  // namespace bbp

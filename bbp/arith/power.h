// Powers, over either kind of arithmetic.
//
// A `Moduli` type (Fp64Moduli, MontgomeryModuli) holds kLanes odd moduli m. Its Values are signed
// residues: *tight* up to m in size, *loose* up to m * 2^headroom, which is at least 2m.
//
//   a + b, a - b, -a     do not reduce
//   select(bits, a, b)   a where a lane's top bit is set, else b
//   negatedWhere(bits, a)  is select(bits, -a, a)
//   prepareOne()         comes before one(), reduce() and ladders that are not negative
//   raw(words)           loose; stands for word / 2^radixBits
//   rawLimbs(words)      the same, as suits a loop of appendLimb()
//   rawInEach(x)         the same for one signed number
//   one(), reduce(loose), multiply(loose, tight)  are tight
//   multiply(a, b)       is tight too if b is up to 2m and a half as large as a loose value may
//                        be, or if a is up to 2m and b is raw() of words below 2^24
//   invert(tight)        is tight, and stands for 1 / value / 2^(2 * radixBits), if there is one
//   powerOfTwo(e, ladder)  may be reduced, or multiplied by a factor of up to 2m
//   timesRawOne(power)   is multiply(power, rawInEach(1))
//   appendLimb(x, limbRadix(ladder), limb)  is x * 2^kLimbBits + limb, and loose. x is tight, or
//                        itself came from appendLimb()
//   addFractions(tight, sum)  adds value / 2^fractionShift / m of each lane, to within one unit,
//                        and returns the numerators of what it added, whole parts included
//   wordsOf(numerators)  has those in two's complement
//
// Moduli made by forOnePower() serve only one power of two, times a tight factor, and its fraction.
// ArithmeticScale gives the three constants.
#pragma once

#include "bbp/arith/lanes.h"

namespace bbp {

struct ArithmeticScale {
  int radixBits;
  int fractionShift;
  u64 largestLoose;

  static ArithmeticScale fp64() { return {0, 0, (u64{1} << 51) - 1}; }
  static ArithmeticScale montgomery(int width) {
    return {64, width - 64, (u64{1} << 63) - (u64{1} << 31) - 1};
  }

  [[nodiscard]] int headroom(u64 largestModulus) const {
    return bitWidth(largestLoose / largestModulus) - 1;
  }
};

// The length of the longest, and at least 1.
template <std::size_t K>
BBP_INLINE int bitWidth(const Words<K>& words) {
  u64 any = 1;
  BBP_FOR_LANES(k, K) any |= words[k];
  return bitWidth(any);
}

// base^exponent, two bits at a time. `base` is tight.
template <class Moduli, class Value = typename Moduli::Value>
BBP_INLINE Value power(const Moduli& moduli, const Value& base,
                       const Words<Moduli::kLanes>& exponent) {
  using Bits = typename Moduli::Bits;
  const int windows = (bitWidth(exponent) + 1) / 2;
  Bits bits = Bits(exponent) << (64 - 2 * windows);
  const Value square = moduli.multiply(base, base);
  const Value cube = moduli.multiply(square, base);
  Value x = select(bits, select(bits << 1, cube, square), select(bits << 1, base, moduli.one()));
  for (int window = 1; window < windows; ++window) {
    bits = bits << 2;
    x = moduli.multiply(x, x);
    x = moduli.multiply(x, x);
    x = moduli.multiply(
        x, select(bits, select(bits << 1, cube, square), select(bits << 1, base, moduli.one())));
  }
  return x;
}

// 1 + x + ... + x^(count - 1) by doubling, since x - 1 need not be invertible. `x` is tight.
template <class Moduli, class Value = typename Moduli::Value>
BBP_INLINE Value geometricSum(const Moduli& moduli, const Value& x,
                              const Words<Moduli::kLanes>& count) {
  using Bits = typename Moduli::Bits;
  const int steps = bitWidth(count);
  Bits bits = Bits(count) << (64 - steps);

  Value total = Value::all(0);
  Value next = moduli.one();  // the first power that `total` lacks
  for (int step = 0; step < steps; ++step, bits = bits << 1) {
    total = moduli.multiply(moduli.one() + next, total);
    next = moduli.multiply(next, next);
    total = select(bits, moduli.reduce(total + next), total);
    next = select(bits, moduli.multiply(next, x), next);
  }
  return total;
}

}  // namespace bbp

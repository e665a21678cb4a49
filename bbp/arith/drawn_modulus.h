// Arithmetic modulo the prime Q that is drawn for a check of a file, with 3 * 2^60 < Q < 2^62.
#pragma once

#include "bbp/arith/montgomery.h"

namespace bbp {

// A sum of fractions, kept as one so that only the last step inverts. A factor that both parts take
// on, as from Montgomery's reduction, does not matter.
struct DrawnFraction {
  u64 numerator = 0;
  u64 denominator = 1;
};

struct DrawnModulus : MontgomeryModulus {
  // With 0 it stands for no modulus, and must not be used.
  BBP_INLINE explicit DrawnModulus(u64 prime = 0)
      : MontgomeryModulus{prime, inverseMod2To64(prime)} {}

  // For x < 2Q.
  [[nodiscard]] BBP_INLINE u64 least(u64 x) const { return smaller(x, x - m); }

  // (a*b + c*d) / R, which is at most Q + (a*b + c*d) / 4Q.
  [[nodiscard]] BBP_INLINE u64 sumOfProducts(u64 a, u64 b, u64 c, u64 d) const {
    const Wide first = multiplyWide(a, b);
    const Wide second = multiplyWide(c, d);
    const u128 sum = (u128{first.high} << 64 | first.low) + (u128{second.high} << 64 | second.low);
    return reduce({static_cast<u64>(sum >> 64), static_cast<u64>(sum)});
  }

  // x / 2^32, below Q + x / 2^32. x is below 2^95.
  [[nodiscard]] BBP_INLINE u64 narrowed(u128 x) const {
    const u32 q = static_cast<u32>(x) * low32(inverse);
    return multiplyAdd32(0 - q, high32(m), static_cast<u64>(x >> 32)) +
           (multiplyAdd32(0 - q, low32(m), static_cast<u32>(x)) >> 32);
  }

  // Both parts of `sum` stay below 2Q, and the others are at most Q.
  BBP_INLINE void add(DrawnFraction& sum, u64 numerator, u64 denominator) const {
    sum = {sumOfProducts(sum.numerator, denominator, numerator, sum.denominator),
           multiply(sum.denominator, denominator)};
  }

  // 2^exponent * R, below Q.
  [[nodiscard]] BBP_INLINE u64 powerOfTwo(u64 exponent) const {
    u64 x = (0 - m) % m;
    BBP_UNROLL(1)
    for (int bit = bitWidth(exponent) - 1; bit >= 0; --bit) {
      x = least(least(square(x)) << (exponent >> bit & 1));
    }
    return x;
  }

  // Its least residue.
  [[nodiscard]] BBP_INLINE u64 residue(const DrawnFraction& sum) const {
    const i64 reciprocal = invert(static_cast<i64>(least(sum.denominator)));
    const u64 positive = static_cast<u64>(reciprocal) + (reciprocal < 0 ? 2 * m : 0);
    return least(multiply(multiply(sum.numerator, positive), powerOfTwo(64)));
  }
};

}  // namespace bbp

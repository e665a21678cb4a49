// Exact modular arithmetic in doubles, for odd moduli below 2^50.
// The contract that it shares with montgomery.h is in power.h.
//
// A product of whole numbers with |ab| <= (2^51 - 2) * m splits into h = fl(ab) and l = ab - h,
// which a fused multiply-add gives exactly. With eps = 2^-53, h * fl(1/m) is within
// 2 * eps * |ab| / m < 1/2 of ab/m and below 2^51, so adding 1.5 * 2^52 rounds it to a whole q with
// |ab - q*m| <= m. Both h - q*m and its sum with l are whole and below 2^53, hence exact.
#pragma once

#include "bbp/arith/doubles.h"
#include "bbp/arith/ladder.h"

namespace bbp {

// `D` is Doubles<K> or a vector twin of it.
template <class D>
class Fp64Moduli {
 public:
  using Value = typename D::Real;
  using Bits = typename Value::Bits;
  static constexpr std::size_t kLanes = Value::kLanes;

  BBP_INLINE explicit Fp64Moduli(const Words<kLanes>& moduli)
      : m_(D::from(moduli)), inverse_(D::reciprocal(m_)) {}

  BBP_INLINE void prepareOne() {}
  BBP_INLINE static Value raw(const Words<kLanes>& words) { return D::from(words); }
  [[nodiscard]] BBP_INLINE Value one() const { return Value::all(1); }

  [[nodiscard]] BBP_INLINE Value reduce(const Value& x) const {
    return lessMultiple(x, D::mulAdd(x, inverse_, Value::all(kRounder)));
  }

  [[nodiscard]] BBP_INLINE Value multiply(const Value& a, const Value& b) const {
    const Value high = D::product(a, b);
    return reduce(high) + D::mulSub(a, b, high);
  }

  [[nodiscard]] BBP_INLINE Value squareAndDouble(const Value& x, const Bits& bits) const {
    return multiply(x, D::doubled(x, bits));
  }

  [[nodiscard]] BBP_INLINE Value powerOfTwo(const Words<kLanes>& exponents,
                                            const Ladder& ladder) const {
    const Value start = D::twoToThe(exponents, ladder.steps);
    Value x = lessMultiple(start, D::mulAdd(start, inverse_, Value::all(kRounder - ladder.offset)));
    Bits bits = Bits(exponents) << (63 - ladder.steps) << 1;
    if (ladder.offset == 0) {
      BBP_UNROLL(4)
      for (int step = 0; step < ladder.steps; ++step, bits = bits << 1) {
        x = squareAndDouble(x, bits);
      }
      return x;
    }
    // So far from zero that the quotient is whole as it comes. ladder.cpp has the proof.
    const Value offset = Value::all(ladder.offset);
    BBP_UNROLL(4)
    for (int step = 0; step < ladder.steps; ++step, bits = bits << 1) {
      const Value y = D::doubled(x, bits);
      const Value high = D::product(x, y);
      const Value low = D::mulSub(x, y, high);
      x = D::negMulAdd(D::mulSub(high, inverse_, offset), m_, high) + low;
    }
    return x;
  }

  // Long division, with signed digits. What is left after the last one is below 0.6 * m.
  template <class Sum>
  BBP_INLINE void addFractions(Value x, Sum& sum) const {
    for (int limb = 0;;) {
      x = D::product(x, Value::all(static_cast<double>(u64{1} << kLimbBits)));
      const Value rounded = D::mulAdd(x, inverse_, Value::all(kRounder));
      sum.add(limb, static_cast<i64>(D::sumOfBits(rounded) - kLanes * bitsOf(kRounder)));
      if (++limb == sum.limbs()) return;
      x = lessMultiple(x, rounded);
    }
  }

 private:
  // Doubles near this are one apart, and their low bits count up.
  static constexpr double kRounder = 0x1.8p52;

  [[nodiscard]] BBP_INLINE Value lessMultiple(const Value& x, const Value& roundedQuotient) const {
    return D::negMulAdd(roundedQuotient - Value::all(kRounder), m_, x);
  }

  Value m_;
  Value inverse_;
};

}  // namespace bbp

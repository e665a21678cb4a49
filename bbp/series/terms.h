// By term: the classic sum of (2^e mod m) / m.
//
// The series share their odd denominators, and their exponents differ by multiples of (m - 1) / 2.
// So two modular powers serve all the terms over one m, and one fraction is added for them.
#pragma once

#include "bbp/arith/ladder.h"
#include "bbp/arith/lanes.h"
#include "bbp/series/formula.h"

namespace bbp {

// The odd denominators from `first`, which all lie in the body of the same series.
struct TermPass {
  SeriesList series;  // only those
  u64 shift;          // with the arithmetic's fractionShift
  u64 first;
  u64 count;
  Ladder ladder;      // for the term of the last series, which is the smallest
  Ladder halfLadder;  // for (m - 1) / 2

  [[nodiscard]] u64 terms() const { return count * series.size; }
};

template <class Moduli, class Value = typename Moduli::Value>
BBP_INLINE Value signOfTerms(const Moduli& moduli, const Series& series,
                             const typename Moduli::Bits& m) {
  const Value sign = series.negative ? -moduli.one() : moduli.one();
  return select(m << (series.period == 4 ? 62 : 61), -sign, sign);
}

// The sum of the terms over m, divided by the power of two in the last one. At most 2m.
template <class Moduli, class Value = typename Moduli::Value>
BBP_INLINE Value ratioOfTerms(const Moduli& moduli, const TermPass& pass,
                              const Words<Moduli::kLanes>& m) {
  const typename Moduli::Bits bits(m);
  Value ratio = signOfTerms(moduli, pass.series[0], bits);
  if (pass.series.size == 1) return ratio;

  Words<Moduli::kLanes> halves;
  BBP_FOR_LANES(k, Moduli::kLanes) halves[k] = m[k] / 2;
  const Value half = moduli.reduce(moduli.powerOfTwo(halves, pass.halfLadder));
  const Value twiceHalf = moduli.reduce(half + half);
  for (std::size_t i = 1; i < pass.series.size; ++i) {
    // From one series to the next the exponent drops by factors * (m - 1) / 2 + doublings.
    const u32 factors = pass.series[i].a - pass.series[i - 1].a;
    const u32 doublings = (factors + pass.series[i - 1].b - pass.series[i].b) / 2;
    BBP_UNROLL(1)
    for (u32 j = 0; j < doublings; ++j) ratio = moduli.multiply(ratio, twiceHalf);
    BBP_UNROLL(1)
    for (u32 j = doublings; j < factors; ++j) ratio = moduli.multiply(ratio, half);
    ratio = ratio + signOfTerms(moduli, pass.series[i], bits);
  }
  return ratio;
}

// Adds the denominators number `index` to index + kLanes - 1, as far as the pass has them.
template <class Moduli, class Sum>
BBP_INLINE void addTerms(const TermPass& pass, u64 index, Sum& sum) {
  using Value = typename Moduli::Value;
  const Series& last = pass.series[pass.series.size - 1];
  Words<Moduli::kLanes> m;
  Words<Moduli::kLanes> exponents;
  Words<Moduli::kLanes> live;
  BBP_FOR_LANES(k, Moduli::kLanes) {
    m[k] = pass.first + 2 * smaller(index + k, pass.count - 1);
    exponents[k] = last.exponent(pass.shift, m[k]);
    live[k] = choice(index + k < pass.count);
  }
  Moduli moduli(m);
  moduli.prepareOne();
  const Value ratio =
      select(typename Moduli::Bits(live), ratioOfTerms(moduli, pass, m), Value::all(0));
  moduli.addFractions(moduli.multiply(moduli.powerOfTwo(exponents, pass.ladder), ratio), sum);
  sum.countFractions(low32(smaller<u64>(Moduli::kLanes, pass.count - smaller(index, pass.count))));
}

}  // namespace bbp

// The sum of one progression's terms over q*c modulo a prime power q, for a run of cofactors c.
//
// Each step takes S to ratio * S + 1/c, with S kept as a fraction so that nothing is inverted.
// That costs three modular products. But kBlockTerms steps together add P(c) / Q(c), where P and Q
// are polynomials, and finite differences move those on with additions alone: two a term.
#pragma once

#include <array>

#include "bbp/arith/power.h"

namespace bbp {

// More terms spread a block's four products thinner, but need registers, and a start that grows
// with their square. On an H200, 24 gain 0.6% at position 1e14 and lose 10% at 1e10.
inline constexpr u32 kBlockTerms = 16;
inline constexpr u32 kFewestBlocks = kBlockTerms + 4;

// In each lane, the cofactors c = least + step * i with first <= i < end < 2^32 that p does not
// divide.
template <std::size_t K>
struct CofactorRuns {
  u32 step;  // 2, 3 or 4
  Words<K> p;
  std::array<u32, K> least;  // below `step`
  std::array<u32, K> first;
  std::array<u32, K> end;
};

template <class Moduli>
class CofactorWalk {
 public:
  using Value = typename Moduli::Value;
  using Bits = typename Moduli::Bits;
  static constexpr std::size_t kLanes = Moduli::kLanes;

  // Both in units of the last term's numerator, and with each c scaled as Moduli::raw does it.
  struct Fraction {
    Value numerator;    // at most 2q
    Value denominator;  // tight
  };

  // `ratio` is a term's numerator over the next one's, and tight.
  BBP_INLINE CofactorWalk(const Moduli& moduli, const CofactorRuns<kLanes>& runs,
                          const Value& ratio)
      : moduli_(moduli),
        p_(runs.p),
        step_(runs.step),
        ratio_(ratio),
        sum_{Value::all(0), moduli.one()} {
    // The lanes finish together, so the shorter ones start late, and drop what they summed until
    // then.
    Words<kLanes> ends;
    BBP_FOR_LANES(k, kLanes) {
      startAt_[k] = runs.end[k] - runs.first[k];
      left_ = larger(left_, startAt_[k]);
      const u64 multiple = (p_[k] * (p_[k] * runs.least[k] % step_) - runs.least[k]) / step_;
      const u64 passed = runs.first[k] <= multiple ? 0 : divideUp(runs.first[k] - multiple, p_[k]);
      skipAt_[k] = static_cast<i64>(runs.end[k] - multiple - passed * p_[k]);
      ends[k] = runs.least[k] + u64{step_} * runs.end[k];
    }
    c_ = Moduli::raw(ends) - cofactorGap(left_);
    BBP_FOR_LANES(k, kLanes) {
      if (startAt_[k] == left_) startAt_[k] = 0;
    }
  }

  // Lanes with no cofactors come out as anything. `headroom` is that of the largest q.
  BBP_INLINE Fraction run(int headroom) {
    while (left_ > 0) {
      const u32 blocks = clearTerms() / kBlockTerms;
      if (blocks >= kFewestBlocks) addBlocks(blocks, headroom);
      BBP_UNROLL(1)
      for (u32 terms = clearTerms(); terms > 0; --terms) addTerm(c_, sum_.denominator);
      if (left_ > 0) addIrregularTerm();
    }
    return sum_;
  }

 private:
  // Forward differences, from block to block, of P (its last is 0) or Q.
  using Differences = std::array<Value, kBlockTerms + 1>;

  // How many terms come before some lane starts or skips.
  [[nodiscard]] BBP_INLINE u32 clearTerms() const {
    i64 next = 0;
    BBP_FOR_LANES(k, kLanes) next = larger(next, larger<i64>(skipAt_[k], startAt_[k]));
    return left_ - static_cast<u32>(next);
  }

  // The term at which some lane starts or skips.
  BBP_INLINE void addIrregularTerm() {
    Words<kLanes> started;
    Words<kLanes> skipped;
    BBP_FOR_LANES(k, kLanes) {
      started[k] = choice(startAt_[k] == left_);
      skipped[k] = choice(skipAt_[k] == left_);
      if (started[k] != 0) startAt_[k] = 0;
      if (skipped[k] != 0) skipAt_[k] -= static_cast<i64>(p_[k]);
    }
    const Bits start(started);
    sum_ = {select(start, Value::all(0), sum_.numerator),
            select(start, moduli_.one(), sum_.denominator)};
    const Bits skip(skipped);
    addTerm(select(skip, moduli_.one(), c_), select(skip, Value::all(0), sum_.denominator));
  }

  BBP_INLINE void addTerm(const Value& c, const Value& addend) {
    sum_.numerator = moduli_.multiply(sum_.numerator, moduli_.multiply(c, ratio_)) + addend;
    sum_.denominator = moduli_.multiply(c, sum_.denominator);
    c_ = c_ + cofactorGap(1);
    --left_;
  }

  [[nodiscard]] BBP_INLINE Value cofactorGap(u64 terms) const {
    return Moduli::raw(sameWords<kLanes>(step_ * terms));
  }

  // P and Q, both tight, of the block that starts at c. c * ratio moves on by additions too.
  [[nodiscard]] BBP_INLINE Fraction block(Value c, const Value& gapTimesRatio, bool crowded) const {
    Fraction sum{moduli_.one(), moduli_.reduce(c)};
    Value cTimesRatio = moduli_.multiply(c, ratio_);
    BBP_UNROLL(1)
    for (u32 term = 1; term < kBlockTerms; ++term) {
      c = c + cofactorGap(1);
      cTimesRatio = cTimesRatio + gapTimesRatio;
      if (crowded) cTimesRatio = moduli_.reduce(cTimesRatio);
      sum.numerator = moduli_.multiply(cTimesRatio, sum.numerator) + sum.denominator;
      sum.denominator = moduli_.multiply(c, sum.denominator);
    }
    return {moduli_.reduce(sum.numerator), sum.denominator};
  }

  // Moves the differences one block back, given the value there. The j-th grows to 2^j * q unless
  // `crowded` has it reduced.
  template <u32 kDegree>
  BBP_INLINE void stepBack(Differences& differences, Value value, bool crowded) const {
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kDegree; ++j) {
      const Value old = differences[j];
      differences[j] = value;
      value = old - value;
      if (crowded) value = moduli_.reduce(value);
    }
  }

  // Each call at most doubles the size of the differences.
  template <u32 kDegree>
  BBP_INLINE static void stepForward(Differences& differences) {
    BBP_UNROLL(32)
    for (u32 j = 0; j < kDegree; ++j) differences[j] = differences[j] + differences[j + 1];
  }

  template <u32 kDegree>
  BBP_INLINE void tighten(Differences& differences) const {
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kDegree; ++j) differences[j] = moduli_.reduce(differences[j]);
  }

  BBP_INLINE void addBlocks(u32 blocks, int headroom) {
    Differences numerators;
    Differences denominators;
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kBlockTerms; ++j) numerators[j] = denominators[j] = Value::all(0);
    Value blockRatio = moduli_.one();
    const bool crowded = headroom < static_cast<int>(kBlockTerms);
    const Value gapTimesRatio = moduli_.multiply(cofactorGap(1), ratio_);
    BBP_UNROLL(1)
    for (u32 done = 0; done <= kBlockTerms; ++done) {
      const u32 ahead = kBlockTerms - done;
      const Fraction sample =
          block(c_ + cofactorGap(u64{ahead} * kBlockTerms), gapTimesRatio, crowded);
      stepBack<kBlockTerms - 1>(numerators, sample.numerator, crowded);
      stepBack<kBlockTerms>(denominators, sample.denominator, crowded);
      if (ahead > 0) blockRatio = moduli_.multiply(blockRatio, ratio_);
    }
    left_ -= blocks * kBlockTerms;
    c_ = c_ + cofactorGap(u64{blocks} * kBlockTerms);

    while (blocks > 0) {
      tighten<kBlockTerms - 1>(numerators);
      tighten<kBlockTerms>(denominators);
      const u32 run = smaller(blocks, static_cast<u32>(headroom));
      blocks -= run;
      BBP_UNROLL(2)
      for (u32 i = 0; i < run; ++i) {
        sum_.numerator =
            moduli_.multiply(sum_.numerator, moduli_.multiply(denominators[0], blockRatio)) +
            moduli_.multiply(numerators[0], sum_.denominator);
        sum_.denominator = moduli_.multiply(denominators[0], sum_.denominator);
        stepForward<kBlockTerms - 1>(numerators);
        stepForward<kBlockTerms>(denominators);
      }
    }
  }

  const Moduli& moduli_;
  Words<kLanes> p_;
  u32 step_;
  std::array<u32, kLanes> startAt_;  // left_ at the lane's first term; 0 once it has started
  std::array<i64, kLanes> skipAt_;   // left_ at the next multiple of p; not positive if none comes
  u32 left_ = 0;
  Value c_;  // the next cofactor
  Value ratio_;
  Fraction sum_;
};

}  // namespace bbp

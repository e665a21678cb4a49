// For a hash: the terms of the body over a range of denominators, modulo a drawn prime Q.
//
// Powers of two have no short period there, so each series is summed by itself. A lane of a
// BodyPass takes S to ratio * S + 1/m for each of its terms. As in body_residue.h, kBodyBlock steps
// together add P(m) / D(m), and finite differences move those polynomials on. They are kept in 96
// bits, so that a step is a plain addition.
#pragma once

#include "bbp/arith/drawn_modulus.h"
#include "bbp/series/body_residue.h"

namespace bbp {

class DrawnBodyLane {
 public:
  // Its terms of one series. Both parts are at most Q.
  BBP_INLINE static DrawnFraction sum(const DrawnModulus& modulus, const BodyPass& pass,
                                      const Series& series, u32 lane) {
    const u64 count = lane < pass.lanes ? pass.rounds + (lane < pass.lanesAtEnd ? 1 : 0) : 0;
    if (count == 0) return {};
    // The gap is a multiple of 8, so all terms have one sign.
    const DrawnBodyLane steps(modulus, 2 * u64{pass.lanes},
                              modulus.powerOfTwo(u64{series.a} * pass.lanes));
    const u64 first = pass.first + 2 * lane;
    const u64 blocks = count / kBodyBlock > 2 * kBodyBlock ? count / kBodyBlock : 0;
    DrawnFraction sum = blocks > 0 ? steps.sumOfBlocks(first, blocks) : DrawnFraction{};
    steps.addTerms(sum, first + blocks * kBodyBlock * steps.gap_, count - blocks * kBodyBlock);

    const u64 power =
        modulus.powerOfTwo(series.exponent(pass.shift, first + (count - 1) * steps.gap_));
    const u64 numerator = modulus.least(modulus.multiply(sum.numerator, power));
    return {series.termIsNegative(first) ? modulus.m - numerator : numerator,
            modulus.least(sum.denominator)};
  }

 private:
  using Differences = std::array<u128, kBodyBlock + 1>;

  // A step at most doubles the differences. From below 2Q they then stay below 2^31 * Q, which
  // narrowed() takes to below 2Q again.
  static constexpr u32 kPlainSteps = 30;

  BBP_INLINE DrawnBodyLane(const DrawnModulus& modulus, u64 gap, u64 ratio)
      : modulus_(modulus), gap_(gap), ratio_(ratio) {}

  // S becomes ratio * S + p / d, for p and d below 2Q. Then d * ratio is at most 1.5Q, so the
  // denominator stays below 2Q and the numerator below 3.2Q.
  BBP_INLINE void step(DrawnFraction& sum, u64 ratio, u64 p, u64 d) const {
    sum = {modulus_.sumOfProducts(sum.numerator, modulus_.multiply(d, ratio), p, sum.denominator),
           modulus_.multiply(d, sum.denominator)};
  }

  BBP_INLINE void addTerms(DrawnFraction& sum, u64 m, u64 count) const {
    BBP_UNROLL(1)
    for (; count > 0; --count, m += gap_) step(sum, ratio_, 1, m);
  }

  // Moves the differences one block back, given the value there. All are below Q.
  template <u32 kDegree>
  BBP_INLINE void stepBack(Differences& differences, u64 value) const {
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kDegree; ++j) {
      const auto old = static_cast<u64>(differences[j]);
      differences[j] = value;
      value = modulus_.least(old + modulus_.m - value);
    }
  }

  template <u32 kDegree>
  BBP_INLINE static void stepForward(Differences& differences) {
    BBP_UNROLL(32)
    for (u32 j = 0; j < kDegree; ++j) differences[j] += differences[j + 1];
  }

  [[nodiscard]] BBP_INLINE DrawnFraction sumOfBlocks(u64 m, u64 blocks) const {
    Differences numerators{};
    Differences denominators{};
    BBP_UNROLL(1)
    for (u32 done = 0; done <= kBodyBlock; ++done) {
      DrawnFraction sample;
      addTerms(sample, m + gap_ * kBodyBlock * (kBodyBlock - done), kBodyBlock);
      stepBack<kBodyBlock - 1>(numerators, modulus_.least(modulus_.narrowed(sample.numerator)));
      stepBack<kBodyBlock>(denominators, modulus_.least(modulus_.narrowed(sample.denominator)));
    }
    u64 blockRatio = ratio_;
    for (u32 terms = 1; terms < kBodyBlock; terms *= 2) {
      blockRatio = modulus_.least(modulus_.square(blockRatio));
    }
    DrawnFraction sum;
    while (blocks > 0) {
      const auto run = static_cast<u32>(smaller<u64>(blocks, kPlainSteps));
      blocks -= run;
      BBP_UNROLL(1)
      for (u32 i = 0; i < run; ++i) {
        step(sum, blockRatio, modulus_.narrowed(numerators[0]), modulus_.narrowed(denominators[0]));
        stepForward<kBodyBlock - 1>(numerators);
        stepForward<kBodyBlock>(denominators);
      }
      BBP_UNROLL(32)
      for (u32 j = 0; j <= kBodyBlock; ++j) {
        if (j < kBodyBlock) numerators[j] = modulus_.narrowed(numerators[j]);
        denominators[j] = modulus_.narrowed(denominators[j]);
      }
    }
    return sum;
  }

  const DrawnModulus& modulus_;
  u64 gap_;
  u64 ratio_;  // a term's numerator over the next one's, times R
};

}  // namespace bbp

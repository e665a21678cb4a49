// For a hash: the terms of the body over a range of denominators, modulo the prime 2^61 - 1.
//
// Powers of two repeat after 61 there, and signs after 8, so the numerators over m depend only on
// m mod 488. Each lane adds up 1 / m along one progression. As in a walk, kBodyBlock terms together
// are P(m) / Q(m), and finite differences move those polynomials on with two additions a term.
//
// A lane's sum enters one total with the formula's numerator, and another with the twin's. The
// twin's terms over even numbers count at their odd parts.
#pragma once

#include "bbp/arith/mersenne.h"
#include "bbp/series/formula.h"
#include "bbp/series/twin.h"

namespace bbp {

inline constexpr u32 kBodyClasses = 4 * kHashBits;  // of odd numbers modulo 488
inline constexpr u32 kBodyBlock = 16;

// The terms of a progression of twinInBinarySteps() over m, 2m, 4m, ... for an odd m.
struct TwinTerms {
  Progression terms;
  u32 count;  // of those that lie in the body

  BBP_INLINE static TwinTerms over(const Progression& terms, u64 shift, u64 m) {
    u32 count = 0;
    while (m <= terms.lastOfBody(shift) >> count && (count == 0 || terms.step == 1)) ++count;
    return {terms, count};
  }

  // Their sum times m, with their weight in the twin. Folded.
  [[nodiscard]] BBP_INLINE u64 numerator(u64 shift, u64 m) const {
    if ((m & (terms.step - 1)) != terms.first) return 0;
    u64 powers = 0;
    BBP_UNROLL(1)
    for (u32 j = 0; j < count; ++j) {
      const u64 exponent = terms.exponent(shift, m << j) + 2 * kHashBits - kTwinShift - j;
      powers = folded(powers + hashPowerOfTwo(exponent));
    }
    const i64 weight = weightsOf(terms.inFormula, terms.inZero).twin;
    return hashProduct(kHashModulus + static_cast<u64>(terms.termIsNegative(m) ? -weight : weight),
                       powers);
  }
};

// The odd denominators from `first`, which all lie in the body of the same series. Lane i takes
// number i of them, and every `lanes`-th after it.
struct BodyPass {
  static constexpr u32 kMostTwinTerms = 10;

  SeriesList series;  // only those
  std::array<TwinTerms, kMostTwinTerms> twinTerms;
  u32 twinTermCount;
  u64 shift;
  u64 first;
  u64 rounds;      // in which every lane has a term
  u32 lanes;       // a multiple of kBodyClasses
  u32 lanesAtEnd;  // those that have one more

  // Where the two numerators are equal, a wrong sum would move both totals alike. So further lanes
  // compute these classes again, for the twin.
  std::array<u8, kBodyClasses> repeatedClasses;
  u32 repeatedCount;

  [[nodiscard]] BBP_INLINE u32 allLanes() const {
    return lanes + lanes / kBodyClasses * repeatedCount;
  }

  // Both are least residues.
  [[nodiscard]] BBP_INLINE u64 numerator(u64 m) const {
    u64 total = 0;
    for (std::size_t i = 0; i < series.size; ++i) {
      const u64 power = hashPowerOfTwo(series[i].exponent(shift, m));
      total += series[i].termIsNegative(m) ? kHashModulus - power : power;
    }
    return hashResidue(total);
  }

  [[nodiscard]] BBP_INLINE u64 twinNumerator(u64 m) const {
    u64 total = 0;
    BBP_UNROLL(1)
    for (u32 i = 0; i < twinTermCount; ++i)
      total = folded(total + twinTerms[i].numerator(shift, m));
    return hashResidue(total);
  }
};

// What a lane starts from. One with no terms repeats the first, with numerators of 0.
struct BodyLane {
  u64 first;
  bool live;
  bool repeats;

  // The term after the whole rounds, as a fraction that may be 0 / 1.
  u64 lastNumerator;
  u64 lastDenominator;

  BBP_INLINE BodyLane(const BodyPass& pass, u32 lane) {
    repeats = pass.lanes <= lane && lane < pass.allLanes();
    if (repeats) {
      const u32 index = lane - pass.lanes;
      lane = index / pass.repeatedCount * kBodyClasses +
             pass.repeatedClasses[index % pass.repeatedCount];
    }
    live = lane < pass.lanes && (pass.rounds > 0 || lane < pass.lanesAtEnd);
    first = pass.first + (live ? 2 * lane : 0);
    lastNumerator = lane < pass.lanesAtEnd ? 1 : 0;
    lastDenominator = lane < pass.lanesAtEnd ? first + 2 * pass.rounds * pass.lanes : 1;
  }

  // What its sum is multiplied by in each total.
  [[nodiscard]] BBP_INLINE std::array<u64, 2> numerators(const BodyPass& pass) const {
    if (!live) return {0, 0};
    const u64 ofTwin = pass.twinNumerator(first);
    if (repeats) return {0, ofTwin};
    const u64 ofFormula = pass.numerator(first);
    return {ofFormula, ofTwin == ofFormula ? 0 : ofTwin};
  }
};

// The sum of 1 / (m + i * gap) for i below `count`, whose denominators are below 2^62.
template <class W>
class ReciprocalSum {
 public:
  BBP_INLINE static HashFraction<W> of(W m, u64 gap, u64 count) {
    HashFraction<W> sum{W(0), W(1)};
    if (const u64 pairs = count / (2 * kBodyBlock); pairs > kBodyBlock) {
      addBlocks(m, gap, pairs, sum);
      m = m + W(gap * 2 * kBodyBlock * pairs);
      count %= 2 * kBodyBlock;
    }
    addTerms(m, gap, count, sum);
    return sum;
  }

 private:
  using Differences = std::array<W, kBodyBlock + 1>;

  BBP_INLINE static void addTerms(W m, u64 gap, u64 count, HashFraction<W>& sum) {
    BBP_UNROLL(1)
    for (; count > 0; --count, m = m + W(gap)) {
      sum.numerator = folded(unfoldedProduct(m, sum.numerator) + sum.denominator);
      sum.denominator = hashProduct(m, sum.denominator);
    }
  }

  // Moves the differences one block back, given the value there.
  template <u32 kDegree>
  BBP_INLINE static void stepBack(Differences& differences, W value) {
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kDegree; ++j) {
      const W old = differences[j];
      differences[j] = value;
      value = folded(old + W(2 * kHashModulus) - value);
    }
  }

  // Two blocks on. Returns the value in between, which is below 2^63.
  template <u32 kDegree>
  BBP_INLINE static W stepTwice(Differences& differences) {
    const W between = differences[0] + differences[1];
    W own = between;
    BBP_UNROLL(32)
    for (u32 j = 0; j < kDegree; ++j) {
      const W next = j + 1 < kDegree ? differences[j + 1] + differences[smaller(j + 2, kDegree)]
                                     : differences[kDegree];
      differences[j] = folded(own + next);
      own = next;
    }
    return between;
  }

  BBP_INLINE static void addBlocks(const W& m, u64 gap, u64 pairs, HashFraction<W>& sum) {
    Differences numerators;
    Differences denominators;
    BBP_UNROLL(32)
    for (u32 j = 0; j <= kBodyBlock; ++j) numerators[j] = denominators[j] = W(0);
    BBP_UNROLL(1)
    for (u32 done = 0; done <= kBodyBlock; ++done) {
      HashFraction<W> sample{W(0), W(1)};
      addTerms(m + W(gap * kBodyBlock * (kBodyBlock - done)), gap, kBodyBlock, sample);
      stepBack<kBodyBlock - 1>(numerators, sample.numerator);
      stepBack<kBodyBlock>(denominators, sample.denominator);
    }
    BBP_UNROLL(1)
    for (; pairs > 0; --pairs) {
      sum.add(numerators[0], denominators[0]);
      const W numerator = stepTwice<kBodyBlock - 1>(numerators);
      sum.add(numerator, stepTwice<kBodyBlock>(denominators));
    }
  }
};

}  // namespace bbp

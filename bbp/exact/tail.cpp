#include "bbp/exact/tail.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "bbp/arith/drawn_modulus.h"
#include "bbp/arith/mersenne.h"
#include "bbp/arith/wide.h"
#include "bbp/exact/big.h"
#include "bbp/series/body_residue.h"
#include "bbp/series/formula.h"
#include "bbp/series/twin.h"

namespace bbp {
namespace {

// The limbs of units * 2^-width. The first takes the whole part too.
std::vector<i128> limbsOf(Big units, int width) {
  std::vector<i128> limbs(static_cast<std::size_t>(width / kLimbBits));
  for (std::size_t i = limbs.size() - 1; i > 0; --i) {
    const Big limb = lowBits(units, kLimbBits);
    limbs[i] = static_cast<u64>(limb);
    units = (units - limb) / twoToThe(kLimbBits);
  }
  limbs[0] = static_cast<i64>(units);
  return limbs;
}

// What partial fractions leave over a power of two of 2^exponent / m, in units of 2^-width.
Big partOverTwos(int exponent, u64 m, int width) {
  const int twos = std::countr_zero(m) - exponent;
  if (twos <= 0) return 0;
  const u64 odd = m >> std::countr_zero(m);
  const u128 inverse = inverseMod2To64(odd);
  const u128 wider = inverse * (2 - odd * inverse);
  return lowBits((Big{static_cast<u64>(wider >> 64)} << 64) + static_cast<u64>(wider), twos)
         << (width - twos);
}

u64 hashResidueOf(const Big& x) {
  return static_cast<u64>((x % kHashModulus + kHashModulus) % kHashModulus);
}

// The tail, and the last terms of the body, whose denominators can hold more twos than their
// numerators.
Share twinShareOfTwo(const SumSpec& spec) {
  const int width = widthOfTotals(spec);
  Share share = Share::zero(spec.width);
  for (const Progression& terms : twinOf(spec.formula).progressions) {
    const u64 lastOfBody = terms.lastOfBody(spec.shift());
    constexpr u64 kLastTerms = 64 + kTwinShift;  // the exponent falls by at least 1 with each m
    Big total = 0;
    Big ofBody = 0;
    u64 error = 1;  // the terms past the last
    for (u64 m = (lastOfBody - std::min(lastOfBody, kLastTerms)) / terms.step * terms.step +
                 terms.first;
         ; m += terms.step) {
      const auto twiceExponent = static_cast<i64>(2 * spec.shift() + terms.b - terms.a * m);
      const int exponent = static_cast<int>(twiceExponent / 2) - kTwinShift;
      if (exponent < -width) break;
      const Big term =
          m <= lastOfBody ? partOverTwos(exponent, m, width) : twoToThe(width + exponent) / m;
      total += terms.termIsNegative(m) ? -term : term;
      if (m <= lastOfBody) ofBody += terms.termIsNegative(m) ? -term : term;
      ++error;
    }
    const u64 unit = hashPowerOfTwo(static_cast<u64>(width) * (kHashBits - 1));  // 2^-width
    share +=
        weighted(totalOfLimbs(spec, limbsOf(total, width), error, {hashResidueOf(ofBody * unit)}),
                 {0, weightsOf(terms.inFormula, terms.inZero).twin});
  }
  return share;
}

// The zero series adds nothing to this share, so the twin could not check the kernels' value.
Share twinShareOfFactor(const SumSpec& spec) {
  constexpr u64 kPrime = kTwinFactor;
  const auto product = [](u64 x, u64 y) { return static_cast<u64>(u128{x} * y % kPrime); };
  const auto power = [](u64 x, u64 exponent) {
    return static_cast<u64>(powm(Big{x}, Big{exponent}, Big{kTwinFactor}));
  };
  u64 total = 0;
  for (const Series& series : seriesOf(spec.formula)) {
    // Horner's rule over the odd cofactors, since 2^kPrime is 2.
    u64 numerator = 0;
    u64 denominator = 1;
    u64 last = 0;
    for (u64 c = 1; c <= series.lastOfBody(spec.shift()) / kPrime; c += 2) {
      last = c * kPrime;
      numerator = product(numerator << series.a, c) +
                  (series.termIsNegative(last) ? kPrime - denominator : denominator);
      denominator = product(denominator, c);
    }
    total += product(product(numerator, power(denominator, kPrime - 2)),
                     power(2, series.exponent(spec.shift(), last)));
  }
  const int width = widthOfTotals(spec);
  return weighted(totalOfLimbs(spec, limbsOf((Big{total} << width) / kPrime, width), 1,
                               {hashResidue(HashFraction<u64>{total, kPrime})}),
                  {0, 1});
}

u64 drawnPowerOfTwo(const DrawnModulus& drawn, u64 exponent) {
  return drawn.least(drawn.multiply(drawn.powerOfTwo(exponent), 1));
}

// Hutton's formula stays below this prime, and Bellard's has one term over it, +-2^e / P. That is
// r / P and a whole number, which follows from 2^e = 2^(e % 61) * (1 + P)^(e / 61).
Share shareOfHashModulus(const SumSpec& spec) {
  const Progression& terms = twinOf(spec.formula).progressions.front();
  const u64 exponent = terms.exponent(spec.shift(), kHashModulus);
  const int width = widthOfTotals(spec);
  const i64 sign = terms.termIsNegative(kHashModulus) ? -1 : 1;
  // As a total holds it, over 2^kTwinShift. Adding 61 keeps the exponent positive.
  const u64 power = hashPowerOfTwo(exponent + kHashBits - kTwinShift);
  const u64 wholes =
      hashResidue((exponent + kHashBits - kTwinShift) / kHashBits + kHashModulus - 1);
  TotalResidues residues{-i128{hashProduct(power, wholes)}};
  if (const DrawnModulus drawn(spec.drawnPrime); drawn.m != 0) {
    const u64 term = drawnPowerOfTwo(drawn, exponent + drawn.m - 1 - kTwinShift);
    residues.ofDrawn = drawn.residue({power + drawn.m - term, kHashModulus});
  }
  Share total =
      totalOfLimbs(spec, limbsOf((Big{power} << width) / kHashModulus, width), 1, residues);
  total.count = 1;
  return weighted(total, weightsOf(sign * terms.inFormula, sign * terms.inZero));
}

// The terms over 1, and the twin's over powers of two, which no pass takes, for a hash.
Share wholeTerms(const SumSpec& spec) {
  Share share = Share::zero(spec.width);
  for (const Progression& terms : twinInBinarySteps(spec.formula)) {
    const u64 numerator = TwinTerms::over(terms, spec.shift(), 1).numerator(spec.shift(), 1);
    share.twinHash = hashResidue(share.twinHash.value() + numerator);
  }
  for (const Series& series : seriesOf(spec.formula)) {
    if (series.lastOfBody(spec.shift()) == 0) continue;
    Share term = Share::zero(spec.width);
    const u64 exponent = series.exponent(spec.shift(), 1);
    term.hash = hashPowerOfTwo(exponent);
    if (const DrawnModulus drawn(spec.drawnPrime); drawn.m != 0) {
      term.drawn = {drawnPowerOfTwo(drawn, exponent), drawn.m};
    }
    share += series.termIsNegative(1) ? -term : term;
  }
  return share;
}

// Those with denominators in `range`. The count is that of the terms.
Share tailTerms(const SumSpec& spec, Range range) {
  const u64 shift = spec.shift();
  Big total = 0;
  u64 terms = 0;
  u64 cuts = 0;
  for (const Series& series : seriesOf(spec.formula)) {
    const u64 last = series.lastOfTail(shift, spec.width);
    const Range tail = intersection(range, {series.lastOfBody(shift) + 1, last + 1});
    for (u64 m = tail.low | 1; m < tail.high; m += 2, ++terms) {
      // In units of a half of the last place, so that the exponent is never negative.
      const u64 exponent = series.exponent(shift + static_cast<u64>(spec.width) + 1, m);
      const Big term = twoToThe(static_cast<int>(exponent)) / m >> 1;
      total += series.termIsNegative(m) ? -term : term;
    }
    // The terms past `last` start below half a unit, and each is under a quarter of the one before.
    if (range.high > last) ++cuts;
  }

  Share share = totalOfLimbs(spec, limbsOf(total, spec.width), terms + cuts);
  share.count = terms;
  return share;
}

}  // namespace

Share tailShare(const SumSpec& spec, Range range) {
  if (spec.method == Method::kTerm) return tailTerms(spec, range);
  Share share = totalOfLimbs(spec, limbsOf(0, spec.width), 0);
  if (range.contains(2)) {
    share = tailTerms(spec, {0, ~u64{0}});
    share.count = 1;
  }
  share.twin = Interval(spec.width);
  if (spec.hash) share.twinHash = 0;
  if (range.contains(2)) {
    share += twinShareOfTwo(spec);
    share += wholeTerms(spec);
  }
  if (range.contains(kTwinFactor) && u64{kTwinFactor} <= largestDenominator(spec)) {
    share += twinShareOfFactor(spec);
  }
  if (spec.hash && range.contains(kHashModulus) && kHashModulus <= largestDenominator(spec)) {
    share += shareOfHashModulus(spec);
  }
  return share;
}

}  // namespace bbp

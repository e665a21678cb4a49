#include "app/selftest/checks/prime_reference.h"

#include <array>
#include <boost/integer/mod_inverse.hpp>
#include <map>
#include <stdexcept>
#include <vector>

#include "bbp/arith/mersenne.h"
#include "bbp/exact/big.h"
#include "bbp/series/formula.h"
#include "bbp/sieve/host_primes.h"

namespace bbp::selftest {
namespace {

// The sum over all m of weights[m % 8] * 2^((b - a*m) / 2) / m, as in docs/method.md.
struct PlainSeries {
  u64 a;
  u64 b;
  std::array<int, 8> weights;
};

using Terms = std::vector<PlainSeries>;

Terms termsOf(Formula formula, int factor) {
  Terms terms;
  for (const Series& series : seriesOf(formula)) {
    terms.push_back({series.a, series.b, {}});
    for (u64 m = 1; m < 8; m += 2)
      terms.back().weights[m] = series.termIsNegative(m) ? -factor : factor;
  }
  return terms;
}

Terms zeroSeriesOf(Formula formula) {
  switch (formula) {
    case Formula::kHutton:
      return {{3, 5, {0, 1, 0, -1, 0, -1, 0, 1}},
              {4, 4, {0, -1, 0, -1, 0, -1, 0, -1}},
              {6, 4, {0, -1, 0, -1, 0, -1, 0, -1}},
              {8, 2, {-3, -3, -3, -3, -3, -3, -3, -3}},
              {24, 2, {1, 1, 1, 1, 1, 1, 1, 1}}};
    case Formula::kBellard: {
      Terms terms = termsOf(Formula::kHutton, 1);
      for (const PlainSeries& series : termsOf(Formula::kBellard, -1)) terms.push_back(series);
      return terms;
    }
  }
  throw std::invalid_argument("unknown formula");
}

u64 product(u64 a, u64 b, u64 q) { return static_cast<u64>(u128{a} * b % q); }
u64 wordResidue(const Big& x, u64 q) { return static_cast<u64>((x % q + q) % q); }

u64 powerOfTwo(u64 exponent, u64 q) {
  u64 x = 1;
  for (int bit = bitWidth(exponent) - 1; bit >= 0; --bit)
    x = product(x, x << (exponent >> bit & 1), q);
  return x;
}

u64 inverse(u64 x, u64 q) {
  return static_cast<u64>(
      boost::integer::mod_inverse(static_cast<i64>(x % q), static_cast<i64>(q)));
}

// For each power q of p, the numerator that partial fractions leave over it.
std::map<u64, Big> numeratorsOverPowers(const Terms& terms, u64 shift, u64 p) {
  std::map<u64, Big> numerators;
  for (const PlainSeries& series : terms) {
    for (u64 m = p; m <= 2 * shift / series.a; m += p) {
      const int weight = series.weights[m % 8];
      if (weight == 0) continue;
      u64 q = p;
      while (m / q % p == 0) q *= p;
      const u64 power = powerOfTwo((2 * shift + series.b - series.a * m) / 2, q);
      numerators[q] += Big{product(power, inverse(m / q, q), q)} * weight;
    }
  }
  return numerators;
}

// The terms whose denominators have the odd part m, times m, modulo the square of 2^61 - 1.
Big numeratorOver(const Terms& terms, u64 shift, u64 m) {
  const Big modulus = Big{kHashModulus} * kHashModulus;
  Big total = 0;
  for (const PlainSeries& series : terms) {
    for (u64 twos = 1; m * twos <= 2 * shift / series.a; twos *= 2) {
      const int weight = series.weights[m * twos % 8];
      if (weight == 0) continue;
      const u64 exponent = (2 * shift + series.b - series.a * m * twos) / 2;
      // Only the term that is divided by 2^61 - 1 itself needs the square.
      const Big power = m == kHashModulus ? Big{powm(Big{2}, Big{exponent}, modulus)}
                                          : Big{powerOfTwo(exponent, kHashModulus)};
      total += weight * power * inverse(twos, kHashModulus);
    }
  }
  return total;
}

// The terms over m, modulo a prime that is larger.
Big termsOver(const Terms& terms, u64 shift, u64 m, u64 prime) {
  Big total = 0;
  for (const PlainSeries& series : terms) {
    if (m > 2 * shift / series.a) continue;
    total +=
        series.weights[m % 8] * Big{powerOfTwo((2 * shift + series.b - series.a * m) / 2, prime)};
  }
  return total * inverse(m, prime);
}

struct PlainSum {
  Big units = 0;   // of the last place, with the whole part
  Big wholes = 0;  // the terms less the fractions, modulo 2^61 - 1
  u64 fractions = 0;

  // Takes what numeratorOver() and numeratorsOverPowers() give for m.
  void add(u64 m, Big overM, const std::map<u64, Big>& overPowers, int width) {
    for (const auto& [q, numerator] : overPowers) {
      const Big residue = wordResidue(numerator, q);
      units += (residue << width) / q;
      ++fractions;
      if (q == m) {
        overM -= residue;
      } else {
        wholes -= residue * inverse(q, kHashModulus);
      }
    }
    wholes += m == kHashModulus ? overM / m : overM * inverse(m, kHashModulus);
  }
};

Interval intervalOf(const Big& units, int width, u64 error) {
  const Big withLeadingOne = lowBits(units, width) + twoToThe(width);
  return Interval::fromHex(withLeadingOne.str(0, std::ios::hex).substr(1), error).value();
}

}  // namespace

Share primesByDefinition(const SumSpec& spec, Range range) {
  const Terms formula = termsOf(spec.formula, 1);
  const Terms zero = zeroSeriesOf(spec.formula);
  // kTwinFactor / 2^kTwinShift, modulo the square of 2^61 - 1.
  const Big half = (Big{kHashModulus} * kHashModulus + 1) / 2;
  const Big scale = kTwinFactor * Big{powm(half, kTwinShift, 2 * half - 1)};
  PlainSum sum;
  PlainSum ofZero;
  Big drawn = 0;  // as PlainSum::wholes, modulo the drawn prime
  u64 primes = 0;
  for (u64 m = range.low | 1; m < range.high && m <= largestDenominator(spec); m += 2) {
    std::map<u64, Big> ofFormula;
    std::map<u64, Big> scaled;
    if (isPrime(m)) {
      ++primes;
      ofFormula = numeratorsOverPowers(formula, spec.shift(), m);
      scaled = numeratorsOverPowers(zero, spec.shift(), m);
      for (auto& [q, numerator] : scaled)
        numerator *= Big{kTwinFactor} * inverse(1 << kTwinShift, q);
    }
    sum.add(m, numeratorOver(formula, spec.shift(), m), ofFormula, spec.width);
    ofZero.add(m, scale * numeratorOver(zero, spec.shift(), m), scaled, spec.width);
    if (spec.drawnPrime == 0) continue;
    drawn += termsOver(formula, spec.shift(), m, spec.drawnPrime);
    for (const auto& [q, numerator] : ofFormula) {
      drawn -= Big{wordResidue(numerator, q)} * inverse(q, spec.drawnPrime);
    }
  }
  const Big twin = sum.units + ofZero.units;
  const u64 fractions = sum.fractions + ofZero.fractions;
  Share share{intervalOf(sum.units, spec.width, fractions), primes,
              intervalOf(twin, spec.width, fractions)};
  if (spec.hash) {
    share.hash = wordResidue(sum.wholes + (sum.units >> spec.width), kHashModulus);
    share.twinHash = wordResidue(sum.wholes + ofZero.wholes + (twin >> spec.width), kHashModulus);
  }
  if (spec.drawnPrime != 0) {
    share.drawn = {wordResidue(drawn + (sum.units >> spec.width), spec.drawnPrime),
                   spec.drawnPrime};
  }
  return share;
}

}  // namespace bbp::selftest

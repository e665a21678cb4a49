// Primes whose prefix is anywhere in the table. The numerators and L of the nearest row are reduced
// limb by limb, the terms past that row are added one by one, and Fermat's little theorem shortens
// the exponent.
#pragma once

#include "bbp/arith/ladder.h"
#include "bbp/series/prefixes.h"
#include "bbp/series/totals.h"
#include "bbp/series/twin.h"

namespace bbp {

struct LongPrefixPass {
  static constexpr u32 kTotalsOfClass = 2;  // one for each numerator

  u64 shift;
  u32 tableReach;      // below 2^20; the terms past it are left to walks
  u32 extraTwos;       // make up for the scale of the inverse and of the fraction
  Ladder ladder;       // for what that theorem leaves of the exponent
  Ladder radixLadder;  // for 2^kLimbBits

  // 2N / p, up to tableReach. Floats come within 1 of it.
  [[nodiscard]] BBP_INLINE u32 reach(u64 p) const {
    const float rough = static_cast<float>(2 * shift) / static_cast<float>(static_cast<i64>(p));
    const auto u = static_cast<u32>(static_cast<int>(smaller(rough, 0x1p20F)));
    const auto rest = static_cast<i64>(2 * shift - u * p);
    return smaller(tableReach, u + (rest >= static_cast<i64>(p) ? 1 : 0) - (rest < 0 ? 1 : 0));
  }

  // Whether `u` is that, by multiplying.
  [[nodiscard]] BBP_INLINE bool isReach(u64 p, u32 u) const {
    const u64 rest = 2 * shift - u * p;
    return u < tableReach ? rest < p : u == tableReach && static_cast<i64>(rest) >= 0;
  }
};

// T(u) * 2^k modulo each lane's prime. All three are scaled as Moduli::raw does it.
template <class Moduli>
struct PrefixResidues {
  typename Moduli::Value ofFormula;    // loose
  typename Moduli::Value withZero;     // loose
  typename Moduli::Value denominator;  // tight
};

template <std::size_t K>
using PrefixRows = std::array<PrefixRow, K>;

// Limb i of a number in each lane's row. The table has a 0 after each number.
template <class Moduli, std::size_t R, class Read>
BBP_INLINE auto limbsAt(const PrefixRows<R>& rows, LimbSpan PrefixRow::* number, u32 i, Read read) {
  Words<R> limbs;
  BBP_FOR_LANES(k, R)
  limbs[k] = read((rows[k].*number).first + smaller(i, (rows[k].*number).count));
  if constexpr (R == Moduli::kLanes) {
    return Moduli::rawLimbs(limbs);
  } else {
    return Moduli::rawInEach(static_cast<i64>(limbs[0]));
  }
}

// There is a row for each lane, or one for all.
template <class Moduli, std::size_t R>
BBP_INLINE PrefixResidues<Moduli> reduceRows(const Moduli& moduli,
                                             const typename Moduli::Value& radix,
                                             const PrefixView& table, const PrefixRows<R>& rows) {
  u32 longestNumerator = 1;
  u32 longestDenominator = 1;
  BBP_FOR_LANES(k, R) {
    longestNumerator = larger(longestNumerator, rows[k].numerators.count);
    longestDenominator = larger(longestDenominator, rows[k].denominator.count);
  }
  constexpr auto kNumerators = &PrefixRow::numerators;
  constexpr auto kDenominator = &PrefixRow::denominator;
  const auto ofFormula = [&](u32 at) { return NumeratorLimbs(table.numerators[at]).ofFormula; };
  const auto withZero = [&](u32 at) { return NumeratorLimbs(table.numerators[at]).withZero; };
  const auto denominator = [&](u32 at) { return table.denominators[at]; };
  PrefixResidues<Moduli> x{
      moduli.reduce(limbsAt<Moduli>(rows, kNumerators, longestNumerator - 1, ofFormula)),
      moduli.reduce(limbsAt<Moduli>(rows, kNumerators, longestNumerator - 1, withZero)),
      moduli.reduce(limbsAt<Moduli>(rows, kDenominator, longestDenominator - 1, denominator))};
  BBP_UNROLL(2)
  for (u32 i = longestNumerator - 1; i > 0; --i) {
    x.ofFormula =
        moduli.appendLimb(x.ofFormula, radix, limbsAt<Moduli>(rows, kNumerators, i - 1, ofFormula));
    x.withZero =
        moduli.appendLimb(x.withZero, radix, limbsAt<Moduli>(rows, kNumerators, i - 1, withZero));
  }
  BBP_UNROLL(2)
  for (u32 i = longestDenominator - 1; i > 0; --i) {
    x.denominator = moduli.appendLimb(x.denominator, radix,
                                      limbsAt<Moduli>(rows, kDenominator, i - 1, denominator));
  }
  x.denominator = moduli.reduce(x.denominator);
  return x;
}

// How far addTermsPastRows() went.
struct AddedTerms {
  u32 twos;  // by how much k has grown
  u32 gap;   // it left out no term up to this far past a row
};

// Adds the terms from each row's reach up to u.
template <class Moduli, std::size_t K = Moduli::kLanes>
BBP_INLINE AddedTerms addTermsPastRows(const Moduli& moduli, const PrefixView& table,
                                       const PrefixRows<K>& rows, const std::array<u32, K>& u,
                                       PrefixResidues<Moduli>& x) {
  using Value = typename Moduli::Value;
  std::array<u32, K> gaps;
  u32 widestGap = 0;
  BBP_FOR_LANES(k, K) {
    gaps[k] = u[k] - rows[k].reach;
    widestGap = larger(widestGap, gaps[k]);
  }
  if (widestGap == 0) return {0, 0};
  x.ofFormula = moduli.reduce(x.ofFormula);
  x.withZero = moduli.reduce(x.withZero);
  u32 twos = 0;
  u32 i = 0;
  u32 period = 0;
  BBP_UNROLL(1)
  while (period + table.terms[i].offset <= widestGap) {
    const PeriodTerm term = table.terms[i];
    // The numerators and L get v from different sums and tests: the zero series may lack this term,
    // and would then miss a v that is wrong, or left out, in both.
    Words<K> live;
    Words<K> v;
    Words<K> shiftedV;
    BBP_FOR_LANES(k, K) {
      const bool isLive = period + term.offset <= gaps[k];
      const u32 start = rows[k].reach + period;
      live[k] = choice(isLive);
      v[k] = isLive ? start + term.offset : 1;
      shiftedV[k] =
          start + term.offset <= u[k] ? (start << term.twos) + term.shiftedOffset : 1U << term.twos;
    }
    const Value factor = Moduli::raw(shiftedV);
    const Value unit = select(typename Moduli::Bits(live), x.denominator, Value::all(0));
    x.ofFormula = moduli.multiply(x.ofFormula, factor) +
                  moduli.multiply(Moduli::rawInEach(term.inFormula), unit);
    x.withZero = moduli.multiply(x.withZero, factor) +
                 moduli.multiply(Moduli::rawInEach(term.withZero), unit);
    x.denominator = moduli.multiply(x.denominator, Moduli::raw(v));
    twos += term.twos;
    if (++i == table.termCount) {
      i = 0;
      period += kTermPeriod;
    }
  }
  return {twos, period + table.terms[i].offset - 1};
}

// `u` is meant to be each prime's reach.
template <class Moduli, class Sum>
BBP_INLINE void addPrimesUpTo(const LongPrefixPass& pass, const PrefixView& table,
                              const PrimeGroup<Moduli::kLanes>& group,
                              const std::array<u32, Moduli::kLanes>& u, Sum* totals) {
  constexpr std::size_t kLanes = Moduli::kLanes;
  const Words<kLanes> p = group.primes();
  PrefixRows<kLanes> rows;
  BBP_FOR_LANES(k, kLanes) rows[k] = table.rowFor(u[k]);
  Moduli moduli(p);
  moduli.prepareOne();
  const auto radix = moduli.limbRadix(pass.radixLadder);
  // A CPU's many lanes would load their limbs one by one, and mostly have the same.
  bool oneRow = kLanes > 4;
  BBP_FOR_LANES(k, kLanes) oneRow = oneRow && rows[k].reach == rows[0].reach;
  auto prefix = oneRow ? reduceRows(moduli, radix, table, PrefixRows<1>{rows[0]})
                       : reduceRows(moduli, radix, table, rows);
  const AddedTerms added = addTermsPastRows(moduli, table, rows, u, prefix);

  // The zero series lacks some terms, so it cannot tell whether the prefix ends in the right place.
  Words<kLanes> endsRight;
  i64 wrongEnds = 0;
  Words<kLanes> twos;
  BBP_FOR_LANES(k, kLanes) {
    const bool right = pass.isReach(p[k], rows[k].reach + smaller(u[k] - rows[k].reach, added.gap));
    endsRight[k] = choice(right);
    wrongEnds += right ? 0 : 1;
    twos[k] = pass.shift + pass.extraTwos - u[k] / 2 * (p[k] - 1) -
              (rows[k].reach / 2 + added.twos + kTwinShift);
    while (static_cast<i64>(twos[k]) < 0) twos[k] += p[k] - 1;
  }
  // A prime that fails is left out of the second total, which names it in the twin's difference. It
  // adds a half instead, which no fraction over p can cancel.
  using Value = typename Moduli::Value;
  prefix.withZero = select(typename Moduli::Bits(endsRight), prefix.withZero, Value::all(0));
  totals[1].add(0, wrongEnds << (kLimbBits - 1));

  auto factor =
      moduli.multiply(moduli.powerOfTwo(twos, pass.ladder), moduli.invert(prefix.denominator));
  factor = group.whereLive(Moduli::negatedWhere(typename Moduli::Bits(p) << 62, factor));
  addToTotal(moduli, moduli.multiply(prefix.ofFormula, factor), p, group.live, totals[0]);
  addToTotal</*kInSum=*/false>(moduli, moduli.multiply(prefix.withZero, factor), p, group.live,
                               totals[1]);
}

template <class Moduli, class Sum>
BBP_INLINE void addPrimes(const LongPrefixPass& pass, const PrefixView& table,
                          const PrimeGroup<Moduli::kLanes>& group, Sum* totals) {
  const Words<Moduli::kLanes> p = group.primes();
  std::array<u32, Moduli::kLanes> u;
  BBP_FOR_LANES(k, Moduli::kLanes) u[k] = pass.reach(p[k]);
  addPrimesUpTo<Moduli>(pass, table, group, u, totals);
}

}  // namespace bbp

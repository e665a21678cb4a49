// By prime, from the definition: a power q of p takes the terms over q*c where p does not divide c.
// This serves the primes up to the square root of X, and the terms of larger ones past the table.
//
// After q cofactors of a progression the terms repeat, times a constant. So one period and a
// geometric sum do for all of them. A walk is cut into pieces, each of which adds its own fraction.
#pragma once

#include "bbp/arith/ladder.h"
#include "bbp/series/cofactor_walk.h"
#include "bbp/series/totals.h"
#include "bbp/series/twin.h"

namespace bbp {

// One progression, with a total of its own.
struct Walk {
  Progression terms;
  u64 lastOfBody;
  u32 lastInTable;  // the cofactors up to here are left to a LongPrefixPass
  u32 pieces;
};

// Which walk: the same in every lane.
struct WalkKind {
  u32 walk;
  u32 power;
};

struct WalkPass {
  static constexpr u32 kMostWalks = 13;

  std::array<Walk, kMostWalks> walks;
  u32 walkCount;
  u64 shift;
  u32 extraTwos;  // make up for the scale of the fraction
  u32 firstPower;
  u32 powers;
  u32 slices;  // a GPU takes the pieces in this many launches
  int headroom;
  Ladder ratioLadder;  // for the power of two between two terms
  Ladder ladder;       // for that of a term

  [[nodiscard]] u32 kinds() const { return powers * walkCount; }
  [[nodiscard]] BBP_INLINE WalkKind kind(u32 index) const {
    return {index / powers, firstPower + index % powers};
  }
};

// In each lane, one piece of one prime's walk. A piece past the last adds nothing.
template <std::size_t K>
struct WalkGroup {
  Words<K> primes;
  std::array<u32, K> pieces;
};

// The cofactors of one piece. Those before `turn` come laps + 1 times, the others `laps` times.
struct WalkPiece {
  u64 q;
  u64 laps;
  u32 least;
  u32 first;
  u32 turn;
  u32 end;
};

BBP_INLINE WalkPiece walkPiece(const Walk& walk, u32 power, u64 p, u32 piece) {
  u64 q = p;
  u64 largestCofactor = walk.lastOfBody / p;
  for (u32 j = 1; j < power && largestCofactor > 0; ++j) {
    largestCofactor /= p;
    if (largestCofactor > 0) q *= p;
  }
  const u32 step = walk.terms.step;
  const u32 least = low32(q % 12) * walk.terms.first % step;  // 0 if p divides no denominator
  const u64 count = least == 0 ? 0 : (largestCofactor + step - least) / step;
  const u64 laps = count < q ? 0 : count / q;
  const u32 steps = low32(smaller(count, q));  // at most the square root of X
  const u32 start = smaller(steps, (walk.lastInTable + step - larger(least, 1U)) / step);
  const u64 length = divideUp(steps - start, walk.pieces);
  const u32 first = low32(smaller<u64>(steps, start + piece * length));
  const u32 end = low32(smaller<u64>(steps, first + length));
  return {q, laps, least, first, larger(first, smaller(end, low32(count - laps * q))), end};
}

// What `runs` leave modulo q when they come `laps` times, over 2^kTwinShift. Tight.
template <class Moduli, std::size_t K = Moduli::kLanes>
BBP_INLINE typename Moduli::Value walkLaps(const Moduli& moduli, const WalkPass& pass,
                                           WalkKind kind, const Words<K>& q,
                                           const CofactorRuns<K>& runs, const Words<K>& laps) {
  using Value = typename Moduli::Value;
  using Bits = typename Moduli::Bits;
  const Progression& terms = pass.walks[kind.walk].terms;
  const u32 twosOfStep = terms.a * terms.step / 2;
  Words<K> live;
  Words<K> ratioTwos;
  Words<K> lastTwos;
  Words<K> negative;
  bool repeats = false;
  BBP_FOR_LANES(k, K) {
    const bool any = runs.first[k] < runs.end[k];
    const u64 last = q[k] * (runs.least[k] + terms.step * (runs.end[k] - 1 + (laps[k] - 1) * q[k]));
    live[k] = choice(any);
    // 2^p is 2 modulo p. A walk of one term needs no ratio, whose exponent could overflow.
    const bool needsRatio = any && last >= q[k] * terms.step;
    ratioTwos[k] = !needsRatio ? 0 : kind.power == 1 ? twosOfStep : twosOfStep * q[k];
    lastTwos[k] = any ? terms.exponent(pass.shift, last) + pass.extraTwos : 0;
    negative[k] = choice(terms.termIsNegative(last));
    repeats = repeats || (any && laps[k] > 1);
  }
  Value ratio = moduli.reduce(moduli.powerOfTwo(ratioTwos, pass.ratioLadder));
  if (terms.alternates) ratio = -ratio;
  const auto sum = CofactorWalk<Moduli>(moduli, runs, ratio).run(pass.headroom);

  const Value denominator = moduli.multiply(Moduli::rawInEach(1 << kTwinShift), sum.denominator);
  Value x = moduli.multiply(sum.numerator, moduli.invert(denominator));
  x = moduli.multiply(moduli.powerOfTwo(lastTwos, pass.ladder), x);
  if (repeats) x = moduli.multiply(x, geometricSum(moduli, power(moduli, ratio, q), laps));
  return select(Bits(live), Moduli::negatedWhere(Bits(negative), x), Value::all(0));
}

template <class Moduli, class Sum>
BBP_INLINE void addWalks(const WalkPass& pass, WalkKind kind,
                         const WalkGroup<Moduli::kLanes>& group, Sum& sum) {
  constexpr std::size_t kLanes = Moduli::kLanes;
  std::array<WalkPiece, kLanes> pieces;
  Words<kLanes> q;
  u32 live = 0;
  BBP_FOR_LANES(k, kLanes) {
    pieces[k] = walkPiece(pass.walks[kind.walk], kind.power, group.primes[k], group.pieces[k]);
    q[k] = pieces[k].q;
    live += pieces[k].first < pieces[k].end ? 1U : 0U;
  }
  Moduli moduli(q);
  moduli.prepareOne();
  auto total = Moduli::Value::all(0);
  BBP_UNROLL(1)
  for (u32 extraLaps = 0; extraLaps < 2; ++extraLaps) {
    CofactorRuns<kLanes> runs;
    runs.step = pass.walks[kind.walk].terms.step;
    Words<kLanes> laps;
    bool any = false;
    BBP_FOR_LANES(k, kLanes) {
      runs.p[k] = group.primes[k];
      runs.least[k] = pieces[k].least;
      runs.first[k] = extraLaps == 1 ? pieces[k].first : pieces[k].turn;
      runs.end[k] = extraLaps == 1 ? pieces[k].turn : pieces[k].end;
      laps[k] = pieces[k].laps + extraLaps;
      any = any || runs.first[k] < runs.end[k];
    }
    if (any) total = total + walkLaps(moduli, pass, kind, q, runs, laps);
  }
  addToTotal(moduli, moduli.reduce(total), q, live, sum);
}

}  // namespace bbp

// How a kernel adds to a total. A `Sum` is a HostSum or a WarpSum.
#pragma once

#include "bbp/arith/drawn_modulus.h"
#include "bbp/arith/lanes.h"
#include "bbp/arith/mersenne.h"

namespace bbp {

// Adds x / q of each lane, of which `live` are not 0. A hash needs the same fractions modulo its
// primes. A total that enters only the twin has no use for the drawn one.
template <bool kInSum = true, class Moduli, class Sum>
BBP_INLINE void addToTotal(const Moduli& moduli, const typename Moduli::Value& x,
                           const Words<Moduli::kLanes>& q, u32 live, Sum& total) {
  const auto added = moduli.addFractions(x, total);
  total.countFractions(live);
  if (!total.hashes()) return;
  Words<Moduli::kLanes> numerators = Moduli::wordsOf(added);
  if (const DrawnModulus& drawn = total.drawnModulus(); kInSum && drawn.m != 0) {
    BBP_FOR_LANES(k, Moduli::kLanes) {
      total.addDrawn({smaller(numerators[k], numerators[k] + drawn.m), q[k]});
    }
  }
  BBP_FOR_LANES(k, Moduli::kLanes) numerators[k] += 2 * kHashModulus;  // which no q reaches
  total.addResidues(numerators, q);
}

}  // namespace bbp

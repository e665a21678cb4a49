// How 2^e is computed for a batch of moduli: start from 2^(e >> steps), then square `steps` times,
// doubling at each set bit. The host chooses once, so that the hot loops test nothing.
#pragma once

#include <optional>

#include "bbp/arith/portable.h"
#include "bbp/series/job.h"

namespace bbp {

struct Ladder {
  int steps = 0;
  bool negative = false;  // Montgomery: exponents are negative, in two's complement
  bool lazy = false;      // Montgomery: every modulus is below kLazyMontgomeryLimit
  double offset = 0;      // doubles: if not 0, squares take five operations and stay near offset*m
};

// For exponents from 0 to `largestExponent`. `moduli` is not empty and starts above 0.
Ladder fp64Ladder(Range moduli, u64 largestExponent);
Ladder montgomeryLadder(Range moduli, u64 largestExponent);

// For exponents from -farthest to -nearest, which need no division to start. Nothing if they are
// too far apart to share a number of steps.
std::optional<Ladder> negativeMontgomeryLadder(Range moduli, u64 nearest, u64 farthest);

}  // namespace bbp

// How 2^e is computed for a batch of moduli: start from 2^(e >> steps), square `steps` times, and
// after each `window` squares shift left by that many bits of e. With room above the modulus, the
// next squares absorb a shift. The host chooses once, so that the hot loops test nothing.
#pragma once

#include <optional>

#include "bbp/arith/portable.h"
#include "bbp/arith/range.h"

namespace bbp {

inline constexpr int kWidestWindow = 4;

// Shared steps are taken this many at a time: a GPU copies registers at each turn of a loop.
inline constexpr int kSharedStride = 4;

// In doubles, or one of Montgomery's squares: a GPU's from squares.h, or a CPU's with 128 bits.
enum class Square : u8 { kDoubles, kHalves, kFolded, kSigned, kWide };

// How a ladder keeps its residues in range.
enum class Reduction : u8 {
  kLazy,   // the squares alone do it
  kEager,  // doubles reduce after each shift; Montgomery's method may take m off at each step
};

// How a ladder in doubles rounds a quotient.
enum class Rounding : u8 {
  kByAddition,     // of a large constant, for quotients below 2^51
  kByInstruction,  // for any
};

struct Ladder {
  int steps = 0;
  int window = 1;
  bool negative = false;  // a square that divides by 2^64 starts from a plain power of two
  Reduction reduction = Reduction::kLazy;
  Square square = Square::kDoubles;

  // With a window of 1 or 2: so many of the first steps take their bits from here, being the same
  // for all exponents. They are a multiple of kSharedStride.
  int sharedSteps = 0;
  u64 sharedBits = 0;
};

// For exponents from 0 to `largestExponent`. `moduli` is not empty, starts above 0, and lies within
// the square's limits.
Ladder fp64Ladder(Range moduli, u64 largestExponent, Rounding rounding);
Ladder montgomeryLadder(Square square, Range moduli, u64 largestExponent);

// For exponents from `least` to `greatest`, without a division to start. Nothing if the square
// cannot start them all so.
std::optional<Ladder> onePowerLadder(Square square, Range moduli, i64 least, i64 greatest);

// rungs.square(x) is x^2, and rungs.squareAndShift(x, at, mask) is x^2 * 2^((e >> at) & mask).
template <int kWindow, class Rungs, class Residues>
BBP_INLINE Residues climb(const Rungs& rungs, Residues x, int steps) {
  if (const int odd = steps % kWindow; odd > 0) {
    BBP_UNROLL(1)
    for (int i = 1; i < odd; ++i) x = rungs.square(x);
    steps -= odd;
    x = rungs.squareAndShift(x, steps, (1U << odd) - 1);
  }
  BBP_UNROLL(1)
  for (int at = steps - kWindow; at >= 0; at -= kWindow) {
    BBP_UNROLL(4)
    for (int i = 1; i < kWindow; ++i) x = rungs.square(x);
    x = rungs.squareAndShift(x, at, (1U << kWindow) - 1);
  }
  return x;
}

// The same after the shared steps, for which rungs.shifted(x, bits) is x * 2^bits.
template <int kWindow, class Rungs, class Residues>
BBP_INLINE Residues climbSharing(const Rungs& rungs, Residues x, const Ladder& ladder) {
  const int own = ladder.steps - ladder.sharedSteps;
  BBP_UNROLL(1)
  for (int at = ladder.steps - kSharedStride; at >= own; at -= kSharedStride) {
    const u32 bits = low32(ladder.sharedBits >> at);
    BBP_UNROLL(4)
    for (int i = kSharedStride - 1; i >= 0; --i) {
      x = rungs.square(x);
      if (i % kWindow == 0) x = rungs.shifted(x, bits >> i & ((1U << kWindow) - 1));
    }
  }
  return climb<kWindow>(rungs, x, own);
}

// As climb(), with any window, in the least code.
template <class Rungs, class Residues>
BBP_INLINE Residues climbCompactly(const Rungs& rungs, Residues x, int steps, int window) {
  BBP_UNROLL(1)
  while (steps > 0) {
    const int squares = smaller(steps, window);
    BBP_UNROLL(1)
    for (int i = 1; i < squares; ++i) x = rungs.square(x);
    steps -= squares;
    x = rungs.squareAndShift(x, steps, (1U << squares) - 1);
  }
  return x;
}

// With the ladder's window, which is more than 1.
template <class Rungs, class Residues>
BBP_INLINE Residues climbInWindows(const Rungs& rungs, const Residues& x, const Ladder& ladder) {
  static_assert(kWidestWindow == 4);
  if (ladder.window == 4) return climb<4>(rungs, x, ladder.steps);
  if (ladder.window == 3) return climb<3>(rungs, x, ladder.steps);
  return climb<2>(rungs, x, ladder.steps);
}

}  // namespace bbp

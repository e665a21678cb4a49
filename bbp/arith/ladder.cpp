// The bounds that make a window safe, as predicates. Each follows the largest possible residue
// through one window; all grow with the modulus, so the largest of a batch decides.
#include "bbp/arith/ladder.h"

#include <cmath>
#include <utility>

#include "bbp/arith/limits.h"
#include "bbp/arith/squares.h"

namespace bbp {
namespace {

int stepsToReach(u64 exponent, int largestStart) {
  int steps = 0;
  while (exponent >> steps > static_cast<u64>(largestStart)) ++steps;
  return steps;
}

double largestShift(int window) { return std::exp2((1 << window) - 1); }

// A square in doubles takes h = fl(xy) and a whole q next to h * fl(1/m), and gives exactly
// xy - q*m. Each rounding, of relative size 2^-53, moves that from within m/2 by 2^-53 * |xy|.
// Rounding by addition makes two, and by instruction three. A quick reciprocal adds a little.
double afterFp64Product(double m, double product, int roundings) {
  return m / 2 + (roundings + 0.03) * 0x1p-53 * product;
}

// The first residue is below 0.8 m, and so must each be that is about to be shifted. The last must
// be below 2^49, to be multiplied by a factor of up to 2m.
bool lazyFp64WindowIsSafe(double m, int window, Rounding rounding) {
  const auto reduced = [m](double product) { return afterFp64Product(m, product, 3); };
  const double beforeShift = 0.8 * m;
  const double shifted = beforeShift * beforeShift * largestShift(window);
  if (rounding == Rounding::kByAddition && shifted > 0.999 * 0x1p51 * m) return false;
  double x = reduced(shifted);
  if (x > 0x1p49) return false;
  for (int i = 1; i < window; ++i) x = reduced(x * x);
  return x <= beforeShift;
}

// Each window starts below 0.51 m. h - q*m must stay below 2^53 to be exact.
bool eagerFp64WindowIsSafe(double m, int window, Rounding rounding) {
  const bool byAddition = rounding == Rounding::kByAddition;
  double x = 0.51 * m;
  for (int i = 0; i < window; ++i) {
    const double product = x * x;
    x = afterFp64Product(m, product, byAddition ? 2 : 3);
    if ((byAddition && product > 0.999 * 0x1p51 * m) || x + 0x1p-53 * product > 0x1p53)
      return false;
  }
  return true;
}

// The square of montgomery.h, on words that are not negative.
struct WideBounds {
  static double largestInput(double /*m*/) { return 0x1p62; }
  static double largestResult(double m, double x) { return x * x * 0x1p-64 + m; }
};

struct MontgomeryStart {
  Ladder ladder;
  int bits;  // the first residue may be as large as 2^bits
};

// The widest window in which some bound on the input holds again after each count of squares and
// its shift, and the largest such bound, to within a sixteenth.
template <class Bounds>
std::optional<std::pair<int, double>> lazyWindow(double m, int widest) {
  const auto holds = [m](double bound, int window) {
    double x = bound;
    for (int squares = 1; squares <= window; ++squares) {
      x = Bounds::largestResult(m, x) * (1 + 1e-12);
      if (x * largestShift(squares) > bound) return false;
    }
    return true;
  };
  for (int window = widest; window > 0; --window) {
    const double least = m / 2 * largestShift(window);
    for (double bound = Bounds::largestInput(m); bound > least; bound *= 15.0 / 16) {
      if (holds(bound, window)) return std::pair(window, bound);
    }
  }
  return std::nullopt;
}

// The bounds of a square that divides by 2^32 shrink with the modulus, at most in proportion.
MontgomeryStart montgomeryStart(Square square, Range moduli) {
  const auto m = static_cast<double>(moduli.high - 1) * (1 + 0x1p-52);
  const auto lazy = [&](std::pair<int, double> found, double scale) {
    return MontgomeryStart{{.window = found.first, .square = square},
                           std::ilogb(found.second * scale)};
  };
  if (square == Square::kHalves) {
    return lazy(lazyWindow<HalvesSquare>(m, 3).value(), static_cast<double>(moduli.low) / m);
  }
  if (square == Square::kFolded) {
    return {lazy(lazyWindow<FoldedSquare>(m, 2).value(), 1).ladder, bitWidth(moduli.low) + 29};
  }
  const bool isWide = square == Square::kWide;
  const auto found =
      isWide ? lazyWindow<WideBounds>(m, kWidestWindow) : lazyWindow<SignedSquare<false>>(m, 3);
  if (found && (!isWide || moduli.high <= kLazyMontgomeryLimit)) return lazy(*found, 1);
  // At most 2m, or with signs m.
  return {{.reduction = Reduction::kEager, .square = square},
          bitWidth(moduli.low) - (isWide ? 0 : 1)};
}

}  // namespace

Ladder fp64Ladder(Range moduli, u64 largestExponent, Rounding rounding) {
  const auto largest = static_cast<double>(moduli.high - 1);
  for (int window = kWidestWindow; window > 1; --window) {
    if (!lazyFp64WindowIsSafe(largest, window, rounding)) continue;
    // The quotient of the first residue is at most 2^50.
    return {stepsToReach(largestExponent, 49 + bitWidth(moduli.low)), window};
  }
  Ladder ladder{stepsToReach(largestExponent, 44 + bitWidth(moduli.low)), kWidestWindow, false,
                Reduction::kEager};
  while (ladder.window > 1 && !eagerFp64WindowIsSafe(largest, ladder.window, rounding))
    --ladder.window;
  return ladder;
}

Ladder montgomeryLadder(Square square, Range moduli, u64 largestExponent) {
  if (square == Square::kHalves || square == Square::kFolded) {
    return onePowerLadder(square, moduli, 0, static_cast<i64>(largestExponent)).value();
  }
  // The first residue is R mod m, shifted left. Doubling it is always safe.
  auto [ladder, bits] = montgomeryStart(square, moduli);
  ladder.steps = stepsToReach(largestExponent, larger(1, bits - bitWidth(moduli.high - 1)));
  return ladder;
}

// A square that divides by 2^r takes 2^(g + r) to 2^(2g + r). So the ladder climbs to g = e + 64 -
// r, and starts from the whole number 2^((g >> steps) + r).
std::optional<Ladder> onePowerLadder(Square square, Range moduli, i64 least, i64 greatest) {
  auto [ladder, bits] = montgomeryStart(square, moduli);
  const int radixBits = square == Square::kHalves || square == Square::kFolded ? 32 : 64;
  least += 64 - radixBits;
  greatest += 64 - radixBits;
  ladder.negative = radixBits == 64;
  while ((least >> ladder.steps) + radixBits < 0 || (greatest >> ladder.steps) + radixBits > bits) {
    if (++ladder.steps == 63) return std::nullopt;
  }
  if (ladder.window <= 2) {
    const int alike = larger(0, ladder.steps - bitWidth(static_cast<u64>(least ^ greatest)));
    ladder.sharedSteps = alike / kSharedStride * kSharedStride;
    ladder.sharedBits = static_cast<u64>(least);
  }
  return ladder;
}

}  // namespace bbp

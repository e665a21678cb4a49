// The passes of a batch: their arithmetic, their constants and the weights of their totals.
#include <algorithm>
#include <optional>

#include "bbp/arith/roots.h"
#include "bbp/plan/planner.h"

namespace bbp {
namespace {

// A piece of a walk spends about 1000 steps' worth on starting and finishing. Long pieces hide
// that; short ones fill the device, and end soon after a stop.
constexpr u64 kShortestPiece = 2048;
constexpr u64 kLongestPiece = 32768;

// Euler's criterion takes `count` times (p - 1) / 2 off an exponent.
struct HalfTurns {
  u32 count;
  Ladder ladder;
};

// Doubles want the least exponent that is not negative.
u32 halfTurnsForDoubles(u64 exponent, Range primes) {
  return low32(exponent / ((primes.high - 1) / 2));
}

// The quickest of the counts that bring the exponents near 0, and of no turns at all, which leaves
// one exponent for all primes.
HalfTurns halfTurnsForMontgomery(Square square, u64 exponent, Range primes) {
  const u64 leastHalf = primes.low / 2;
  const u64 greatestHalf = (primes.high - 1) / 2;
  // A shared step saves about a sixteenth.
  const auto cost = [](const Ladder& ladder) { return 16 * ladder.steps - ladder.sharedSteps; };
  std::optional<HalfTurns> best;
  const auto consider = [&](u32 count) {
    const auto ladder =
        onePowerLadder(square, primes, static_cast<i64>(exponent - count * greatestHalf),
                       static_cast<i64>(exponent - count * leastHalf));
    if (ladder && (!best || cost(*ladder) < cost(best->ladder))) best = {count, *ladder};
  };
  consider(0);
  const u32 firstNegative = low32(exponent / leastHalf + 1);
  consider(firstNegative - 1);
  for (u32 count = firstNegative; count == firstNegative || !best; ++count) consider(count);
  return *best;
}

// A progression that the zero series lacks has the same weight in both sums, so it is walked twice.
void addWalks(const Progression& terms, WalkPass& pass, std::vector<Weights>& weights) {
  const Weights both = weightsOf(terms.inFormula, terms.inZero);
  if (terms.inZero != 0) {
    weights.push_back(both);
  } else {
    weights.insert(weights.end(), {{both.sum, 0}, {0, both.twin}});
  }
  while (pass.walkCount < weights.size()) {
    pass.walks.at(pass.walkCount++) = {terms, terms.lastOfBody(pass.shift), 0, 1};
  }
}

}  // namespace

Share shareOfTotals(std::span<const Weights> weights, std::span<const Share> totals) {
  if (weights.empty()) return totals.front();
  Share share = weighted(totals.front(), weights.front());
  for (std::size_t i = 1; i < weights.size(); ++i) share += weighted(totals[i], weights[i]);
  return share;
}

Pass Planner::bodyPass(const SeriesList& series, std::span<const TwinTerms> twinTerms,
                       Range range) const {
  const u64 count = range.high / 2 - range.low / 2;
  // Modulo a drawn prime a lane is dearer to start, and each series has lanes of its own.
  const u64 length = std::clamp(count / traits_.walkLanes * (spec_.drawnPrime != 0 ? 4 : 1),
                                4 * kShortestPiece, kLongestPiece);
  BodyPass pass{};
  pass.series = series;
  for (const TwinTerms& terms : twinTerms) pass.twinTerms.at(pass.twinTermCount++) = terms;
  pass.shift = spec_.shift();
  pass.first = range.low | 1;
  pass.lanes = kBodyClasses * low32(count / (kBodyClasses * length) + 1);
  pass.rounds = count / pass.lanes;
  pass.lanesAtEnd = low32(count % pass.lanes);
  for (u64 i = 0; i < std::min<u64>(count, kBodyClasses); ++i) {
    const u64 m = pass.first + 2 * i;
    if (pass.numerator(m) == pass.twinNumerator(m)) {
      pass.repeatedClasses[pass.repeatedCount++] = static_cast<u8>(i);
    }
  }
  // A hash takes the residue of a total away, and that of the body is to be added.
  return {Square::kWide, pass, {{-1, 0}, {0, -1}}};
}

Square Planner::squareFor(Range moduli, bool onePower) const {
  const Arithmetic inUse = arithmeticInUse(spec_.arithmetic, traits_.automatic);
  return arithmeticFor(traits_.kind, inUse, moduli, onePower).square;
}

ArithmeticScale Planner::scale(Square square) const {
  return square == Square::kDoubles ? ArithmeticScale::fp64()
                                    : ArithmeticScale::montgomery(widthOfTotals(spec_));
}

Ladder Planner::ladderFor(Square square, Range moduli, u64 largestExponent) const {
  if (square != Square::kDoubles) return montgomeryLadder(square, moduli, largestExponent);
  return fp64Ladder(
      moduli, largestExponent,
      traits_.kind == DeviceKind::kGpu ? Rounding::kByInstruction : Rounding::kByAddition);
}

Pass Planner::termPass(const SeriesList& series, Range range) const {
  TermPass pass{};
  pass.series = series;
  const Square square = squareFor(range);
  pass.shift = spec_.shift() + static_cast<u64>(scale(square).fractionShift);
  pass.first = range.low | 1;
  pass.count = range.high / 2 - range.low / 2;
  const Series& smallest = pass.series[pass.series.size - 1];
  pass.ladder = ladderFor(square, range, smallest.exponent(pass.shift, range.low));
  pass.halfLadder = ladderFor(square, range, range.high / 2);
  return {square, pass};
}

Pass Planner::walkPass(Range primes, u32 firstPower, u32 powers) const {
  const u64 largestModulus = powerUpTo(primes.high - 1, firstPower + powers - 1, largest_);
  const Range moduli{primes.low, largestModulus + 1};
  const Square square = squareFor(moduli);
  WalkPass pass{};
  pass.shift = spec_.shift();
  std::vector<Weights> weights;
  for (const Progression& terms : twinOf(spec_.formula).progressions)
    addWalks(terms, pass, weights);
  pass.extraTwos = static_cast<u32>(scale(square).fractionShift);
  pass.firstPower = firstPower;
  pass.powers = powers;
  pass.headroom = scale(square).headroom(largestModulus);
  constexpr u32 kMostTwosOfStep = 12;  // a * step / 2, and b / 2 too
  pass.ratioLadder = ladderFor(square, moduli, firstPower == 1 ? kMostTwosOfStep : pass.shift);
  pass.ladder = ladderFor(square, moduli, pass.shift + kMostTwosOfStep + pass.extraTwos);

  std::array<u64, WalkPass::kMostWalks> longest{};
  u64 stepsOfPrime = 0;
  for (u32 i = 0; i < pass.walkCount; ++i) {
    Walk& walk = pass.walks[i];
    walk.lastInTable = primes.low > lastWithoutTable_ ? traits_.tableReach / walk.terms.a : 0;
    for (u32 power = firstPower; power < firstPower + powers; ++power) {
      const u64 cofactors = walk.lastOfBody / powerUpTo(primes.low, power, largest_);
      const u64 steps =
          std::min({powerUpTo(primes.high - 1, power, largest_), root_,
                    (cofactors - std::min<u64>(cofactors, walk.lastInTable)) / walk.terms.step});
      longest[i] = std::max(longest[i], steps + 1);
    }
    stepsOfPrime += longest[i];
  }
  const u64 primeCount = primes.size() * 3 / 2 / static_cast<u64>(bitWidth(primes.high)) + 1;
  const u64 length =
      std::clamp(stepsOfPrime * primeCount / traits_.walkLanes, kShortestPiece, kLongestPiece);
  for (u32 i = 0; i < pass.walkCount; ++i)
    pass.walks[i].pieces = low32(divideUp(longest[i], length));
  // Blocks start anew after each multiple of p, which costs about as much as their fewest terms one
  // by one. So the batches of small primes can far outlast the others, and a stop must not wait.
  const u64 stepsOfSlowStep = std::max<u64>(1, primes.low / (u64{kFewestBlocks} * kBlockTerms));
  const u64 slowSteps = divideUp(stepsOfPrime * primeCount, stepsOfSlowStep);
  // With the pieces of the other powers, a slice is about as much as a GPU runs at once.
  pass.slices = low32(divideUp(slowSteps, divideUp<u64>(traits_.walkLanes, 16) * kLongestPiece));
  return {square, pass, weights, largestModulus < kNarrowMontgomeryLimit};
}

Pass Planner::shortPrefixPass(const ShortPrefix& prefix, Range primes) const {
  const Square square = squareFor(primes, /*onePower=*/true);
  const ArithmeticScale by = scale(square);
  ShortPrefixPass pass{};
  pass.exponent =
      spec_.shift() + static_cast<u64>(by.radixBits + by.fractionShift - prefix.shift - kTwinShift);
  if (square == Square::kDoubles) {
    pass.halfTurns = halfTurnsForDoubles(pass.exponent, primes);
    pass.ladder = ladderFor(square, primes, pass.exponent - pass.halfTurns * (primes.low / 2));
  } else {
    const HalfTurns turns = halfTurnsForMontgomery(square, pass.exponent, primes);
    pass.halfTurns = turns.count;
    pass.ladder = turns.ladder;
  }
  constexpr u32 kChi4Negative = 0x11111111;   // p % 8 is 3 or 7
  constexpr u32 kTwoIsNoSquare = 0x14141414;  // 3 or 5
  pass.negatives = kChi4Negative ^ (pass.halfTurns % 2 == 1 ? kTwoIsNoSquare : 0);
  pass.denominator = prefix.denominator;
  pass.baseResidue = low32(primes.low % prefix.denominator);
  pass.minusInversesAt = prefix.minusInversesAt;
  pass.denominatorInverse = inverseMod2To64(prefix.denominator);
  pass.denominatorFraction = ~0U / prefix.denominator;
  const i64 ofZeroIfThree = twinOf(spec_.formula).zeroHasChi4 ? prefix.ofZero : -prefix.ofZero;
  return {square,
          pass,
          {weightsOf(prefix.ofFormula, prefix.ofZero), weightsOf(prefix.ofFormula, ofZeroIfThree)}};
}

Pass Planner::longPrefixPass(Range primes) const {
  const Square square = squareFor(primes);
  const ArithmeticScale by = scale(square);
  const auto extraTwos = static_cast<u32>(2 * by.radixBits + by.fractionShift);
  const u64 reach = 2 * spec_.shift() / primes.low;
  const u64 exponent =
      reach > traits_.tableReach ? spec_.shift() + primes.high : primes.high + reach / 2;
  const LongPrefixPass pass{spec_.shift(), traits_.tableReach, extraTwos,
                            ladderFor(square, primes, exponent + extraTwos),
                            ladderFor(square, primes, kLimbBits)};
  // The zero series is the second numerator less the first.
  std::vector<Weights> weights;
  for (const i64 sign : {1, twinOf(spec_.formula).zeroHasChi4 ? 1 : -1}) {
    weights.insert(weights.end(), {weightsOf(1, -sign), weightsOf(0, sign)});
  }
  return {square, pass, weights, primes.high <= kNarrowMontgomeryLimit};
}

}  // namespace bbp

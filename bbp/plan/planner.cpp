// Where batches end, and which passes they get.
#include "bbp/plan/planner.h"

#include <algorithm>
#include <cmath>

#include "bbp/arith/roots.h"

namespace bbp {
namespace {

// A prime with more terms than this many tables gains little from one. It is walked while the table
// is still being built.
constexpr u64 kReachesOfTable = 6;

// Below this, a batch is too small for its moduli to need to be alike.
constexpr u64 kSmallestOctaveEnd = 256;

void endBy(Range& range, u64 end) {
  if (end > range.low) range.high = std::min(range.high, end);
}

}  // namespace

Planner::Planner(const SumSpec& spec, const DeviceTraits& traits)
    : spec_(spec),
      traits_(traits),
      largest_(largestDenominator(spec)),
      root_(floorSqrt(largest_)),
      lastWithoutTable_(
          std::max(root_, 2 * spec.shift() / (kReachesOfTable * (traits.tableReach + 1)))),
      lastWalked_(std::max(root_, 2 * spec.shift() / (traits.tableReach + 1))) {}

Range Planner::body(Range range) const {
  return intersection(range, {spec_.method == Method::kPrime ? 3U : 1U, largest_ + 1});
}

u32 Planner::tableReachFrom(u64 low) const {
  u32 reach = kDenseReach;
  while (reach < traits_.tableReach && reach < 2 * spec_.shift() / std::max<u64>(low, 1))
    reach *= 2;
  return std::min(reach, traits_.tableReach);
}

Batch Planner::firstBatch(Range range) const {
  endBy(range, range.low + kWidestBatch);
  for (const ArithmeticRow& row : kArithmeticTable) {
    for (const u64 end : {row.moduli.high, row.endForOnePower}) endBy(range, end);
  }
  if (spec_.method == Method::kTerm) return termBatch(range);
  if (spec_.hash) {
    // The prime 2^61 - 1 has no inverse modulo itself, and is left to tailShare().
    if (range.low == kHashModulus) return {{kHashModulus, kHashModulus + 1}, {}};
    endBy(range, kHashModulus);
  }
  constexpr u64 kFactor = kTwinFactor;
  endBy(range, range.low == kFactor ? kFactor + 1 : kFactor);
  Batch batch = range.low <= lastWalked_ ? walkBatch(range) : prefixBatch(range);
  if (range.low == kFactor) {  // the twin has this share from tailShare()
    for (Pass& pass : batch.passes) {
      for (Weights& weights : pass.weights) weights.twin = 0;
    }
  }
  if (spec_.hash) addBodyPasses(batch);
  return batch;
}

// One for each stretch in which neither formula loses a term.
void Planner::addBodyPasses(Batch& batch) const {
  for (u64 low = batch.range.low | 1; low < batch.range.high;) {
    Range range{low, batch.range.high};
    const SeriesList series = seriesAt(range);
    std::vector<TwinTerms> twinTerms;
    for (const Progression& terms : twinInBinarySteps(spec_.formula)) {
      const TwinTerms over = TwinTerms::over(terms, spec_.shift(), low);
      if (over.count == 0) continue;
      twinTerms.push_back(over);
      endBy(range, (terms.lastOfBody(spec_.shift()) >> (over.count - 1)) + 1);
    }
    batch.passes.push_back(bodyPass(series, twinTerms, range));
    low = range.high | 1;
  }
}

// Those whose body holds the start of `range`, which is cut back to where one of them ends.
SeriesList Planner::seriesAt(Range& range) const {
  SeriesList list{};
  for (const Series& series : seriesOf(spec_.formula)) {
    const u64 last = series.lastOfBody(spec_.shift());
    if (range.low > last) break;
    list.series[list.size++] = series;
    endBy(range, last + 1);
  }
  return list;
}

Batch Planner::termBatch(Range range) const {
  endBy(range, std::max(4 * range.low, kSmallestOctaveEnd));
  const SeriesList series = seriesAt(range);
  return {range, {termPass(series, range)}};
}

Batch Planner::walkBatch(Range range) const {
  endBy(range, std::max(2 * range.low, kSmallestOctaveEnd));
  endBy(range, root_ + 1);
  endBy(range, lastWithoutTable_ + 1);
  endBy(range, lastWalked_ + 1);
  Batch batch{range, {walkPass(range, 1, 1)}};
  if (range.low > lastWithoutTable_) {
    batch.passes.push_back(longPrefixPass(range));
    batch.tableReach = traits_.tableReach;
  }
  u32 higherPowers = 0;
  while (powerUpTo(range.low, higherPowers + 2, largest_ + 1) <= largest_) ++higherPowers;
  if (higherPowers > 0) batch.passes.push_back(walkPass(range, 2, higherPowers));
  return batch;
}

Batch Planner::prefixBatch(Range range) const {
  const u64 twiceShift = 2 * spec_.shift();
  const u64 reach = twiceShift / range.low;
  const std::vector<ShortPrefix>& prefixes = shortPrefixes(spec_.formula);
  const auto prefix = std::ranges::upper_bound(prefixes, reach, {}, &ShortPrefix::endReach);
  const bool isShort = prefix != prefixes.end();
  endBy(range, 2 * range.low);
  endBy(range, twiceShift / (isShort ? prefix->firstReach : prefixes.back().endReach) + 1);
  // At the first few positions, the exponent of a short prefix would be negative.
  if (isShort && static_cast<i64>(spec_.shift()) >= prefix->shift + kTwinShift) {
    return {range, {shortPrefixPass(*prefix, range)}, kDenseReach};
  }
  endBy(range, kNarrowMontgomeryLimit);
  return {range, {longPrefixPass(range)}, tableReachFrom(range.low)};
}

u32 tableReachFor(const SumSpec& spec, double slowness, u32 limit) {
  const double reach = std::sqrt(static_cast<double>(spec.shift()) * slowness) / 12;
  return static_cast<u32>(std::clamp<double>(reach, kDenseReach, limit)) / kTermPeriod *
         kTermPeriod;
}

}  // namespace bbp

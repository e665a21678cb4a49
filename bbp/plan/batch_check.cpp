#include "bbp/plan/batch_check.h"

#include <algorithm>
#include <stdexcept>

#include "bbp/arith/roots.h"

namespace bbp {
namespace {

void requireOfPlan(bool holds) {
  if (!holds) throw std::runtime_error("the host planned a batch wrongly");
}

bool isQuotient(u64 quotient, u64 dividend, u64 divisor) {
  return u128{quotient} * divisor <= dividend && dividend < (u128{quotient} + 1) * divisor;
}

bool hasItsPrefix(const SumSpec& spec, Range primes, const Pass& pass) {
  return std::ranges::any_of(shortPrefixes(spec.formula), [&](const ShortPrefix& prefix) {
    return u128{primes.high - 1} * prefix.firstReach <= u128{2} * spec.shift() &&
           u128{primes.low} * prefix.endReach > u128{2} * spec.shift() &&
           pass.weights.front().sum == weightsOf(prefix.ofFormula, 0).sum &&
           std::get<ShortPrefixPass>(pass.work).denominator == prefix.denominator;
  });
}

// `tableReach` is 0 if no table takes any terms.
void checkWalks(const SumSpec& spec, const WalkPass& pass, u32 tableReach) {
  for (const Walk& walk : std::span(pass.walks).first(pass.walkCount)) {
    requireOfPlan(isQuotient(walk.lastOfBody, 2 * spec.shift(), walk.terms.a) &&
                  isQuotient(walk.lastInTable, tableReach, walk.terms.a));
  }
}

void checkBody(const Batch& batch) {
  u64 next = batch.range.low | 1;
  for (const Pass& pass : batch.passes) {
    if (const auto* body = std::get_if<BodyPass>(&pass.work)) {
      requireOfPlan(body->first == next);
      next += 2 * (body->rounds * body->lanes + body->lanesAtEnd);
    }
  }
  requireOfPlan(next == (batch.range.high | 1));
}

}  // namespace

void checkBatch(const SumSpec& spec, const Batch& batch) {
  if (!batch.needsPrimes()) return;
  const Range range = batch.range;
  u32 tableReach = 0;
  for (const Pass& pass : batch.passes) {
    if (pass.holds<ShortPrefixPass>()) requireOfPlan(hasItsPrefix(spec, range, pass));
    if (pass.holds<LongPrefixPass>()) tableReach = std::get<LongPrefixPass>(pass.work).tableReach;
  }
  u32 nextPower = batch.walks() ? 1 : 2;
  for (const Pass& pass : batch.passes) {
    if (const auto* walks = std::get_if<WalkPass>(&pass.work)) {
      requireOfPlan(walks->firstPower == nextPower);
      nextPower += walks->powers;
      checkWalks(spec, *walks, tableReach);
    }
  }
  const u64 largest = largestDenominator(spec);
  requireOfPlan(powerUpTo(range.low, nextPower, largest + 1) > largest);
  if (tableReach > 0 && !batch.walks()) {
    requireOfPlan(u128{range.low} * (tableReach + 1) > u128{2} * spec.shift());
  }
  if (spec.hash) checkBody(batch);
}

}  // namespace bbp

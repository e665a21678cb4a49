#include "app/verify/locate.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bbp/arith/mersenne.h"

namespace bbp::app {
namespace {

// Bisection ends here: one run for this many digits takes less than the halvings that it saves.
constexpr std::uint64_t kWindowDigits = 128;
constexpr double kRunsForWindow = 3;

constexpr std::uint64_t kShownBefore = 16;
constexpr std::size_t kShownDigits = 48;

}  // namespace

Locator::Locator(formats::DigitSequence& sequence, const HashedDigits& hashed,
                 std::uint64_t hashBefore, Runner& runner)
    : sequence_(&sequence),
      first_(hashed.first),
      hashBefore_(hashBefore),
      runner_(&runner),
      location_{hashed.first, hashed.last} {}

std::uint64_t Locator::claimedHash(std::uint64_t last) const {
  const std::optional<std::uint64_t> own = sequence_->hash(first_, last);
  if (!own) throw std::runtime_error("the file became shorter while it was checked");
  return hashResidue(hashProduct(hashBefore_, hashPowerOfTwo(4 * (last + 1 - first_))) + *own);
}

void Locator::tryTheEnds(const Computed* start, const Computed& end) {
  const std::uint64_t position = end.request.position;
  const auto last = sequence_->digitsAt(position, location_.high + 1 - position);
  if (last && formats::extendHash(end.hashUpTo(position - 1), *last, kHashModulus) ==
                  claimedHash(location_.high)) {
    compareWith(end);
  } else if (start != nullptr) {
    compareWith(*start);
  } else {
    compareWith(compute(first_, kWindowDigits, /*hash=*/false));
  }
}

double Locator::costOfBisection() const {
  const auto windows = static_cast<double>(location_.high - location_.low) / kWindowDigits;
  return std::ceil(std::log2(1 + windows)) + kRunsForWindow;
}

void Locator::bisect() {
  std::uint64_t& low = location_.low;
  std::uint64_t& high = location_.high;
  while (high - low >= kWindowDigits) {
    const std::optional<std::uint64_t> middle = sequence_->splitPoint(low, high);
    if (!middle) return;
    const Computed run = compute(*middle, 1, /*hash=*/true);
    if (!run.isSound()) return;
    if (run.hashUpTo(*middle) == claimedHash(*middle)) {
      low = *middle + 1;
    } else {
      high = *middle;
    }
  }
  compareWith(compute(low, high + 1 - low, /*hash=*/false));
  // The twin covers only part of a hash. If no digit here is wrong, one of the steps was.
  if (!location_.difference) location_ = {first_, sequence_->span().last};
}

Computed Locator::compute(std::uint64_t position, std::uint64_t count, bool hash) {
  Request request = requestFor(runner_->common(), position, count, hash);
  request.verify = false;
  return runner_->compute(request);
}

void Locator::compareWith(const Computed& run) {
  if (!run.isSound()) return;
  const std::uint64_t position = run.request.position;
  const auto claimed = sequence_->digitsAt(position, run.result.digits.value().size());
  if (!claimed) return;
  const std::string computed = run.digitsAt(position, claimed->size());
  std::optional<Mismatch> mismatch = mismatchOf(position, computed, *claimed);
  if (!mismatch) return;
  // After digits that are right, a shift is a lost or extra digit and not another way to count.
  if (position != first_) mismatch->shift = 0;
  const std::uint64_t offset = std::max(mismatch->position - position, kShownBefore) - kShownBefore;
  location_ = {mismatch->position, mismatch->position,
               Difference{*mismatch, position + offset, claimed->substr(offset, kShownDigits),
                          computed.substr(offset, kShownDigits)}};
}

}  // namespace bbp::app

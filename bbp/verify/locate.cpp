#include "bbp/verify/locate.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bbp/arith/portable.h"
#include "bbp/verify/run_values.h"

namespace bbp::verify {
namespace {

// Bisection ends here: one run for this many digits takes less than the halvings that it saves.
constexpr std::uint64_t kWindowDigits = 128;
constexpr double kRunsForWindow = 3;

constexpr std::uint64_t kHashOfNoDigits = 3;

constexpr std::uint64_t kShownBefore = 16;
constexpr std::size_t kShownDigits = 48;

}  // namespace

Locator::Locator(const Plan& plan, const Computed* start, Session& session)
    : plan_(&plan),
      sequence_(plan.parsed.sequence.get()),
      start_(start),
      session_(&session),
      first_(plan.hashes.front().first),
      prime_(plan.modulus.value()),
      location_{first_, plan.hashes.front().last} {}

std::uint64_t Locator::claimedHash(std::uint64_t last) const {
  const std::optional<std::uint64_t> own = sequence_->hash(first_, last);
  if (!own) throw std::runtime_error(nameOf(*plan_) + ": it became shorter while it was checked");
  u128 before = start_ != nullptr ? hashUpTo(*start_, first_ - 1, prime_) : kHashOfNoDigits;
  u128 power = 16;
  for (std::uint64_t digits = last + 1 - first_; digits > 0; digits /= 2) {
    if (digits % 2 == 1) before = before * power % prime_;
    power = power * power % prime_;
  }
  return static_cast<std::uint64_t>((before + *own) % prime_);
}

void Locator::tryTheEnds(const Computed& end) {
  const std::uint64_t position = end.request.position;
  const auto last = sequence_->digitsAt(position, location_.high + 1 - position);
  if (last && formats::extendHash(hashUpTo(end, position - 1, prime_), *last, prime_) ==
                  claimedHash(location_.high)) {
    compareWith(end);
  } else if (start_ != nullptr) {
    compareWith(*start_);
  } else {
    compareWith(session_->computeMore(*plan_, first_, kWindowDigits, /*hash=*/false));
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
    const Computed run = session_->computeMore(*plan_, *middle, 1, /*hash=*/true);
    if (!run.isSound()) return;
    if (hashUpTo(run, *middle, prime_) == claimedHash(*middle)) {
      low = *middle + 1;
    } else {
      high = *middle;
    }
  }
  compareWith(session_->computeMore(*plan_, low, high + 1 - low, /*hash=*/false));
  // A drawn hash has no twin. If no digit here is wrong, one of the steps was.
  if (!location_.difference) location_ = {first_, plan_->hashes.front().last};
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

}  // namespace bbp::verify

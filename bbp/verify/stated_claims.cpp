#include "bbp/verify/stated_claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "bbp/arith/mersenne.h"
#include "bbp/decimal/digits.h"
#include "bbp/util/text.h"

namespace bbp::verify {
namespace {

// Where the digits of `plan` end, with those of the files that go on from it.
std::uint64_t endOfSet(const Plan& plan, std::span<const Verdict> all) {
  const auto next = std::ranges::find_if(all, [&](const Verdict& other) {
    return plan.parsed.sequence && other.plan.parsed.sequence &&
           other.plan.span.first == plan.span.last + 1;
  });
  return next == all.end() ? plan.span.last : endOfSet(next->plan, all);
}

// How many digits a validation file says that there are.
struct StatedLength {
  std::uint64_t count = 0;
  bool exact = true;  // otherwise there may be more
};

StatedLength statedLength(const formats::StatedDigits& stated, int radix) {
  if (const auto count = radix == 10 ? stated.decimalCount : stated.hexCount) return {*count};
  StatedLength least{0, false};
  if (radix == 16) return least;
  if (stated.decimalHash) least.count = stated.decimalHash->digits;
  for (const formats::ExpectedDigits& row : stated.decimalPassages) {
    least.count = std::max(least.count, row.position + row.digits.size() - 1);
  }
  return least;
}

// How many digits of a decimal file have been found right.
std::uint64_t rightDecimals(const Verdict& verdict) {
  if (!verdict.plan.parsed.decimal || verdict.hashes.empty()) return 0;
  if (verdict.hashes.front().status == Status::kMatch) return verdict.plan.hashes.front().last;
  return verdict.location && verdict.location->difference ? verdict.location->low - 1 : 0;
}

// Whether the digits of a right file up to `last` are those of pi plus 1.
bool carryReaches(const Verdict& file, std::uint64_t last) {
  const std::string rest = file.plan.parsed.decimal->at(last + 1, kMaxCount);
  return file.rounded && rest.find_first_not_of('0') == std::string::npos;
}

std::string minusOne(std::string digits) {
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    *digit = *digit == '0' ? '9' : static_cast<char>(*digit - 1);
    if (*digit != '9') break;
  }
  return digits;
}

}  // namespace

Status compareStated(Verdict& verdict, std::size_t index, std::uint64_t computed) {
  const HashedDigits& hashed = verdict.plan.hashes[index];
  const formats::StatedHash& stated = hashed.stated.value();
  verdict.hashes[index].claimed = stated.value;
  verdict.hashes[index].computed = computed;
  if (stated.value == computed) return Status::kMatch;
  if (!stated.mayBeCutOff || !std::to_string(computed).starts_with(std::to_string(stated.value))) {
    return Status::kDiffers;
  }
  verdict.refuse(fmt::format("it is cut off in {}", describeHashed(hashed)));
  return Status::kUnfinished;
}

void requireDigitsUpToLimit(Verdict& verdict, std::span<const Verdict> all,
                            const Options& options) {
  const std::optional<std::uint64_t> upTo = options.reading.upTo;
  if (!verdict.plan.holdsDigits() || !upTo || endOfSet(verdict.plan, all) >= *upTo) return;
  verdict.refuse(fmt::format("its digits end at position {}, before --up-to {}",
                             verdict.plan.span.last, *upTo));
}

void requireStatedLength(Verdict& verdict, std::span<const Verdict> all, const Options& options) {
  const Plan& plan = verdict.plan;
  if (!plan.holdsDigits()) return;
  const std::uint64_t end = endOfSet(plan, all);
  // With a part of the decimal digits, the claims on their end would go unchecked.
  const bool isPart =
      plan.parsed.sequence && (plan.span.first > 1 || options.reading.from || plan.parsed.isBlock);
  std::optional<std::string> complaint;
  for (const Verdict& other : all) {
    const auto [count, exact] = statedLength(other.plan.parsed.stated, plan.radix());
    if (count == 0 || options.reading.upTo.value_or(count) < count) continue;
    // A length that is not certain may be too high, but only if --up-to left the end unread.
    const bool mayBeLonger = !exact || (!plan.span.exact && options.reading.upTo);
    if (end == count || (end < count ? isPart : mayBeLonger)) return;
    complaint = fmt::format("its {} digits end at position {}, but {} states {}{}",
                            plan.radix() == 10 ? "decimal" : "hex", end, nameOf(other.plan),
                            exact ? "" : "at least ", describeDigits(count));
    if (end < count) *complaint += fmt::format("; --up-to {} checks them as a part", end);
  }
  if (complaint) verdict.refuse(*complaint);
}

void checkDecimalClaims(Verdict& verdict, std::span<const Verdict> all, Session& session) {
  const Plan& plan = verdict.plan;
  const Verdict& file = *std::ranges::max_element(all, {}, rightDecimals);
  const std::uint64_t right = rightDecimals(file);
  if (right == 0) return;
  const decimal::Digits& digits = *file.plan.parsed.decimal;
  // Beside a rounded file, both its own end and that of pi are right.
  for (std::size_t i = 0; i < plan.rows.size(); ++i) {
    const Row& row = plan.rows[i];
    const std::uint64_t last = row.position + row.digits.size() - 1;
    if (row.radix != 10 || last > right) continue;
    std::string computed = digits.at(row.position, row.digits.size());
    if (computed != row.digits && carryReaches(file, last)) computed = minusOne(computed);
    std::optional<Mismatch> mismatch = mismatchOf(row.position, computed, row.digits);
    if (mismatch) mismatch->shift = 0;
    verdict.rows[i] = {mismatch ? Status::kDiffers : Status::kMatch, {}, computed, mismatch};
    session.tell(verdict, {Finding::Kind::kRow, i});
  }
  for (std::size_t i = 0; i < plan.hashes.size(); ++i) {
    const HashedDigits& hashed = plan.hashes[i];
    if (hashed.radix != 10 || !hashed.stated || hashed.last > right) continue;
    std::uint64_t computed = digits.hash(hashed.last, kHashModulus);
    if (computed != hashed.stated->value && carryReaches(file, hashed.last)) {
      computed = (computed + kHashModulus - 1) % kHashModulus;
    }
    verdict.hashes[i].status = compareStated(verdict, i, computed);
    session.tell(verdict, {Finding::Kind::kHash, i});
  }
}

}  // namespace bbp::verify

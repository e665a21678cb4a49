#include "app/verify/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "app/digits/outcome.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

using verify::Status;
using verify::Verdict;

std::string doubtLine(const std::string& what, const Computed& run) {
  Outcome outcome{};
  outcome.options.request = run.request;
  outcome.result = run.result;
  outcome.result.verified = run.confirmed;
  return fmt::format("IN DOUBT: {}: {}\n", what, outcome.disagreements().front());
}

std::string differenceLines(const std::string& what, const Mismatch& mismatch,
                            const std::string& claimed, const std::string& computed) {
  return fmt::format("DIFFERS at position {}: {}\n  claimed  {}\n  computed {}\n{}",
                     mismatch.position, what, claimed, computed,
                     mismatch.shift == 0 ? "" : fmt::format("  {}\n", mismatch.advice()));
}

std::string rowLines(const Verdict& verdict, std::size_t row) {
  const verify::RowVerdict& found = verdict.rows[row];
  const bool hashSaysAll =
      verdict.plan.modulus &&
      (found.status != verdict.status() || verdict.hashes.front().status >= Status::kInDoubt);
  if (found.status == Status::kUnfinished || hashSaysAll) return "";
  const verify::Row& claim = verdict.plan.rows[row];
  const std::string what = describeRow(claim);
  if (found.status == Status::kMatch) return fmt::format("match: {}\n", what);
  if (found.status == Status::kInDoubt) return doubtLine(what, verdict.runs[found.run.value()]);
  return differenceLines(what, found.mismatch.value(), claim.digits, found.computed.value());
}

std::string hashLines(const Verdict& verdict, std::size_t hash) {
  const verify::HashVerdict& found = verdict.hashes[hash];
  const bool isLocated = verdict.location && verdict.location->difference;
  if (found.status == Status::kUnfinished || isLocated) return "";
  const verify::HashedDigits& hashed = verdict.plan.hashes[hash];
  const std::string what = hashed.stated
                               ? describeHashed(hashed)
                               : fmt::format("the hash of {}, modulo {}", describeHashed(hashed),
                                             verdict.plan.modulus.value());
  if (found.status == Status::kMatch) return fmt::format("match: {}\n", what);
  if (found.status == Status::kInDoubt) return doubtLine(what, verdict.runs[found.run.value()]);
  if (!found.claimed) return fmt::format("DIFFERS: {}\n", what);
  return fmt::format("DIFFERS: {}\n  claimed  {}\n  computed {}\n", what, *found.claimed,
                     found.computed.value());
}

std::string inLinesOf(const verify::Plan& plan) {
  return plan.parsed.lines.empty() ? "" : ", in " + plan.parsed.lines;
}

std::string locationLines(const Verdict& verdict) {
  const verify::Plan& plan = verdict.plan;
  const verify::Location& location = verdict.location.value();
  if (const std::optional<verify::Difference>& found = location.difference) {
    const verify::HashedDigits& hashed = plan.hashes.front();
    const std::string what = fmt::format("the first wrong {}digit; these are from position {}",
                                         found->radix == 10 ? "decimal " : "", found->position);
    return differenceLines(what, found->mismatch, found->claimed, found->computed) +
           fmt::format("right up to {} of {}{}{}\n", fmt::group_digits(location.low - hashed.first),
                       describeDigits(hashed.count()),
                       hashed.first == 1 ? "" : fmt::format(" from position {}", hashed.first),
                       inLinesOf(plan));
  }
  if (location.secondsNeeded) {
    return fmt::format("finding the first wrong digit would take up to {}: add --locate\n",
                       describeDuration(*location.secondsNeeded));
  }
  const auto& sequence = plan.parsed.sequence;
  const bool cannotGoBack = sequence && !sequence->splitPoint(location.low, location.high);
  return fmt::format("the first wrong digit is between positions {} and {}: {}\n", location.low,
                     location.high,
                     cannotGoBack ? "a pipe cannot be read again, so name a file to find it"
                                  : "the search was stopped, or one of its runs went wrong");
}

std::string coverageLine(const Verdict& verdict) {
  const verify::Plan& plan = verdict.plan;
  if (!plan.holdsDigits() && plan.parsed.kind != formats::Kind::kValidationFile) return "";
  const auto [digits, all] = verdict.coverage();
  const std::string_view rounded = verdict.rounded ? "; the end is correctly rounded up" : "";
  if (all) {
    const std::string where = plan.span.first == 1 ? ""
                                                   : fmt::format(", at positions {} to {}",
                                                                 plan.span.first, plan.span.last);
    return fmt::format("all {} match{}{}{}\n", describeDigits(digits), where,
                       plan.holdsDigits() ? inLinesOf(plan) : ", by the hash that the file states",
                       rounded);
  }
  const std::string_view which = !plan.holdsDigits() ? "these"
                                 : plan.modulus      ? "the first"
                                                     : "the last";
  return fmt::format("{} {} match{}; the others were not checked\n", which,
                     fmt::group_digits(digits), rounded);
}

// How many rows match, if there are several, and how much of a computation that covers.
std::string linesAfterChecks(const Verdict& verdict) {
  const verify::Plan& plan = verdict.plan;
  std::string text;
  if (plan.rows.size() + plan.skipped > 1) {
    const auto matches =
        std::ranges::count(verdict.rows, Status::kMatch, &verify::RowVerdict::status);
    const bool hashDiffers =
        std::ranges::count(verdict.hashes, Status::kDiffers, &verify::HashVerdict::status) > 0;
    text = fmt::format("{} of {} match{}{}\n", matches, plan.rows.size(),
                       hashDiffers ? ", but the hash DIFFERS" : "",
                       plan.skipped > 0 ? fmt::format("; {} skipped", plan.skipped) : "");
  }
  if (verdict.status() != Status::kMatch) return text;
  if (plan.decimalClaimsLeft) {
    text +=
        "its decimal claims were not checked: to check them, name the file of all decimal digits "
        "beside it\n";
  }
  return text + coverageLine(verdict);
}

}  // namespace

std::string findingLines(const Verdict& verdict, verify::Finding finding) {
  switch (finding.kind) {
    case verify::Finding::Kind::kBegun:
      break;
    case verify::Finding::Kind::kRow:
      return rowLines(verdict, finding.index);
    case verify::Finding::Kind::kHash:
      return hashLines(verdict, finding.index);
    case verify::Finding::Kind::kLocation:
      return locationLines(verdict);
    case verify::Finding::Kind::kEnded:
      return linesAfterChecks(verdict);
  }
  return "";
}

}  // namespace bbp::app

#include "app/verify/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "app/cli/format.h"
#include "bbp/checkpoint/files.h"
#include "bbp/verify/formats/detect.h"

namespace bbp::app {
namespace {

using formats::ExpectedDigits;

std::uint64_t countOf(const Request& request) { return static_cast<std::uint64_t>(request.count); }
std::uint64_t endOf(const Request& request) { return request.position + countOf(request); }

// A hash needs the method prime, whatever the rows are computed with.
auto kindOf(const Request& request) {
  return std::tuple(request.method.value_or(Method::kPrime), request.formula);
}

Request requestForRow(const ExpectedDigits& row, Request common) {
  if (row.formula && !common.formula) common.formula = otherFormula(*row.formula);
  Request request = requestFor(common, row.position, row.digits.size(), /*hash=*/false);
  try {
    checkRequest(request);
  } catch (const std::invalid_argument& error) {
    const bool far = row.position > kMaxPosition;
    throw std::runtime_error(fmt::format("cannot check {}: {}{}", describeRow(row), error.what(),
                                         far ? "; --up-to POS skips far rows" : ""));
  }
  return request;
}

// A row that was begun by itself, as every row was in release 0.1.0, keeps its run and its work.
bool wasBegunAlone(const Request& row) {
  if (!row.checkpoint) return false;
  try {
    const RunState stored = loadState(*row.checkpoint).state;
    return !stored.hash && stored.position == row.position && stored.count == row.count;
  } catch (const std::runtime_error&) {
    return false;  // if the run needs this file, it will say what is wrong with it
  }
}

// Runs that adjoin or overlap become one, as far as one run can give all their digits.
std::vector<PlannedRun> joined(std::vector<PlannedRun> runs, Request common) {
  std::ranges::stable_sort(runs, {}, [](const PlannedRun& run) {
    return std::pair(kindOf(run.request), run.request.position);
  });
  std::vector<PlannedRun> all;
  for (const PlannedRun& run : runs) {
    const Request& next = run.request;
    if (all.empty() || kindOf(all.back().request) != kindOf(next) ||
        next.position > endOf(all.back().request) ||
        endOf(next) - all.back().request.position > kMaxCount) {
      all.push_back(run);
      continue;
    }
    auto& [request, rows] = all.back();
    common.formula = request.formula;
    request = requestFor(common, request.position,
                         std::max(endOf(request), endOf(next)) - request.position,
                         request.hash || next.hash);
    rows.insert(rows.end(), run.rows.begin(), run.rows.end());
  }
  return all;
}

// A run gives the hash up to each of its digits, and up to the one before them. Those of a sequence
// are long enough to show a wrong digit near either end.
std::vector<Request> requestsForHash(const HashedDigits& hashed, const Request& common) {
  if (hashed.stated) return {requestFor(common, hashed.last, 1, /*hash=*/true)};
  const std::uint64_t count = hashed.count() <= kMaxCount ? hashed.count() : formats::kLastDigits;
  const Request end = requestFor(common, hashed.last + 1 - count, count, /*hash=*/true);
  if (hashed.first == 1) return {end};
  return {requestFor(common, hashed.first, count, /*hash=*/true), end};
}

// `alone`: the file has one row, and is the only one.
void planRuns(VerifyPlan& plan, const Request& common, bool alone) {
  std::vector<PlannedRun> joinable;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    Request request = requestForRow(plan.rows[row], common);
    if (alone) request.checkpoint = common.checkpoint;
    (wasBegunAlone(request) ? plan.runs : joinable).push_back({request, {row}});
  }
  if (plan.hashed) {
    for (const Request& request : requestsForHash(*plan.hashed, common)) {
      joinable.push_back({request, {}});
    }
  }
  for (PlannedRun& run : joined(std::move(joinable), common)) {
    if (alone && !run.rows.empty()) run.request.checkpoint = common.checkpoint;
    plan.runs.push_back(std::move(run));
  }
  std::ranges::stable_sort(plan.runs, {},
                           [](const PlannedRun& run) { return run.request.position; });
}

std::optional<HashedDigits> digitsToHash(const formats::ParsedFile& parsed, std::uint64_t upTo) {
  if (parsed.hash && parsed.hash->digits <= upTo) return {{1, parsed.hash->digits, parsed.hash}};
  if (!parsed.sequence) return std::nullopt;
  const formats::Span span = parsed.sequence->span();
  const bool isOneRow = span.count() <= kMaxCount && span.last <= upTo;
  if (span.first > upTo || (isOneRow && span.first > 1)) return std::nullopt;
  return {{span.first, std::min(span.last, upTo)}};
}

std::vector<ExpectedDigits> rowsOf(const formats::ParsedFile& parsed, bool quickLook) {
  if (parsed.sequence && !quickLook && parsed.sequence->span().count() <= kMaxCount) {
    return {parsed.sequence->lastDigits(kMaxCount)};
  }
  std::vector<ExpectedDigits> rows = parsed.passages;
  std::ranges::stable_sort(rows, {}, &ExpectedDigits::position);
  return rows;
}

std::string withOrigin(const std::string& text, const std::string& origin) {
  return origin.empty() ? text : fmt::format("{} ({})", text, origin);
}

}  // namespace

std::string VerifyPlan::inWords() const {
  std::string what = rows.size() == 1 ? describeRow(rows.front()) : "";
  if (rows.size() > 1) {
    what = fmt::format("{}, at positions {} to {}", counted(rows.size(), "row"),
                       rows.front().position, rows.back().position);
  }
  if (hashed) {
    const bool alone = sequence || rows.empty();
    what = alone ? describeHashed(*hashed) : what + ", and " + describeHashed(*hashed);
  }
  if (skipped > 0 && !sequence) what += fmt::format(", and skipping {} beyond", skipped);
  return fmt::format("{} is {}: checking {}", file == "-" ? "standard input" : printable(file),
                     description, what);
}

VerifyPlan planChecks(const std::string& file, const formats::ParsedFile& parsed,
                      const PlanOptions& options) {
  if (parsed.passages.empty()) throw std::runtime_error(printable(file) + ": it has no hex digits");
  VerifyPlan plan{file, parsed.kind, parsed.description, rowsOf(parsed, options.quickLook)};
  plan.quickLook = options.quickLook;
  plan.warnings = parsed.warnings;
  plan.sequence = parsed.sequence;
  if (parsed.sequence) plan.span = parsed.sequence->span();
  const std::uint64_t upTo = options.upTo.value_or(~std::uint64_t{0});
  if (!options.quickLook) plan.hashed = digitsToHash(parsed, upTo);
  if (plan.hashed && plan.hashed->last > kMostHashedDigits) {
    plan.hashed.reset();
    plan.warnings.emplace_back("a hash ends at position 8e17, so not every digit can be checked");
  }

  const bool alone = options.onlyFile && plan.rows.size() == 1;
  const std::uint64_t nearest = plan.rows.front().position;
  const bool endIsCut = plan.sequence && plan.hashed && plan.hashed->last < plan.span.last;
  plan.skipped = std::erase_if(
      plan.rows, [&](const ExpectedDigits& row) { return endIsCut || row.position > upTo; });
  if (plan.rows.empty() && !plan.hashed) {
    throw std::runtime_error(fmt::format(
        "nothing is left to check: the first digits of {} are at position {}, past --up-to", file,
        plan.sequence && !options.quickLook ? plan.span.first : nearest));
  }
  planRuns(plan, options.common, alone);
  return plan;
}

Request requestFor(Request common, std::uint64_t position, std::uint64_t count, bool hash) {
  common.position = position;
  common.count = static_cast<int>(count);
  common.countGiven = true;
  common.hash = hash;
  if (hash) common.method = Method::kPrime;
  if (!common.checkpoint) return common;
  *common.checkpoint += fmt::format(".{}+{}{}", position, count, hash ? ".hash" : "");
  if (common.formula) *common.checkpoint += fmt::format(".{}", name(*common.formula));
  return common;
}

std::string describeRow(const ExpectedDigits& row) {
  return withOrigin(
      fmt::format("{} from position {}", counted(row.digits.size(), "digit"), row.position),
      row.origin);
}

std::string describeHashed(const HashedDigits& hashed) {
  const std::string digits = describeDigits(hashed.count());
  if (!hashed.stated) return fmt::format("{} from position {}", digits, hashed.first);
  return withOrigin(fmt::format("the Hex Hash of {}", digits), hashed.stated->origin);
}

}  // namespace bbp::app

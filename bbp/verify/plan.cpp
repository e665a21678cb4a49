#include "bbp/verify/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "bbp/checkpoint/files.h"
#include "bbp/decimal/check.h"
#include "bbp/run/run_series.h"
#include "bbp/util/text.h"

namespace bbp::verify {
namespace {

// A wrong digit this near either end of a sequence is found with no further run.
constexpr std::uint64_t kEndDigits = 100;

std::uint64_t countOf(const Request& request) { return static_cast<std::uint64_t>(request.count); }
std::uint64_t endOf(const Request& request) { return request.position + countOf(request); }

// A hash needs the method prime, whatever the rows are computed with.
auto kindOf(const Request& request) {
  return std::tuple(request.method.value_or(Method::kPrime), request.formula);
}

Request requestForRow(const Row& row, Request common) {
  if (row.formula && !common.formula) common.formula = otherFormula(*row.formula);
  Request request = requestInSeries(common, row.position, row.digits.size(), /*hash=*/false);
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
    request = requestInSeries(common, request.position,
                              std::max(endOf(request), endOf(next)) - request.position,
                              request.hash || next.hash);
    rows.insert(rows.end(), run.rows.begin(), run.rows.end());
  }
  return all;
}

// A run gives the hash up to each of its digits, and up to the one before them.
std::vector<Request> requestsForHash(const HashedDigits& hashed, const Request& common) {
  if (hashed.stated) return {requestInSeries(common, hashed.last, 1, /*hash=*/true)};
  const std::uint64_t count = hashed.count() <= kMaxCount ? hashed.count() : kEndDigits;
  const Request end = requestInSeries(common, hashed.last + 1 - count, count, /*hash=*/true);
  if (hashed.first == 1) return {end};
  return {requestInSeries(common, hashed.first, count, /*hash=*/true), end};
}

// `alone`: the file has one row, and is the only one.
void planRuns(Plan& plan, const Request& common, bool alone) {
  std::vector<PlannedRun> joinable;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    Request request = requestForRow(plan.rows[row], common);
    if (alone) request.checkpoint = common.checkpoint;
    (wasBegunAlone(request) ? plan.runs : joinable).push_back({request, {row}});
  }
  for (const HashedDigits& hashed : plan.hashes) {
    for (const Request& request : requestsForHash(hashed, common))
      joinable.push_back({request, {}});
  }
  for (PlannedRun& run : joined(std::move(joinable), common)) {
    if (alone && !run.rows.empty()) run.request.checkpoint = common.checkpoint;
    plan.runs.push_back(std::move(run));
  }
  std::ranges::stable_sort(plan.runs, {},
                           [](const PlannedRun& run) { return run.request.position; });
}

std::vector<HashedDigits> digitsToHash(const formats::ParsedFile& parsed, std::uint64_t upTo) {
  std::vector<HashedDigits> hashes;
  for (const formats::StatedHash& stated : parsed.hashes) {
    if (stated.digits <= upTo) hashes.push_back({1, stated.digits, stated});
  }
  std::ranges::stable_sort(hashes, {}, &HashedDigits::last);
  if (!parsed.sequence) return hashes;
  const formats::Span span = parsed.sequence->span();
  const bool isOneRow = span.count() <= kMaxCount && span.last <= upTo;
  if (span.first > upTo || (isOneRow && span.first > 1)) return {};
  return {{span.first, std::min(span.last, upTo)}};
}

std::vector<Row> hexRowsOf(const formats::ParsedFile& parsed, bool quickLook) {
  if (parsed.sequence && !quickLook && parsed.sequence->span().count() <= kMaxCount) {
    return {Row{parsed.sequence->lastDigits(kMaxCount)}};
  }
  std::vector<Row> rows;
  for (const formats::ExpectedDigits& passage : parsed.passages) rows.push_back(Row{passage});
  std::ranges::stable_sort(rows, {}, &Row::position);
  return rows;
}

void planHex(Plan& plan, Request common, std::uint64_t upTo, const Context& context) {
  const formats::ParsedFile& parsed = plan.parsed;
  plan.rows = hexRowsOf(parsed, plan.quickLook);
  if (parsed.sequence) plan.span = parsed.sequence->span();
  if (!plan.quickLook) plan.hashes = digitsToHash(parsed, upTo);
  const auto isFar = [](const HashedDigits& hashed) { return hashed.last > kMostHashedDigits; };
  if (std::erase_if(plan.hashes, isFar) > 0) {
    plan.warnings.emplace_back("a hash ends at position 8e17, so not every digit can be checked");
  }
  plan.hashesSkipped = plan.hashes.size() < parsed.hashes.size();
  if (parsed.sequence && !plan.hashes.empty()) {
    plan.modulus = common.drawnPrime = parsed.sequence->modulus();
  }

  const bool alone = context.onlyFile && plan.rows.size() == 1;
  const bool endIsCut = plan.modulus && plan.hashes.front().last < plan.span.last;
  plan.skipped =
      std::erase_if(plan.rows, [&](const Row& row) { return endIsCut || row.position > upTo; });
  planRuns(plan, common, alone);
}

void planDecimal(Plan& plan, Request common, std::uint64_t upTo, const Context& context) {
  if (std::exchange(plan.quickLook, false)) {
    plan.warnings.emplace_back(
        "--count is left aside, since decimal digits can be checked only with all before them; "
        "--up-to POS checks fewer");
  }
  plan.span = {1, plan.parsed.decimal->size(), !plan.parsed.goesOn};
  const std::uint64_t last = std::min(plan.span.last, upTo);
  plan.hashes = {{1, last, std::nullopt, 10}};
  plan.modulus = common.drawnPrime = context.prime;
  const decimal::Query query = decimal::queryFor(last);
  Request request = requestInSeries(common, query.hexDigits + 1, query.count, /*hash=*/true);
  if (context.onlyFile && last < upTo) request.checkpoint = common.checkpoint;
  plan.runs = {{request, {}}};
}

// They take no run: a decimal file that has been checked stands in for pi.
void planDecimalClaims(Plan& plan, std::uint64_t upTo, std::uint64_t digits) {
  const formats::StatedDigits& stated = plan.parsed.stated;
  for (const formats::ExpectedDigits& passage : stated.decimalPassages) {
    const std::uint64_t last = passage.position + passage.digits.size() - 1;
    if (last <= digits) {
      plan.rows.push_back({passage, 10});
    } else if (digits > 0 && last > upTo) {
      ++plan.skipped;
    } else {
      plan.decimalClaimsLeft = true;
    }
  }
  if (!stated.unreadHash.empty() && digits > 0) {
    throw std::runtime_error(nameOf(plan) + ": " + stated.unreadHash);
  }
  plan.decimalClaimsLeft |= !stated.unreadHash.empty();
  if (!stated.decimalHash) return;
  if (stated.decimalHash->digits <= digits) {
    plan.hashes.push_back({1, stated.decimalHash->digits, stated.decimalHash, 10});
  } else if (digits > 0 && stated.decimalHash->digits > upTo) {
    plan.hashesSkipped = true;
  } else {
    plan.decimalClaimsLeft = true;
  }
}

[[noreturn]] void refuseEmpty(const Plan& plan) {
  const formats::ParsedFile& parsed = plan.parsed;
  if (parsed.passages.empty() && plan.skipped == 0) {
    throw std::runtime_error(fmt::format(
        "{}: it has no hex digits, and decimal digits can be checked only with all before them: "
        "name the file of all decimal digits beside it",
        nameOf(plan)));
  }
  const auto& passages = parsed.passages.empty() ? parsed.stated.decimalPassages : parsed.passages;
  const auto nearest = std::ranges::min(passages, {}, &formats::ExpectedDigits::position);
  throw std::runtime_error(fmt::format(
      "nothing is left to check: the first digits of {} are at position {}, past --up-to",
      nameOf(plan), parsed.sequence && !plan.quickLook ? plan.span.first : nearest.position));
}

std::string withOrigin(const std::string& text, const std::string& origin) {
  return origin.empty() ? text : fmt::format("{} ({})", text, origin);
}

}  // namespace

Plan planChecks(const std::string& file, const formats::ParsedFile& parsed, const Options& options,
                const Context& context) {
  Plan plan{file, parsed};
  plan.quickLook = options.reading.count.has_value();
  plan.warnings = parsed.warnings;
  if (!parsed.stated.unchecked.empty()) {
    plan.warnings.push_back(fmt::format("the verdict does not cover its lines of {}",
                                        fmt::join(parsed.stated.unchecked, ", ")));
  }
  const std::uint64_t upTo = options.reading.upTo.value_or(~std::uint64_t{0});
  if (parsed.decimal) {
    planDecimal(plan, options.common, upTo, context);
  } else {
    planHex(plan, options.common, upTo, context);
    planDecimalClaims(plan, upTo, context.decimalDigits);
  }
  if (plan.rows.empty() && plan.hashes.empty()) refuseEmpty(plan);
  return plan;
}

std::string nameOf(const Plan& plan) {
  return plan.file == "-" ? "standard input" : printable(plan.file);
}

std::string describePlan(const Plan& plan) {
  std::vector<std::string> parts;
  for (const int radix : {16, 10}) {
    std::vector<Row> rows = plan.rows;
    std::erase_if(rows, [&](const Row& row) { return row.radix != radix || plan.modulus; });
    if (rows.size() == 1) parts.push_back(describeRow(rows.front()));
    if (rows.size() > 1) {
      parts.push_back(fmt::format("{}, at positions {} to {}",
                                  counted(rows.size(), radix == 10 ? "decimal row" : "row"),
                                  rows.front().position, rows.back().position));
    }
    const auto hashes = std::ranges::count(plan.hashes, radix, &HashedDigits::radix);
    const auto first = std::ranges::find(plan.hashes, radix, &HashedDigits::radix);
    if (hashes == 1) parts.push_back(describeHashed(*first));
    if (hashes > 1) parts.push_back(fmt::format("{} hashes", hashes));
  }
  if (plan.skipped > 0 && !plan.holdsDigits()) {
    parts.push_back(fmt::format("skipping {} beyond", plan.skipped));
  }
  return fmt::format("{} is {}: checking {}", nameOf(plan), plan.parsed.description,
                     fmt::join(parts, ", and "));
}

std::string describeRow(const Row& row) {
  const std::string digits =
      counted(row.digits.size(), row.radix == 10 ? "decimal digit" : "digit");
  return withOrigin(fmt::format("{} from position {}", digits, row.position), row.origin);
}

std::string describeHashed(const HashedDigits& hashed) {
  const std::string digits = describeDigits(hashed.count());
  if (hashed.stated) {
    return withOrigin(fmt::format("the {} Hash of {}", hashed.radix == 10 ? "Dec" : "Hex", digits),
                      hashed.stated->origin);
  }
  if (hashed.radix == 16) return fmt::format("{} from position {}", digits, hashed.first);
  return fmt::format("{} decimal digit{} from position 1", fmt::group_digits(hashed.count()),
                     hashed.count() == 1 ? "" : "s");
}

}  // namespace bbp::verify

#include "app/verify/checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/format.h"
#include "app/verify/report.h"
#include "bbp/verify/formats/detect.h"

namespace bbp::app {
namespace {

constexpr double kMostUnaskedSeconds = 60;
constexpr std::uint64_t kHashOfNoDigits = 3;

bool differs(const formats::ExpectedDigits& row, const Computed& run) {
  return run.isSound() && run.digitsAt(row.position, row.digits.size()) != row.digits;
}

// The runs that give the hash, the nearest first.
std::vector<std::size_t> hashRunsOf(const VerifyPlan& plan) {
  std::vector<std::size_t> runs;
  for (std::size_t i = 0; i < plan.runs.size(); ++i) {
    if (plan.runs[i].request.hash) runs.push_back(i);
  }
  return runs;
}

}  // namespace

void Checker::check(Verification& verification) {
  if (verification.plan.sequence && !stopped()) computeAndRead(verification);
  const VerifyPlan& plan = verification.plan;
  // The end of a sequence says little by itself, so its verdict waits for that of the hash.
  const bool hashSpeaksFirst = plan.sequence && plan.hashed;
  for (std::size_t run = 0; run < plan.runs.size() && !stopped(); ++run) {
    if (run == verification.runs.size()) {
      verification.runs.push_back(runner_.compute(plan.runs[run].request));
    }
    judgeRows(verification, run);
    if (hashSpeaksFirst) continue;
    for (const std::size_t row : plan.runs[run].rows)
      listener_.verdict(rowLines(verification, row));
  }
  if (plan.hashed && !stopped()) judgeHash(verification);
  if (hashSpeaksFirst && !plan.rows.empty() &&
      verification.hash.value().status != Status::kDiffers) {
    const Status status = verification.rows.front().status;
    const bool addsToIt = status == verification.status() && status != Status::kInDoubt;
    if (addsToIt) listener_.verdict(rowLines(verification, 0));
  }
}

// The length of a large file is inferred from its size, and only a full read makes it certain.
void Checker::computeAndRead(Verification& verification) {
  const VerifyPlan& plan = verification.plan;
  std::optional<BackgroundRead> read;
  if (plan.hashed) read.emplace(plan);
  std::vector<Computed> runs;
  while (runs.size() < plan.runs.size() && !stopped()) {
    runs.push_back(runner_.compute(plan.runs[runs.size()].request));
  }
  if (stopped()) return;
  if (!read && !plan.span.exact && differs(plan.rows.front(), runs.front())) {
    listener_.note("the last digits differ: counting all, in case their position is another");
    read.emplace(plan);
  }
  if (read && !read->finish(listener_.reading)) {
    runner_.markStopped();
  } else if (plan.sequence->span().last != plan.span.last) {
    replan(verification);
  } else {
    verification.runs = std::move(runs);
  }
}

void Checker::replan(Verification& verification) {
  const VerifyPlan& old = verification.plan;
  listener_.note(fmt::format("there are {}, and not {} as the size suggests: computing again",
                             describeDigits(old.sequence->span().count()),
                             describeDigits(old.span.count())));
  formats::ParsedFile parsed{old.kind, old.description, {}};
  parsed.sequence = old.sequence;
  const int count = options_.quickLook ? options_.common.count : formats::kLastDigits;
  parsed.passages = {old.sequence->lastDigits(count)};
  PlanOptions options = options_;
  options.onlyFile = false;  // the checkpoint of that name is the first attempt's
  verification = Verification(planChecks(old.file, parsed, options));
}

void Checker::judgeRows(Verification& verification, std::size_t run) {
  Computed& computed = verification.runs[run];
  const VerifyPlan& plan = verification.plan;
  const std::vector<std::size_t>& rows = plan.runs[run].rows;
  const auto isWrong = [&](std::size_t row) { return differs(plan.rows[row], computed); };
  const Status ifWrong =
      std::ranges::any_of(rows, isWrong) ? statusAfterMismatch(computed) : Status::kUnfinished;
  for (const std::size_t row : rows) {
    const formats::ExpectedDigits& claim = plan.rows[row];
    RowVerdict& verdict = verification.rows[row];
    verdict.run = run;
    if (computed.result.digits) {
      verdict.computed = computed.digitsAt(claim.position, claim.digits.size());
      verdict.mismatch = mismatchOf(claim.position, *verdict.computed, claim.digits);
      verdict.status = verdict.mismatch ? ifWrong : Status::kMatch;
    }
    if (computed.inDoubt()) verdict.status = Status::kInDoubt;
  }
}

void Checker::judgeHash(Verification& verification) {
  const HashedDigits& hashed = verification.plan.hashed.value();
  HashVerdict& verdict = verification.hash.value();
  const std::vector<std::size_t> runs = hashRunsOf(verification.plan);
  const auto doubtful =
      std::ranges::find_if(runs, [&](std::size_t run) { return verification.runs[run].inDoubt(); });
  verdict.run = doubtful != runs.end() ? *doubtful : runs.back();
  if (doubtful != runs.end()) {
    verdict.status = Status::kInDoubt;
    return listener_.verdict(hashLines(verification));
  }

  const Computed* start = hashed.first > 1 ? &verification.runs[runs.front()] : nullptr;
  const Computed& end = verification.runs[runs.back()];
  std::optional<Locator> locator;
  if (!hashed.stated) {
    locator.emplace(*verification.plan.sequence, hashed,
                    start != nullptr ? start->hashUpTo(hashed.first - 1) : kHashOfNoDigits,
                    runner_);
  }
  verdict.claimed = locator ? locator->claimedHash(hashed.last) : hashed.stated.value().value;
  verdict.computed = end.hashUpTo(hashed.last);
  Status status = verdict.claimed == verdict.computed ? Status::kMatch : Status::kDiffers;
  for (auto run = runs.begin(); run != runs.end() && status == Status::kDiffers; ++run) {
    status = statusAfterMismatch(verification.runs[*run]);
    verdict.run = *run;
  }
  verdict.status = status;
  if (status == Status::kDiffers && locator) return locate(verification, *locator, start, end);
  listener_.verdict(hashLines(verification));
}

void Checker::locate(Verification& verification, Locator& locator, const Computed* start,
                     const Computed& end) const {
  std::optional<Location>& location = verification.hash.value().location;
  locator.tryTheEnds(start, end);
  location = locator.location();
  if (!location->difference) {
    listener_.verdict(hashLines(verification));
    const double seconds = locator.costOfBisection() * end.sumSeconds;
    if (seconds > kMostUnaskedSeconds && !locate_) {
      location->secondsNeeded = seconds;
    } else {
      listener_.note(fmt::format("looking for the first wrong digit, which takes up to {}",
                                 describeDuration(seconds)));
      locator.bisect();
      location = locator.location();
    }
  }
  listener_.verdict(locationLines(verification));
}

Status Checker::statusAfterMismatch(Computed& run) {
  if (!run.confirmed.has_value() && !stopped()) {
    listener_.note(
        fmt::format("a mismatch: confirming the run at position {} with the other formula",
                    run.request.position));
    runner_.confirm(run);
  }
  if (run.inDoubt()) return Status::kInDoubt;
  return run.confirmed.has_value() ? Status::kDiffers : Status::kUnfinished;
}

}  // namespace bbp::app

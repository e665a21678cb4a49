#include "bbp/verify/hex_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/background_read.h"
#include "bbp/verify/formats/detect.h"
#include "bbp/verify/formats/other_reading.h"
#include "bbp/verify/locate.h"
#include "bbp/verify/run_values.h"
#include "bbp/verify/stated_claims.h"
#include "bbp/verify/stored_runs.h"

namespace bbp::verify {
namespace {

// A carry out of the first digit is dropped.
std::string plusOne(std::string digits) {
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    *digit = *digit == 'F' ? '0' : *digit == '9' ? 'A' : static_cast<char>(*digit + 1);
    if (*digit != '0') break;
  }
  return digits;
}

class HexCheck {
 public:
  HexCheck(Verdict& verdict, Session& session)
      : verdict_(verdict), plan_(verdict.plan), session_(session) {}

  void run() {
    keepStoredRuns(plan_, session_.options().common);
    if (plan_.parsed.sequence) computeAndRead();
    for (std::size_t run = 0; run < plan_.runs.size() && !session_.stopped(); ++run) {
      session_.computePlanned(verdict_, run + 1);
      judgeRows(run);
      if (plan_.modulus) continue;
      for (const std::size_t row : plan_.runs[run].rows) tell(Finding::Kind::kRow, row);
      judgeStatedHashes(run);
    }
    if (!plan_.modulus) return;
    // The end of a sequence says little by itself, so it waits for the verdict on the hash.
    if (!session_.stopped()) judgeSequence();
    if (!plan_.rows.empty()) tell(Finding::Kind::kRow, 0);
  }

 private:
  // The length of a large file is inferred from its size, and only a full read makes it certain.
  void computeAndRead() {
    std::optional<BackgroundRead> read;
    if (plan_.modulus) read.emplace(plan_);
    Verdict attempt{plan_};
    session_.computePlanned(attempt, plan_.runs.size());
    if (session_.stopped()) return;
    if (!read && !plan_.span.exact && differs(plan_.rows.front(), attempt.runs.front())) {
      session_.note("the last digits differ: counting all, in case their position is another");
      read.emplace(plan_);
    }
    const auto goOn = [this](const HostProgress& progress) {
      session_.show(progress);
      return !session_.runs().common().stop.stop_requested();
    };
    if (read && !read->finish(goOn)) {
      session_.runs().markStopped();
    } else if (plan_.parsed.sequence->span().last != plan_.span.last) {
      replan();
    } else {
      verdict_.runs = std::move(attempt.runs);
    }
  }

  void replan() {
    formats::ParsedFile parsed = plan_.parsed;
    const Options& options = session_.options();
    session_.note(fmt::format("there are {}, and not {} as the size suggests: computing again",
                              describeDigits(parsed.sequence->span().count()),
                              describeDigits(plan_.span.count())));
    parsed.passages = {
        parsed.sequence->lastDigits(options.reading.count.value_or(formats::kLastDigits))};
    // The checkpoint of the given name is the first attempt's.
    verdict_ = Verdict::unfinished(planChecks(plan_.file, parsed, options, {.onlyFile = false}));
    keepStoredRuns(plan_, options.common);
  }

  static bool differs(const Row& row, const Computed& run) {
    return run.isSound() && run.digitsAt(row.position, row.digits.size()) != row.digits;
  }

  // Whether rounding pi where the file ends would add 1 to its digits up to `last`. Nothing if a
  // further run was needed, and gave no digits.
  std::optional<bool> roundsUp(std::uint64_t last, const Computed& run) {
    constexpr std::size_t kLongestCarry = 32;
    if (!plan_.parsed.sequence) return false;
    const auto rest = plan_.parsed.sequence->digitsAt(last + 1, kLongestCarry + 1);
    if (!rest || rest->size() > kLongestCarry) return false;
    if (rest->find_first_not_of('0') != std::string::npos) return false;
    std::optional<std::string> next = digitsAfter(run, last, rest->size() + 1);
    if (!next) {
      const Computed more = session_.computeMore(plan_, last + 1, rest->size() + 1, false);
      if (!more.isSound()) return std::nullopt;
      next = more.result.digits;
    }
    return next.value() >= std::string(rest->size(), 'F') + '8';
  }

  void judgeRows(std::size_t run) {
    Computed& computed = verdict_.runs[run];
    for (const std::size_t row : plan_.runs[run].rows) {
      RowVerdict& found = verdict_.rows[row];
      found.run = run;
      if (computed.result.digits) found.status = judgeRow(plan_.rows[row], found, computed);
    }
    if (!computed.inDoubt()) return;
    for (const std::size_t row : plan_.runs[run].rows) verdict_.rows[row].status = Status::kInDoubt;
  }

  Status judgeRow(const Row& claim, RowVerdict& found, Computed& run) {
    const std::string& computed =
        found.computed.emplace(run.digitsAt(claim.position, claim.digits.size()));
    if (computed == claim.digits) return Status::kMatch;
    if (run.isSound() && plusOne(computed) == claim.digits) {
      const std::optional<bool> rounded = roundsUp(claim.position + computed.size() - 1, run);
      if (!rounded) return undecided();
      verdict_.rounded = *rounded && !plan_.modulus;
      if (*rounded) return Status::kMatch;
    }
    if (run.isSound() && !plan_.parsed.sequence) {
      if (const auto cause = formats::otherReadingOf(claim, computed)) {
        verdict_.refuse(fmt::format("cannot judge {}: {}", describeRow(claim), *cause));
        return Status::kUnfinished;
      }
    }
    found.mismatch = mismatchOf(claim.position, computed, claim.digits);
    return run.isSound() ? session_.statusAfterMismatch(run) : Status::kInDoubt;
  }

  Status undecided() {
    if (!session_.stopped()) verdict_.refuse("the run that tells whether it is rounded went wrong");
    return Status::kUnfinished;
  }

  // The first of the runs that give the hash up to `last`, with the prime that the plan needs.
  [[nodiscard]] std::size_t runWithHashUpTo(std::uint64_t last) const {
    const auto run = std::ranges::find_if(plan_.runs, [&](const PlannedRun& planned) {
      const Request& request = planned.request;
      return request.hash && request.drawnPrime == plan_.modulus.value_or(0) &&
             request.position <= last + 1 &&
             last < request.position + static_cast<std::uint64_t>(request.count);
    });
    return static_cast<std::size_t>(run - plan_.runs.begin());
  }

  void judgeStatedHashes(std::size_t run) {
    for (std::size_t i = 0; i < plan_.hashes.size() && !session_.stopped(); ++i) {
      const HashedDigits& hashed = plan_.hashes[i];
      if (hashed.radix != 16 || runWithHashUpTo(hashed.last) != run) continue;
      Computed& computed = verdict_.runs[run];
      HashVerdict& found = verdict_.hashes[i];
      found.run = run;
      found.status = computed.inDoubt()
                         ? Status::kInDoubt
                         : compareStated(verdict_, i, hashUpTo(computed, hashed.last));
      if (found.status == Status::kDiffers) found.status = session_.statusAfterMismatch(computed);
      tell(Finding::Kind::kHash, i);
    }
  }

  void judgeSequence() {
    const HashedDigits& hashed = plan_.hashes.front();
    HashVerdict& found = verdict_.hashes.front();
    std::vector<std::size_t> runs = {runWithHashUpTo(hashed.last)};
    if (hashed.first > 1) runs.insert(runs.begin(), runWithHashUpTo(hashed.first - 1));
    for (const std::size_t run : runs) {
      found.run = run;
      if (!verdict_.runs.at(run).inDoubt()) continue;
      found.status = Status::kInDoubt;
      return tell(Finding::Kind::kHash, 0);
    }

    const Computed& end = verdict_.runs[runs.back()];
    Locator locator(plan_, hashed.first > 1 ? &verdict_.runs[runs.front()] : nullptr, session_);
    found.claimed = locator.claimedHash(hashed.last);
    found.computed = hashUpTo(end, hashed.last, plan_.modulus);
    Status status = found.claimed == found.computed ? Status::kMatch : Status::kDiffers;
    if (found.claimed == (*found.computed + 1) % plan_.modulus.value()) {
      const std::optional<bool> rounded = roundsUp(hashed.last, end);
      verdict_.rounded = rounded == true;
      status = !rounded ? undecided() : *rounded ? Status::kMatch : Status::kDiffers;
    }
    for (auto run = runs.begin(); run != runs.end() && status == Status::kDiffers; ++run) {
      status = session_.statusAfterMismatch(verdict_.runs[*run]);
      found.run = *run;
    }
    found.status = status;
    if (status == Status::kDiffers) return locate(locator, end);
    tell(Finding::Kind::kHash, 0);
  }

  void locate(Locator& locator, const Computed& end) {
    locator.tryTheEnds(end);
    Location& location = verdict_.location.emplace(locator.location());
    tell(Finding::Kind::kHash, 0);
    if (!location.difference &&
        session_.maySearch(locator.costOfBisection() * end.sumSeconds, location)) {
      locator.bisect();
      location = locator.location();
    }
    tell(Finding::Kind::kLocation, 0);
  }

  void tell(Finding::Kind kind, std::size_t index) { session_.tell(verdict_, {kind, index}); }

  Verdict& verdict_;
  Plan& plan_;
  Session& session_;
};

}  // namespace

void checkHex(Verdict& verdict, Session& session) { HexCheck(verdict, session).run(); }

}  // namespace bbp::verify

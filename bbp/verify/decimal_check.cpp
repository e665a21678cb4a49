#include "bbp/verify/decimal_check.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bbp/decimal/check.h"
#include "bbp/util/time.h"
#include "bbp/verify/resources.h"
#include "bbp/verify/stored_runs.h"

namespace bbp::verify {
namespace {

Location locationOf(const decimal::Finding& wrong) {
  if (!wrong.firstWrong) return {wrong.rightUpTo + 1, wrong.wrongBy};
  const decimal::WrongDigit& digit = *wrong.firstWrong;
  return {digit.position, digit.position,
          Difference{{digit.position}, digit.from, digit.claimed, digit.right, 10}};
}

class DecimalCheck {
 public:
  DecimalCheck(Verdict& verdict, Session& session)
      : verdict_(verdict),
        session_(session),
        digits_(*verdict.plan.parsed.decimal),
        resources_(resourcesFor(session.options(), session.devices().local)),
        check_(digits_,
               {.prime = verdict.plan.modulus.value(),
                .resources = resources_,
                .stop = session.runs().common().stop,
                .pi = [this](const decimal::Query& query) { return answer(query); },
                .progress = [this](std::uint64_t /*digits*/,
                                   double done) { session_.show({clock_.seconds(), 0, done}); },
                .note = [this](const std::string& text) { session_.note(text); }}) {}

  void run() {
    keepStoredRuns(verdict_.plan, session_.options().common);
    session_.computePlanned(verdict_, verdict_.plan.runs.size());
    if (session_.stopped()) return;
    const decimal::Finding finding = checkAll();
    HashVerdict& found = verdict_.hashes.front();
    found.run = verdict_.runs.size() - 1;
    if (finding.kind == decimal::Finding::Kind::kWrong) {
      found.run = runFor(finding.evidence);
      found.status = session_.statusAfterMismatch(verdict_.runs.at(found.run.value()));
    } else if (finding.kind != decimal::Finding::Kind::kStopped) {
      found.status = Status::kMatch;
      verdict_.rounded = finding.kind == decimal::Finding::Kind::kRounded;
    } else if (verdict_.runs.back().inDoubt()) {
      found.status = Status::kInDoubt;
    } else {
      session_.runs().markStopped();
    }
    if (found.status == Status::kDiffers) verdict_.location = locationOf(finding);
    session_.tell(verdict_, {Finding::Kind::kHash});
    if (found.status != Status::kDiffers) return;
    if (!finding.firstWrong) locate(finding, verdict_.runs.at(found.run.value()).sumSeconds);
    session_.tell(verdict_, {Finding::Kind::kLocation});
  }

 private:
  decimal::Finding checkAll() {
    const std::uint64_t last = verdict_.plan.hashes.front().last;
    const std::string rest = digits_.at(last + 1, kDigitsPastLimit);
    const bool mayHoldCarry =
        !verdict_.plan.parsed.goesOn && rest.find_first_not_of('0') == std::string::npos;
    if (mayHoldCarry) {
      decimal::Finding whole = check_.check(digits_.size(), decimal::End::kOfFile);
      const bool isRightSoFar =
          whole.kind != decimal::Finding::Kind::kWrong && !rest.empty() && whole.rightUpTo >= last;
      if (isRightSoFar) whole.kind = decimal::Finding::Kind::kRight;
      if (rest.empty() || whole.kind != decimal::Finding::Kind::kWrong) return whole;
    }
    return check_.check(last, decimal::End::kCut);
  }

  void locate(const decimal::Finding& wrong, double secondsOfRun) {
    const decimal::SearchCost cost = decimal::costOfLocating(wrong, resources_);
    if (!session_.maySearch(cost.runs * secondsOfRun + cost.seconds, verdict_.location.value())) {
      return;
    }
    const std::size_t runsBefore = verdict_.runs.size();
    const decimal::Finding located = check_.locate(wrong);
    if (session_.runs().common().stop.stop_requested()) session_.runs().markStopped();
    // A drawn hash has no twin, so the run that names the digit is confirmed too.
    const std::optional<std::size_t> evidence = runFor(located.evidence);
    if (located.firstWrong && evidence) session_.runs().confirm(verdict_.runs[*evidence]);
    if (!located.firstWrong || (evidence && verdict_.runs[*evidence].confirmed == true)) {
      verdict_.location = locationOf(located);
    }
    verdict_.runs.resize(runsBefore);
  }

  [[nodiscard]] std::optional<std::size_t> runFor(const decimal::Query& query) const {
    const auto run = std::ranges::find_if(verdict_.runs, [&](const Computed& computed) {
      const Request& request = computed.request;
      return request.drawnPrime != 0 && request.position == query.hexDigits + 1 &&
             std::cmp_equal(request.count, query.count);
    });
    if (run == verdict_.runs.end()) return std::nullopt;
    return static_cast<std::size_t>(run - verdict_.runs.begin());
  }

  std::optional<decimal::Answer> answer(const decimal::Query& query) {
    if (!runFor(query)) {
      verdict_.runs.push_back(
          session_.computeMore(verdict_.plan, query.hexDigits + 1, query.count, /*hash=*/true));
    }
    const Computed& run = verdict_.runs[runFor(query).value()];
    if (!run.isSound()) return std::nullopt;
    return decimal::Answer{run.result.drawnHash.value(), run.result.digits.value()};
  }

  Verdict& verdict_;
  Session& session_;
  const decimal::Digits& digits_;
  Stopwatch clock_;
  decimal::Resources resources_;
  decimal::Check check_;
};

}  // namespace

void checkDecimal(Verdict& verdict, Session& session) { DecimalCheck(verdict, session).run(); }

}  // namespace bbp::verify

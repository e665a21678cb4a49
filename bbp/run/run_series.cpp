#include "bbp/run/run_series.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "bbp/checkpoint/certify.h"
#include "bbp/checkpoint/files.h"
#include "bbp/merge/status.h"
#include "bbp/util/time.h"

namespace bbp {
namespace {

constexpr double kQuickSeconds = 1;

// Up to here a run takes little longer than saving it would, so it is not saved at all.
constexpr std::uint64_t kNearPosition = 1'000'000;

// The two sums of a verifying run take about this many times as long as the first.
constexpr double kBothSums = 2.5;

bool passedFullAudit(const Request& request) {
  const StoredRun run = loadStoredRun({&request.checkpoint.value(), 1}, Extent::kOfFile);
  const RunStatus status = statusOf(run);
  return run.certificate().digits && status.audited.records == status.done.records &&
         (run.second || !request.verify);
}

}  // namespace

bool isStored(const std::optional<std::string>& checkpoint) {
  std::error_code ignored;
  return checkpoint && (exists(std::filesystem::symlink_status(*checkpoint, ignored)) ||
                        std::filesystem::exists(*checkpoint + kPreviousEnding, ignored));
}

void removeStored(const std::string& checkpoint) {
  std::error_code ignored;
  std::filesystem::remove(checkpoint + kPreviousEnding, ignored);
  std::filesystem::remove(checkpoint, ignored);
}

bool Computed::inDoubt() const { return result.failedCheck() || confirmed == false; }

std::string Computed::digitsAt(std::uint64_t position, std::size_t count) const {
  return result.digits.value().substr(position - request.position, count);
}

Computed RunSeries::compute(const Request& request) {
  const bool resumes = isStored(request.checkpoint);
  // If every start audited the finished runs of a check again, it might never reach the others.
  Request remaining = request;
  if (resumes && request.audit >= 1 && request.checkpoint != common_.checkpoint &&
      passedFullAudit(request)) {
    remaining.audit.reset();
  }
  Computed computed{request, run(remaining)};
  const Result& result = computed.result;
  const double seconds =
      resumes ? loadState(request.checkpoint.value()).state.seconds : result.computeSeconds;
  computed.sumSeconds = seconds / (result.verified.has_value() ? kBothSums : 1);
  computed.confirmed = result.verified;
  return computed;
}

void RunSeries::confirm(Computed& computed) {
  if (computed.confirmed.has_value() || stopped_) return;
  const Result& first = computed.result;
  Request request = computed.request;
  request.second = true;
  request.formula = first.spec.formula;
  // Doubles that are exact for one formula may not be for the other.
  if (request.arithmetic == Arithmetic::kFp64) request.arithmetic = Arithmetic::kAuto;
  const Result second = run(request);
  if (second.stopped) return;
  const Evidence evidence{WholeSum{first.spec, first.share}, WholeSum{second.spec, second.share}};
  computed.confirmed = !second.failedCheck() && !certify(evidence, request.count).failedCheck();
}

Result RunSeries::run(Request request) {
  const bool mayLeaveNoFile =
      request.checkpoint != common_.checkpoint && !isStored(request.checkpoint);
  if (mayLeaveNoFile && request.position <= kNearPosition && mayRepeat(kQuickSeconds / 2)) {
    request.checkpoint.reset();
  }
  request.stop = common_.stop;
  if (request.timeLimitSeconds) *request.timeLimitSeconds -= seconds_;
  const Stopwatch clock;
  Result result = run_(request);
  seconds_ += clock.seconds();
  if (result.unsaved) throw std::runtime_error(*result.unsaved);
  stopped_ |= result.stopped;
  const bool isRemoved = request.checkpoint && mayLeaveNoFile && !result.stopped &&
                         !result.failedCheck() && mayRepeat(result.computeSeconds);
  if (isRemoved || !request.checkpoint) unsavedSeconds_ += result.computeSeconds;
  if (isRemoved) removeStored(request.checkpoint.value());
  return result;
}

// The next start repeats the runs that left no file, and must have time for more than those.
bool RunSeries::mayRepeat(double seconds) const {
  double most = common_.checkpointSeconds;
  if (common_.timeLimitSeconds) most = std::min(most, *common_.timeLimitSeconds / 4);
  return seconds < kQuickSeconds && unsavedSeconds_ + seconds < most;
}

Request requestInSeries(Request common, std::uint64_t position, std::uint64_t count, bool hash) {
  common.position = position;
  common.count = static_cast<int>(count);
  common.countGiven = true;
  common.hash = hash;
  if (hash) common.method = Method::kPrime;
  if (!hash) common.drawnPrime = 0;
  if (!common.checkpoint) return common;
  *common.checkpoint += fmt::format(".{}+{}{}", position, count, hash ? ".hash" : "");
  if (common.formula) *common.checkpoint += fmt::format(".{}", name(*common.formula));
  return common;
}

}  // namespace bbp

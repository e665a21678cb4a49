#include "bbp/run/short_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/certify.h"
#include "bbp/devices/describe.h"
#include "bbp/run/coordinator.h"

namespace bbp {
namespace {

// One to compute and one in reserve. A device that hangs keeps these two, and gets no more.
constexpr std::size_t kSumsHeld = 2;

// How far devices may get ahead of a slow run, within a bound on memory.
constexpr std::size_t kSumsAheadOfEach = 64;
constexpr std::size_t kMostSumsAhead = 1 << 15;

// Idle devices repeat the earliest sum, in case its device hangs. The first answer counts.
constexpr int kMostHolders = 4;

// After this the scheduler takes over, which names the devices that hang.
constexpr double kLongestSilenceSeconds = 120;

constexpr Seconds kLongestWait{0.04};

}  // namespace

ShortRuns::ShortRuns(Transport& transport, std::vector<WorkerReport>& workers,
                     const Observer& observer)
    : transport_(&transport),
      workers_(&workers),
      observer_(&observer),
      held_(workers.size()),
      strikes_(workers.size()) {}

ShortRuns::~ShortRuns() { clear(); }

bool ShortRuns::hasRoom() const {
  return sums_.empty() || sums_.size() < std::min(kMostSumsAhead, kSumsAheadOfEach * held_.size());
}

void ShortRuns::add(const Request& request) {
  sums_.push_back({firstSum(request)});
  if (request.verify) sums_.push_back({verifyingSum(request)});
}

std::optional<Result> ShortRuns::take(const Request& request, const std::function<bool()>& goOn) {
  Evidence evidence;
  for (std::optional<WholeSum>* sum : {&evidence.first, &evidence.second}) {
    if (sum == &evidence.second && !request.verify) break;
    const std::optional<Answer> answer = awaitSum(goOn);
    if (answer) *sum = WholeSum{answer->task.spec, answer->share};
    if (answer && selfCheckOf(*sum) != false) continue;
    if (answer) strike(*answer);
    clear();
    return std::nullopt;
  }
  const Certificate certificate = certify(evidence, request.count);
  if (certificate.verified == false) {
    observer_->warn(fmt::format("the two formulas disagree at position {}, which is computed again",
                                request.position));
  }
  if (!certificate.digits || certificate.verified.has_value() != request.verify) {
    clear();
    return std::nullopt;
  }
  Result result;
  result.spec = evidence.first.value().spec;
  result.share = evidence.first->share;
  result.complete = true;
  result.digits = certificate.digits;
  result.selfCheck = certificate.selfCheck;
  result.verified = certificate.verified;
  return result;
}

void ShortRuns::clear() {
  for (WorkerId worker = 0; worker < held_.size(); ++worker) {
    // The last first, or the worker might start it.
    for (; !held_[worker].empty(); held_[worker].pop_back()) {
      transport_->send({Action::kCancel, worker, held_[worker].back().task});
    }
  }
  given_ = first_ += sums_.size();
  sums_.clear();
}

std::optional<Answer> ShortRuns::awaitSum(const std::function<bool()>& goOn) {
  for (double heardAt = transport_->now(); !sums_.front().answer;) {
    if (!goOn() || transport_->now() - heardAt > kLongestSilenceSeconds) return std::nullopt;
    dispatch();
    std::optional<Reply> reply = transport_->receive(kLongestWait);
    if (!reply) continue;
    heardAt = transport_->now();
    if (auto* answer = std::get_if<Answer>(&*reply)) {
      accept(std::move(*answer));
    } else {
      retire(std::get<WorkerFailure>(*reply));
    }
  }
  std::optional<Answer> answer = std::move(sums_.front().answer);
  sums_.pop_front();
  ++first_;
  return answer;
}

// Everyone gets a first sum before anyone gets a second.
void ShortRuns::dispatch() {
  for (std::size_t held = 0; held < kSumsHeld; ++held) {
    for (WorkerId worker = 0; worker < held_.size(); ++worker) {
      if ((*workers_)[worker].retired || held_[worker].size() > held) continue;
      if (given_ < first_ + sums_.size()) {
        give(worker, given_++);
      } else if (held == 0 && sums_.front().holders < kMostHolders) {
        give(worker, first_);
      }
    }
  }
}

void ShortRuns::give(WorkerId worker, std::uint64_t number) {
  Sum& sum = sums_[number - first_];
  ++sum.holders;
  held_[worker].push_back({number, sum.task});
  transport_->send({Action::kCompute, worker, sum.task});
}

// An answer counts only if it repeats a task that its worker holds.
void ShortRuns::accept(Answer answer) {
  std::vector<Held>& held = held_.at(answer.worker);
  const auto asked = std::ranges::find(held, answer.task, &Held::task);
  if (asked == held.end()) return;
  const std::uint64_t number = asked->number;
  held.erase(asked);
  if (number < first_ || sums_[number - first_].answer) return;
  ++(*workers_)[answer.worker].units;
  sums_[number - first_].answer = std::move(answer);
}

void ShortRuns::retire(const WorkerFailure& failure) {
  if (std::exchange(workers_->at(failure.worker).retired, true)) return;
  for (const Held& held : std::exchange(held_[failure.worker], {})) {
    if (held.number >= first_) --sums_[held.number - first_].holders;
  }
  const FailureReport report = reportOf(failure, *workers_);
  if (working() == 0) throw std::runtime_error(report.cause);
  observer_->warn(report.warning());
}

void ShortRuns::strike(const Answer& answer) {
  observer_->warn(
      onDevice((*workers_)[answer.worker],
               fmt::format("its sum at position {} fails the self-check, and is computed again",
                           answer.task.spec.position)));
  if (++strikes_[answer.worker] >= kMostStrikes && working() > 1) {
    retire({answer.worker, fmt::format("computed wrongly {} times", strikes_[answer.worker])});
  }
}

std::size_t ShortRuns::working() const {
  return static_cast<std::size_t>(std::ranges::count(*workers_, false, &WorkerReport::retired));
}

}  // namespace bbp

#include "bbp/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/certify.h"
#include "bbp/checkpoint/checkpoint.h"
#include "bbp/devices/describe.h"
#include "bbp/run/coordinator.h"
#include "bbp/run/last_save.h"
#include "bbp/run/progress_meter.h"

namespace bbp {
namespace {

bool isForWholeSum(const Ledger& ledger) {
  return ledger.whole().range == wholeRange(ledger.whole().spec);
}

std::optional<WholeSum> ifWhole(const Ledger& ledger) {
  if (!ledger.full() || !isForWholeSum(ledger)) return std::nullopt;
  return WholeSum{ledger.whole().spec, ledger.total()};
}

class Run {
 public:
  // `checkpoint` is null if there is none.
  Run(const Request& request, Checkpoint* checkpoint, Transport& transport,
      std::vector<WorkerReport> workers, const Observer& observer)
      : request_(request),
        checkpoint_(checkpoint),
        warn_(observer.warning),
        ledgers_(request, checkpoint != nullptr ? checkpoint->found() : std::nullopt),
        coordinator_(transport, std::move(workers), ledgers_, warn_, request.hintFor),
        meter_(observer.progress),
        // Even without --verify, use a stored second sum that is finished or being audited.
        wantsSecond_(request.verify || request.second ||
                     (ledgers_.second &&
                      (request.everySum || ledgers_.second->full() || ledgers_.auditingAll()))),
        wasFinished_(allFull()) {
    if (request.repair) checkRepair(*request.repair);
  }

  Result finish() {
    if (checkpoint_ != nullptr && !checkpoint_->found()) checkpoint_->saveSoon(ledgers_.state(0));
    Ending ending = Ending::kStopped;
    try {
      ending = computeAndCertify();
    } catch (const std::exception&) {
      saveOrWarn();
      throw;
    }
    Result result = resultAfter(ending);
    // A failed save must not hide the digits, or a dispute.
    if (result.complete || result.disputed || result.selfCheck == false) {
      saveOrWarn();
    } else if (result.stopped) {
      save();
    } else {
      result.unsaved = saveFinishedShare();
    }
    return result;
  }

 private:
  std::vector<Ledger*> wanted() {
    std::vector<Ledger*> sums;
    if (ledgers_.first && (!request_.second || ledgers_.auditingAll()))
      sums.push_back(&*ledgers_.first);
    if (wantsSecond_) sums.push_back(&ledgers_.second.value());
    return sums;
  }

  // The sum whose share is the result.
  [[nodiscard]] const Ledger& asked() const {
    return (request_.second ? ledgers_.second : ledgers_.first).value();
  }

  void checkRepair(const Interval& twinOffset) const {
    if (checkpoint_ == nullptr || !checkpoint_->found()) {
      throw std::runtime_error(
          "--repair needs the checkpoint that bbppi merge named, and there is none");
    }
    const SumSpec& spec = asked().whole().spec;
    if (spec.method != Method::kPrime || !asked().total().twin) {
      throw std::runtime_error(
          fmt::format("--repair needs a twin, and {} has none", request_.checkpoint.value()));
    }
    if (twinOffset.width() != spec.width) {
      throw std::runtime_error(
          fmt::format("the value of --repair has {} bits, but the sum in {} has {}",
                      twinOffset.width(), request_.checkpoint.value(), spec.width));
    }
  }

  [[nodiscard]] std::optional<Interval> twinOffsetOf(const Ledger& sum) const {
    if (isForWholeSum(sum)) return Interval(sum.whole().spec.width);
    return &sum == &asked() ? request_.repair : std::nullopt;
  }

  bool allFull() { return std::ranges::all_of(wanted(), &Ledger::full); }

  // A device found faulty in one sum loses its ranges in both, so repeat until nothing changes.
  Ending computeAndCertify() {
    double ofStoredWork = wasFinished_ ? request_.audit.value_or(0) : 0;
    for (bool again = true; again; ofStoredWork = 0) {
      const bool auditedAll = ledgers_.auditingAll();
      for (Ledger* sum : wanted()) {
        Ending ending = fill(*sum, ofStoredWork);
        while (ending == Ending::kDone && needsWidening(*sum)) ending = fill(widened(), 0);
        if (ending != Ending::kDone) return ending;
      }
      again = !allFull() || ledgers_.auditingAll() != auditedAll;
    }
    ledgers_.setAuditingAll(false);
    return Ending::kDone;
  }

  Ending fill(Ledger& sum, double ofStoredWork) {
    const bool all = ledgers_.auditingAll();
    const bool twice = all || !coordinator_.hasTrustedDevice();
    const AuditPolicy policy{twice ? 1 : request_.audit.value_or(kDefaultAudit),
                             all ? 1 : ofStoredWork, std::random_device{}(), twinOffsetOf(sum)};
    meter_.beginSum(sum, sum.whole().spec.formula != firstSum(request_).spec.formula);
    return coordinator_.fill(sum, policy, [this] { return heartbeat(); });
  }

  bool heartbeat() {
    meter_.update(wanted(), ledgers_.auditingAll());
    const double now = clock_.seconds();
    if (checkpoint_ != nullptr &&
        (ledgers_.takeNeedsSave() || now - savedAt_ >= request_.checkpointSeconds)) {
      checkpoint_->saveSoon(ledgers_.state(now));
      savedAt_ = now;
    }
    return !request_.stop.stop_requested() &&
           (!request_.timeLimitSeconds || now < *request_.timeLimitSeconds);
  }

  [[nodiscard]] bool needsWidening(const Ledger& sum) const {
    return request_.wantsDigits() && &sum == &ledgers_.first.value() &&
           certify({ifWhole(sum)}, request_.count).tooNarrow;
  }

  Ledger& widened() {
    const SumSpec narrow = ledgers_.first.value().whole().spec;
    const std::string problem =
        fmt::format("a sum of {} bits cannot certify the last digit", narrow.width);
    const std::optional<Task> wider = widerSum(request_, narrow);
    if (!wider) throw std::runtime_error(problem + ", and none is wider");
    warn_(fmt::format("{} (a run of 0 or F may follow it): repeating with {} bits", problem,
                      wider->spec.width));
    return ledgers_.first.value() = Ledger(*wider);
  }

  Result resultAfter(Ending ending) const {
    const Ledger& sum = asked();
    Result result;
    result.spec = sum.whole().spec;
    result.range = sum.whole().range;
    result.share = sum.total();
    if (!result.spec.hash) result.share.hash.reset();  // that of an empty sum is 0
    if (result.spec.drawnPrime == 0) result.share.drawn.reset();
    result.stopped = ending == Ending::kStopped;
    result.disputed = ending == Ending::kDisputed;
    if (ending == Ending::kUnrepaired) result.selfCheck = false;
    if (ending == Ending::kDone) result.selfCheck = selfCheckOf(ifWhole(sum));
    if (ending == Ending::kDone && request_.wantsDigits()) {
      Evidence evidence{ifWhole(sum)};
      if (wantsSecond_) evidence.second = ifWhole(ledgers_.second.value());
      const Certificate certificate = certify(evidence, request_.count);
      result.complete = certificate.complete;
      result.verified = certificate.verified;
      result.digits = certificate.failedCheck() ? certificate.rejectedDigits : certificate.digits;
      result.hash = certificate.hash;
      result.drawnHash = certificate.drawnHash;
    }
    result.computeSeconds = clock_.seconds();
    coordinator_.report(result);
    return result;
  }

  // Does not rewrite a file if nothing has been added to it.
  void save() {
    if (checkpoint_ == nullptr) return;
    const std::optional<RunState>& found = checkpoint_->found();
    if (found && savedAt_ == 0) {
      RunState state = ledgers_.state(0);
      // A new device or start alone is no reason to save.
      state.devices.resize(found->devices.size());
      state.starts = found->starts;
      if (state == found) return;
    }
    checkpoint_->save(ledgers_.state(clock_.seconds()));
  }

  // A share is of use only in its file. Returns Result::unsaved.
  std::optional<std::string> saveFinishedShare() {
    const std::optional<std::string> failure =
        keepTrying([this] { save(); }, Seconds(request_.lastSaveSeconds), request_.stop, warn_);
    if (!failure) return std::nullopt;
    return describeUnsaved(*failure, ledgers_.state(clock_.seconds()));
  }

  void saveOrWarn() {
    try {
      save();
    } catch (const std::exception& error) {
      warn_(error.what());
    }
  }

  Stopwatch clock_;
  Request request_;
  Checkpoint* checkpoint_;
  Coordinator::Warn warn_;
  RunLedgers ledgers_;
  Coordinator coordinator_;
  ProgressMeter meter_;
  bool wantsSecond_;
  bool wasFinished_;
  double savedAt_ = 0;
};

}  // namespace

Result runLocally(const Request& request, std::vector<std::unique_ptr<Backend>> backends,
                  const Observer& observer) {
  std::vector<WorkerReport> workers;
  workers.reserve(backends.size());
  for (const auto& backend : backends) workers.push_back({{0, hostName(), backend->info()}});
  LocalTransport transport(std::move(backends));
  return runOnWorkers(request, transport, std::move(workers), observer);
}

Result runOnWorkers(const Request& request, Transport& transport, std::vector<WorkerReport> workers,
                    const Observer& observer) {
  checkRequest(request);
  Observer listener = observer;
  if (!listener.warning) listener.warning = [](const std::string& /*text*/) {};
  if (!request.checkpoint) {
    return Run(request, nullptr, transport, std::move(workers), listener).finish();
  }
  Checkpoint checkpoint(*request.checkpoint, listener.warning);
  const std::optional<RunState>& stored = checkpoint.found();
  const Request resumed = stored ? resumedRequest(request, *stored) : request;
  checkRequest(resumed);
  if (stored && listener.note) listener.note("resuming from " + *request.checkpoint);
  return Run(resumed, &checkpoint, transport, std::move(workers), listener).finish();
}

}  // namespace bbp

#include "bbp/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/certify.h"
#include "bbp/checkpoint/checkpoint.h"
#include "bbp/devices/describe.h"
#include "bbp/run/completion.h"
#include "bbp/run/last_save.h"
#include "bbp/run/progress_meter.h"
#include "bbp/run/resume.h"

namespace bbp {
namespace {

// Takes the records out of `sum`.
std::optional<Ledger> ledgerOf(std::optional<StoredSum>& sum, Arithmetic arithmetic) {
  if (!sum) return std::nullopt;
  Task whole{sum->spec, sum->range};
  whole.spec.arithmetic = arithmetic;
  // The output of a merge may have more records than a run keeps, to say who computed what.
  Ledger ledger(whole, sum->finished() ? sum->records.size() : 0);
  for (Record& record : sum->records) ledger.add(std::move(record));
  sum.reset();
  return ledger;
}

std::optional<StoredSum> storedSumOf(const std::optional<Ledger>& ledger) {
  if (!ledger) return std::nullopt;
  StoredSum sum = ledger->stored();
  sum.spec.arithmetic = Arithmetic::kAuto;
  return sum;
}

std::optional<WholeSum> ifWhole(const Ledger& ledger) {
  if (!ledger.full() || ledger.whole().range != wholeRange(ledger.whole().spec))
    return std::nullopt;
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
        run_(startingState(request, checkpoint != nullptr ? checkpoint->found() : std::nullopt)),
        first_(ledgerOf(run_.first, request.arithmetic)),
        second_(ledgerOf(run_.second, request.arithmetic)),
        coordinator_(transport, std::move(workers), run_.devices, warn_, request.hintFor),
        meter_(observer.progress),
        // Even without --verify, use a stored second sum that is finished or being audited.
        wantsSecond_(request.verify || request.second ||
                     (second_ && (request.everySum || second_->full() || run_.auditingAll))) {
    if (request.repair) checkRepair(*request.repair);
  }

  Result finish() {
    if (checkpoint_ != nullptr && !checkpoint_->found()) checkpoint_->saveSoon(state(0));
    Ending ending = Ending::kStopped;
    try {
      ending = computeAndCertify();
    } catch (const std::exception&) {
      if (const std::optional<std::string> unsaved = saveOrDescribe()) warn_(*unsaved);
      throw;
    }
    Result result = resultAfter(ending);
    // A failed save must not hide the digits, or a dispute.
    if (result.complete || result.disputed || result.selfCheck == false) {
      saveOrWarn();
    } else {
      result.unsaved = saveOrDescribe();
    }
    return result;
  }

 private:
  std::vector<Ledger*> wanted() {
    std::vector<Ledger*> sums;
    if (first_ && (!request_.second || run_.auditingAll)) sums.push_back(&*first_);
    if (wantsSecond_) sums.push_back(&second_.value());
    return sums;
  }

  // The sum whose share is the result.
  [[nodiscard]] const Ledger& asked() const { return (request_.second ? second_ : first_).value(); }

  void checkRepair(const Share& twinOffset) const {
    if (checkpoint_ == nullptr || !checkpoint_->found()) {
      throw std::runtime_error(
          "--repair needs the checkpoint that bbppi merge named, and there is none");
    }
    const SumSpec& spec = asked().whole().spec;
    if (spec.method != Method::kPrime || !asked().total().twin) {
      throw std::runtime_error(
          fmt::format("--repair needs a twin, and {} has none", request_.checkpoint.value()));
    }
    if (twinOffset.sum.width() != spec.width) {
      throw std::runtime_error(
          fmt::format("the value of --repair has {} bits, but the sum in {} has {}",
                      twinOffset.sum.width(), request_.checkpoint.value(), spec.width));
    }
  }

  // A fault that is found in one sum can leave rechecks owed in the other.
  Ending computeAndCertify() {
    const std::vector<Ledger*> sums = wanted();
    double ofStoredWork = std::ranges::all_of(sums, &Ledger::full) ? request_.audit.value_or(0) : 0;
    const auto owesRechecks = [this](const Ledger* sum) {
      return !run_.owedRechecks(sum->stored()).empty();
    };
    for (bool again = true; again; ofStoredWork = 0) {
      for (Ledger* sum : sums) {
        Ending ending = complete(*sum, run_.auditingAll ? 0 : ofStoredWork);
        while (ending == Ending::kDone && needsWidening(*sum)) ending = complete(widened(), 0);
        run_.auditingAll |= ending == Ending::kDisputed;  // nobody knows which device to trust
        if (ending != Ending::kDone) return ending;
      }
      again = std::ranges::any_of(sums, owesRechecks);
    }
    run_.auditingAll = false;
    return Ending::kDone;
  }

  Ending complete(Ledger& sum, double ofStoredWork) {
    const SumSpec& spec = sum.whole().spec;
    const CompletionPolicy policy{run_.auditingAll ? 1 : request_.audit.value_or(kDefaultAudit),
                                  ofStoredWork, std::random_device{}(),
                                  &sum == &asked() ? request_.repair : std::nullopt};
    meter_.beginSum(sum.total().count, spec.method, spec.formula != run_.formula);
    const Ending ending = Completion(sum, run_, coordinator_, policy, [&](bool inDoubt) {
                            return heartbeat(sum, inDoubt);
                          }).finish();
    inDoubt_ = inDoubt_ && ending != Ending::kDone;
    return ending;
  }

  bool heartbeat(const Ledger& current, bool inDoubt) {
    ProgressMeter::Done done{.count = current.total().count};
    for (const Ledger* sum : wanted()) {
      done.cost += sum->cost() + (run_.auditingAll ? sum->auditedCost() : 0);
      done.wholeCost += sum->wholeCost() * (run_.auditingAll ? 2 : 1);
    }
    meter_.update(done);
    inDoubt = inDoubt && !current.total().isCoveredByTwin(current.whole().spec);
    // What a recheck has found is saved at once.
    const bool hasNews =
        std::exchange(inDoubt_, inDoubt) != inDoubt || repairedAtSave_ != coordinator_.repaired();
    const double now = clock_.seconds();
    if (checkpoint_ != nullptr && (hasNews || now - savedAt_ >= request_.checkpointSeconds)) {
      coordinator_.markSaved();
      checkpoint_->saveSoon(state(now));
      savedAt_ = now;
      repairedAtSave_ = coordinator_.repaired();
    }
    return !request_.stop.stop_requested() &&
           (!request_.timeLimitSeconds || now < *request_.timeLimitSeconds);
  }

  // An open disagreement is not stored. Where no twin would show it again, a restart audits all.
  [[nodiscard]] RunState state(double secondsOfThisStart) const {
    RunState state = run_;
    state.auditingAll |= inDoubt_;
    state.seconds += secondsOfThisStart;
    state.first = storedSumOf(first_);
    state.second = storedSumOf(second_);
    return state;
  }

  [[nodiscard]] bool needsWidening(const Ledger& sum) const {
    return request_.wantsDigits() && &sum == &first_.value() &&
           certify({ifWhole(sum)}, request_.count).tooNarrow;
  }

  Ledger& widened() {
    const SumSpec narrow = first_.value().whole().spec;
    const std::string problem =
        fmt::format("a sum of {} bits cannot certify the last digit", narrow.width);
    const std::optional<Task> wider = widerSum(request_, narrow);
    if (!wider) throw std::runtime_error(problem + ", and none is wider");
    warn_(fmt::format("{} (a run of 0 or F may follow it): repeating with {} bits", problem,
                      wider->spec.width));
    return first_.value() = Ledger(*wider);
  }

  Result resultAfter(Ending ending) const {
    const Ledger& sum = asked();
    Result result;
    result.spec = sum.whole().spec;
    result.range = sum.whole().range;
    result.share = sum.total();
    // Those of an empty sum are 0.
    if (!result.spec.hash) result.share.hash = result.share.twinHash = std::nullopt;
    if (result.spec.drawnPrime == 0) result.share.drawn.reset();
    result.stopped = ending == Ending::kStopped;
    result.disputed = ending == Ending::kDisputed;
    if (ending == Ending::kUnrepaired) result.selfCheck = false;
    if (ending == Ending::kDone) result.selfCheck = selfCheckOf(ifWhole(sum));
    if (ending == Ending::kDone && request_.wantsDigits()) {
      Evidence evidence{ifWhole(sum)};
      if (wantsSecond_) evidence.second = ifWhole(second_.value());
      const Certificate certificate = certify(evidence, request_.count);
      result.complete = certificate.complete;
      result.verified = certificate.verified;
      result.digits = certificate.failedCheck() ? certificate.rejectedDigits : certificate.digits;
      result.hash = certificate.hash;
      result.drawnHash = certificate.drawnHash;
    }
    result.computeSeconds = clock_.seconds();
    result.workers = coordinator_.workers();
    result.rangesAudited = coordinator_.rechecked();
    result.rangesRepaired = coordinator_.repaired();
    return result;
  }

  // Does not rewrite a file if nothing has been added to it.
  void save() {
    if (checkpoint_ == nullptr) return;
    const std::optional<RunState>& found = checkpoint_->found();
    if (found && savedAt_ == 0) {
      RunState state = this->state(0);
      // A new device or start alone is no reason to save.
      state.devices.resize(found->devices.size());
      state.starts = found->starts;
      if (state == found) return;
    }
    coordinator_.markSaved();
    checkpoint_->save(state(clock_.seconds()));
  }

  // Work that gives no digits is of use only in its file. Returns Result::unsaved.
  std::optional<std::string> saveOrDescribe() {
    const std::optional<std::string> failure =
        keepTrying([this] { save(); }, Seconds(request_.lastSaveSeconds), request_.stop, warn_);
    if (!failure) return std::nullopt;
    return describeUnsaved(*failure, state(clock_.seconds()));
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
  RunState run_;  // without the sums, which the next two hold
  std::optional<Ledger> first_;
  std::optional<Ledger> second_;
  Coordinator coordinator_;
  ProgressMeter meter_;
  bool wantsSecond_;
  bool inDoubt_ = false;
  std::uint64_t repairedAtSave_ = 0;
  double savedAt_ = 0;
};

}  // namespace

std::vector<WorkerReport> localWorkers(const std::vector<std::unique_ptr<Backend>>& backends) {
  std::vector<WorkerReport> workers;
  workers.reserve(backends.size());
  for (const auto& backend : backends) workers.push_back({{0, hostName(), backend->info()}});
  return workers;
}

Result runLocally(const Request& request, std::vector<std::unique_ptr<Backend>> backends,
                  const Observer& observer) {
  std::vector<WorkerReport> workers = localWorkers(backends);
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

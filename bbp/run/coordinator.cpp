#include "bbp/run/coordinator.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bbp/cuda/sticky_error.h"
#include "bbp/devices/describe.h"

namespace bbp {
namespace {

// A signal must end the run within half a second, saving included.
constexpr Seconds kHeartbeat{0.04};

}  // namespace

Coordinator::Coordinator(Transport& transport, std::vector<WorkerReport> workers,
                         RunLedgers& ledgers, Warn warn, const HintFinder& hintFor)
    : transport_(&transport),
      workers_(std::move(workers)),
      ledgers_(&ledgers),
      warn_(std::move(warn)),
      working_(workers_.size()) {
  for (const WorkerReport& worker : workers_) {
    WorkerInfo& info = infos_.emplace_back(ledgers.registerWorker(worker));
    if (hintFor) info.hint = hintFor(worker.info);
    hasTrustedDevice_ = hasTrustedDevice_ || (!info.retired && !worker.retired);
  }
  for (WorkerId id = 0; id < workers_.size(); ++id) {
    WorkerReport& worker = workers_[id];
    WorkerInfo& info = infos_[id];
    if (!hasTrustedDevice_ && !worker.retired) {
      info.retired = false;
      warn_(about(info.device,
                  "computed wrongly earlier in this run; there is no other device, so every new "
                  "range is computed twice"));
    }
    // If an earlier run in this MPI job retired the worker, that run has given the warning.
    if (info.retired && !worker.retired) {
      lastFailure_ = about(info.device, "computed wrongly earlier in this run, and is not used");
      warn_(lastFailure_);
    }
    info.retired = worker.retired = info.retired || worker.retired;
    if (info.retired) --working_;
  }
}

Ending Coordinator::fill(Ledger& ledger, const AuditPolicy& policy, const Heartbeat& goOn) {
  Scheduler scheduler(ledger, infos_, policy);
  bool going = scheduler.done() || goOn();
  if (going) send(scheduler.start(clock_.seconds()));
  for (double lastBeat = clock_.seconds(); going && !scheduler.done() && !scheduler.disputed() &&
                                           !scheduler.stalled() && working_ > 0;) {
    if (const std::optional<Reply> reply = transport_->receive(kHeartbeat)) {
      handle(*reply, scheduler);
    }
    const bool beat = clock_.seconds() - lastBeat >= kHeartbeat.count() / 2;
    if (beat) {
      lastBeat = clock_.seconds();
      send(scheduler.lookForOverdue(lastBeat));
    }
    // Before the heartbeat, which may save.
    for (const Incident& incident : scheduler.takeIncidents()) handle(incident);
    if (ledgers_->inDoubt()) ledgers_->setInDoubt(scheduler.inDoubt());
    if (beat) going = goOn();
  }
  send(scheduler.abandonAll());

  const SchedulerCounts& counts = scheduler.counts();
  for (WorkerId id = 0; id < workers_.size(); ++id) workers_[id].units += counts.units[id];
  audited_ += counts.audited;
  repaired_ += counts.repaired;
  if (scheduler.disputed()) return Ending::kDisputed;
  if (scheduler.unrepaired()) return Ending::kUnrepaired;
  if (scheduler.done()) return Ending::kDone;
  if (working_ == 0 && going) throw std::runtime_error(lastFailure_);
  if (scheduler.stalled() && going) {
    const auto hung = std::ranges::find(infos_, false, &WorkerInfo::retired);
    throw std::runtime_error(
        about(hung->device, fmt::format("hangs, and no device has answered for {:g} minutes",
                                        Scheduler::kStalledSeconds / 60)));
  }
  return Ending::kStopped;
}

void Coordinator::report(Result& result) const {
  result.workers = workers_;
  result.rangesAudited = audited_;
  result.rangesRepaired = repaired_;
}

void Coordinator::handle(const Reply& reply, Scheduler& scheduler) {
  if (const auto* answer = std::get_if<Answer>(&reply)) {
    send(scheduler.accept(*answer, clock_.seconds()));
    return;
  }
  const auto& failure = std::get<WorkerFailure>(reply);
  const WorkerInfo& info = infos_.at(failure.worker);
  if (info.retired) return;
  const WorkerReport& worker = workers_[failure.worker];
  const auto gpusOfRank = std::ranges::count_if(workers_, [&](const WorkerReport& other) {
    return other.rank == worker.rank && other.isGpu();
  });
  retire(info.device);
  if (failure.sticky && gpusOfRank > 1) {
    lastFailure_ =
        onRank(worker.host, worker.rank, fmt::format("{}; {}", failure.cause, cuda::kStickyAdvice));
    if (working_ > 0 && warnedSticky_.insert(worker.rank).second) {
      warn_(lastFailure_ + ". The run goes on without those that stop working");
    }
  } else {
    lastFailure_ = about(info.device, failure.cause);
    if (working_ > 0) warn_(lastFailure_ + "; it is retired, and the others go on");
  }
  send(scheduler.retire(failure.worker, clock_.seconds()));
}

void Coordinator::handle(const Incident& incident) {
  if (incident.device >= kFirstOutsider && incident.device != kSeveralDevices) return;
  const std::string range = fmt::format("{}:{}", incident.range.low, incident.range.high);
  std::string event;
  switch (incident.kind) {
    case Incident::Kind::kOverdue:
      if (!warnedOverdue_.insert(incident.device).second) return;
      event = fmt::format("hangs or crawls on the range {}{}", range,
                          working_ > 1 ? ", which goes to another device too" : "");
      break;
    case Incident::Kind::kMismatch:
      event = fmt::format("an audit disagrees with its range {}, which is computed again", range);
      ledgers_->setInDoubt(true);
      break;
    case Incident::Kind::kFaulty:
      event =
          fmt::format("computed {} wrongly; it is retired, and all its ranges are redone", range);
      ledgers_->markFaulty(incident.device);
      retire(incident.device);
      break;
    case Incident::Kind::kLastFaulty:
      event = fmt::format(
          "computed {} wrongly; there is no other device, so every range is computed twice", range);
      ledgers_->noteWrongResult(incident.device);
      ledgers_->setAuditingAll(true);
      break;
    case Incident::Kind::kDisputed:
      event = fmt::format("the computations of its range {} cannot be reconciled", range);
      ledgers_->setAuditingAll(true);
      break;
    case Incident::Kind::kTwinDiffers:
      if (!incident.culprit) {
        warn_("the sum differs from its twin, so ranges are computed again until they agree");
        return;
      }
      event = fmt::format(
          "the sum differs from its twin, and the difference points to {} in its range {}, which "
          "is computed again",
          incident.culprit->describe(), range);
      break;
    case Incident::Kind::kRepaired:
      event = fmt::format("its result for {} was wrong{}, and is repaired", range,
                          incident.culprit ? " at " + incident.culprit->describe() : "");
      ledgers_->noteWrongResult(incident.device);
      break;
  }
  warn_(about(incident.device, event));
}

void Coordinator::retire(DeviceId device) {
  const auto info = std::ranges::find(infos_, device, &WorkerInfo::device);
  if (info == infos_.end() || std::exchange(info->retired, true)) return;
  workers_[static_cast<WorkerId>(info - infos_.begin())].retired = true;
  --working_;
}

void Coordinator::send(const std::vector<Order>& orders) {
  for (const Order& order : orders) transport_->send(order);
}

std::string Coordinator::about(DeviceId device, const std::string& event) const {
  if (device == kSeveralDevices) return "one of several devices: " + event;
  const auto info = std::ranges::find(infos_, device, &WorkerInfo::device);
  if (info == infos_.end()) return onDevice(ledgers_->device(device), event);
  return onDevice(workers_[static_cast<WorkerId>(info - infos_.begin())], event);
}

}  // namespace bbp

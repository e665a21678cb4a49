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

// A GPU is known by its UUID, since its host name and rank may change between starts.
bool isSame(const StoredDevice& known, const PlacedDevice& device) {
  if (known.info.kind != device.info.kind || known.info.uuid != device.info.uuid) return false;
  return !device.info.uuid.empty() || (known.host == device.host && known.rank == device.rank &&
                                       known.info.name == device.info.name);
}

}  // namespace

std::string FailureReport::warning() const {
  return cause + (ofRank ? ". The run goes on without those that stop working"
                         : "; it is retired, and the others go on");
}

FailureReport reportOf(const WorkerFailure& failure, const std::vector<WorkerReport>& workers) {
  const WorkerReport& worker = workers.at(failure.worker);
  const auto gpusOfRank = std::ranges::count_if(workers, [&](const WorkerReport& other) {
    return other.rank == worker.rank && other.isGpu();
  });
  if (!failure.sticky || gpusOfRank <= 1) return {onDevice(worker, failure.cause)};
  return {
      onRank(worker.host, worker.rank, fmt::format("{}; {}", failure.cause, cuda::kStickyAdvice)),
      worker.rank};
}

Coordinator::Coordinator(Transport& transport, std::vector<WorkerReport> workers,
                         std::vector<StoredDevice>& devices, Warn warn, const HintFinder& hintFor)
    : transport_(&transport),
      workers_(std::move(workers)),
      devices_(&devices),
      warn_(std::move(warn)),
      working_(workers_.size()) {
  std::vector<bool> isTaken(devices.size() + workers_.size());  // no two workers get one DeviceId
  bool anyMayWork = false;
  for (const WorkerReport& worker : workers_) {
    DeviceId id = 0;
    while (id < devices.size() && (isTaken[id] || !isSame(devices[id], worker))) ++id;
    if (id == devices.size()) devices.push_back({worker});
    isTaken[id] = true;
    infos_.push_back({worker.info, id, false, hintFor ? hintFor(worker.info) : std::nullopt});
    anyMayWork = anyMayWork || (!worker.retired && devices[id].strikes < kMostStrikes);
  }
  for (WorkerId id = 0; id < workers_.size(); ++id) {
    if (workers_[id].retired) {
      retire(id);  // by an earlier run in this MPI job, which has given the warning
    } else if (devices[infos_[id].device].strikes >= kMostStrikes) {
      lastFailure_ = about(infos_[id].device,
                           fmt::format("computed wrongly several times earlier in this run, {}",
                                       anyMayWork ? "and is not used" : "but there is no other"));
      warn_(lastFailure_);
      if (anyMayWork) retire(id);
    }
  }
}

void Coordinator::carryOut(const WorkList& work, const WorkListener& listener) {
  if ((work.gaps.empty() && work.rechecks.empty()) || !listener.goOn(false)) return;
  Scheduler scheduler(work, infos_, transport_->now());
  bool going = true;
  for (double lastBeat = transport_->now();
       going && !scheduler.done() && !scheduler.stalled() && working_ > 0;) {
    send(scheduler.dispatch());
    const std::optional<Reply> reply = transport_->receive(kHeartbeat);
    const double now = transport_->now();
    if (const auto* answer = reply ? std::get_if<Answer>(&*reply) : nullptr) {
      if (const std::optional<NewRecord> made = scheduler.accept(*answer, now)) {
        ++workers_[made->worker].units;
        listener.take(*made);
      }
    } else if (reply) {
      handle(std::get<WorkerFailure>(*reply), scheduler);
    }
    const bool beat = now - lastBeat >= kHeartbeat.count() / 2;
    if (beat) {
      lastBeat = now;
      for (const Overdue& overdue : scheduler.lookForOverdue(now)) handle(overdue);
    }
    while (const std::optional<Verdict> verdict = scheduler.nextVerdict(listener.witness)) {
      ++rechecked_;
      if (verdict->right && !verdict->isBorneOut()) ++repaired_;
      going = listener.goOnAfter(*verdict) && going;
      for (const Record& wrong : verdict->wrong) strike(wrong, *verdict->right, scheduler);
    }
    // After the verdicts, since it may save.
    if (beat || !going || working_ == 0) going = listener.goOn(scheduler.inDoubt()) && going;
  }
  const bool isStuck = going && !scheduler.done();
  send(scheduler.abandonAll());
  if (!isStuck) return;
  if (working_ == 0) throw std::runtime_error(lastFailure_);
  const auto hung = std::ranges::find(infos_, false, &WorkerInfo::retired);
  throw std::runtime_error(
      about(hung->device, fmt::format("hangs, and no device has answered for {:g} minutes",
                                      Scheduler::kStalledSeconds / 60)));
}

bool Coordinator::trusts(DeviceId device) const {
  return device == kSeveralDevices ||
         (!(*devices_)[device].computedWrongly() && !troubled_.contains(device));
}

void Coordinator::markSaved() {
  const std::string date = dateNow();
  for (const WorkerInfo& info : infos_) {
    if (!info.retired) (*devices_)[info.device].saved = date;
  }
}

void Coordinator::handle(const WorkerFailure& failure, Scheduler& scheduler) {
  if (infos_.at(failure.worker).retired) return;
  retire(failure.worker);
  scheduler.retire(failure.worker);
  const FailureReport report = reportOf(failure, workers_);
  lastFailure_ = report.cause;
  if (working_ > 0 && (!report.ofRank || warnedSticky_.insert(*report.ofRank).second)) {
    warn_(report.warning());
  }
}

void Coordinator::handle(const Overdue& overdue) {
  if (!troubled_.insert(infos_[overdue.worker].device).second) return;
  warn_(onDevice(
      workers_[overdue.worker],
      fmt::format("hangs or crawls on the range {}:{}{}", overdue.range.low, overdue.range.high,
                  working_ > 1 ? ", which goes to another device too" : "")));
}

void Coordinator::strike(const Record& wrong, const Record& right, Scheduler& scheduler) {
  if (wrong.device == kSeveralDevices) return;
  StoredDevice& device = (*devices_)[wrong.device];
  const std::optional<Share> difference = wrong.share.twinMinusSum();
  device.evadedTwin |= difference && difference->agreesWith(right.share.twinMinusSum().value());
  const WorkerId worker = workerOf(wrong.device);
  // An overdue device may never answer again, so it is no substitute.
  const bool isNeeded = scheduler.available().size() == scheduler.available().count(wrong.device);
  if (++device.strikes < kMostStrikes || worker == infos_.size() || infos_[worker].retired ||
      isNeeded) {
    return;
  }
  retire(worker);
  scheduler.retire(worker);
  warn(wrong.device, fmt::format("computed wrongly {} times, and is retired", device.strikes));
}

void Coordinator::retire(WorkerId worker) {
  infos_[worker].retired = workers_[worker].retired = true;
  troubled_.insert(infos_[worker].device);
  --working_;
}

void Coordinator::send(const std::vector<Order>& orders) {
  for (const Order& order : orders) transport_->send(order);
}

WorkerId Coordinator::workerOf(DeviceId device) const {
  return static_cast<WorkerId>(std::ranges::find(infos_, device, &WorkerInfo::device) -
                               infos_.begin());
}

std::string Coordinator::about(DeviceId device, const std::string& event) const {
  if (device == kSeveralDevices) return "one of several devices: " + event;
  const WorkerId worker = workerOf(device);
  if (worker == infos_.size()) return onDevice(devices_->at(device), event);
  return onDevice(workers_[worker], event);
}

}  // namespace bbp

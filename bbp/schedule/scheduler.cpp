#include "bbp/schedule/scheduler.h"

#include <algorithm>
#include <utility>

namespace bbp {
namespace {

// One to compute and one in reserve, so that a worker never waits for the coordinator.
constexpr std::size_t kUnitsAhead = 2;

// The timeout for a silent worker is a share of the run, within limits. Far positions, whose tables
// take seconds to build, are long runs.
constexpr double kTimeoutShare = 0.05;
constexpr double kLeastTimeout = 2;
constexpr double kMostTimeout = 30;

// A worker keeps to one arithmetic for a whole sum, since it builds its tables anew for each spec.
SumSpec specFor(const WorkerInfo& info, SumSpec spec) {
  if (!info.hint || spec.arithmetic != Arithmetic::kAuto) return spec;
  const Arithmetic faster = info.hint->arithmetic;
  if (faster != Arithmetic::kFp64 || fp64IsExact(spec, wholeRange(spec))) spec.arithmetic = faster;
  return spec;
}

}  // namespace

Scheduler::Scheduler(const WorkList& work, const std::vector<WorkerInfo>& infos, double now)
    : model_(work.whole.spec),
      wholeRunCost_(model_.cost(wholeRange(work.whole.spec))),
      backlog_(model_, work.gaps, infos.size()),
      workers_(infos),
      sizer_(workers_, model_.cost(work.whole.range), work.audit, work.seed),
      rechecks_(work.whole.spec, model_, workers_.available(), work.seed),
      now_(now),
      availableAt_(now) {
  for (const WorkerInfo& info : infos) {
    specs_.push_back(specFor(info, work.whole.spec));
    automatic_.push_back(info.info.automatic);
  }
  for (const Recheck& recheck : work.rechecks) rechecks_.add(recheck);
  if (workers_.working() == 0) return;
  workers_.setTimeout(std::clamp(kTimeoutShare * wholeRunCost_ / workers_.totalSpeed(),
                                 kLeastTimeout, kMostTimeout));
  // Everyone gets a first unit before anyone gets a second.
  for (WorkerId worker = 0; worker < workers_.size(); ++worker) {
    if (!workers_.retired(worker)) giveNext(worker);
    withRoom_.push_back(worker);
  }
}

std::optional<NewRecord> Scheduler::accept(const Answer& answer, double now) {
  now_ = now;
  const std::optional<Assignment> assignment = workers_.takeBack(answer.worker, answer.task, now);
  if (!assignment) return std::nullopt;
  workers_.measure(answer.worker, assignment->cost, answer.seconds);
  withRoom_.push_back(answer.worker);
  if (assignment->attempt) {
    rechecks_.accept(*assignment->attempt, answer.task.range, answer.share);
    return std::nullopt;
  }
  const OpenUnit unit = open_.close(answer.task.range);
  for (const WorkerId holder : unit.holders) {
    if (holder != answer.worker) cancel(holder, {specs_[holder], unit.range});
  }
  const Record record{unit.range, answer.share, workers_.device(answer.worker)};
  if (unit.rechecked) rechecks_.add(Recheck(record));
  return NewRecord{record, answer.worker, unit.rechecked};
}

std::optional<Verdict> Scheduler::nextVerdict(const Witness& witness) {
  // If all are overdue there is no better worker to prefer, so idle ones count as available again.
  if (available().empty()) {
    for (const WorkerId worker : workers_.idle()) workers_.clearOverdue(worker);
  }
  return rechecks_.nextVerdict(witness);
}

std::vector<Order> Scheduler::dispatch() {
  if (!available().empty()) availableAt_ = now_;
  for (const WorkerId worker : std::exchange(withRoom_, {})) supply(worker);
  for (auto next = workers_.idle().begin(); next != workers_.idle().end();) {
    if (backlog_.empty() && open_.empty() && !rechecks_.anyWaiting()) break;
    supply(*next++);
  }
  return std::exchange(orders_, {});
}

std::vector<Order> Scheduler::abandonAll() {
  for (WorkerId worker = 0; worker < workers_.size(); ++worker) {
    // The last first, or the worker might start it.
    while (!workers_.held(worker).empty()) cancel(worker, workers_.held(worker).back().task);
  }
  return std::exchange(orders_, {});
}

void Scheduler::supply(WorkerId worker) {
  if (workers_.retired(worker)) return;
  const std::size_t units =
      workers_.available().contains(workers_.device(worker)) ? kUnitsAhead : 1;
  while (workers_.held(worker).size() < units && giveNext(worker)) {
  }
  if (workers_.held(worker).empty() && !open_.empty()) giveUnit(worker, open_.bestToRepeat());
}

// Overdue workers get only new units, and become available again by answering one.
bool Scheduler::giveNext(WorkerId worker) {
  const DeviceId device = workers_.device(worker);
  const bool trusted = workers_.available().contains(device);
  if (const std::optional<Range> overdue = trusted ? open_.takeOverdue(worker) : std::nullopt) {
    giveUnit(worker, *overdue);
    return true;
  }
  if (trusted && rechecks_.findWorkFor(device, now_)) {
    const auto [attempt, task] = rechecks_.cutPiece(device, sizer_.pieceOfRecheck(worker),
                                                    specs_[worker].arithmetic, automatic_[worker]);
    workers_.give(worker, {task, model_.cost(task.range), attempt}, now_);
    orders_.push_back({Action::kCompute, worker, task});
    return true;
  }
  if (backlog_.empty()) return false;
  // No unit is a whole sum, which would agree with its twin however often it was counted.
  const UnitSizer::Unit unit = sizer_.newUnit(worker, backlog_.cost());
  const Range range =
      backlog_.take(worker, std::min(unit.cost, wholeRunCost_ / 2), workers_.speed(worker));
  open_.open(range, unit.rechecked);
  giveUnit(worker, range);
  return true;
}

void Scheduler::giveUnit(WorkerId worker, Range range) {
  const Task task{specs_[worker], range};
  open_.addHolder(range, worker, workers_.give(worker, {task, model_.cost(range), {}}, now_));
  orders_.push_back({Action::kCompute, worker, task});
}

void Scheduler::cancel(WorkerId worker, const Task& task) {
  orders_.push_back({Action::kCancel, worker, task});
  workers_.takeBack(worker, orders_.back().task, now_);
  withRoom_.push_back(worker);
}

}  // namespace bbp

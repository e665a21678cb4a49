#include "bbp/schedule/scheduler.h"

#include <algorithm>
#include <utility>

namespace bbp {
namespace {

// One to compute and one in reserve, so that a worker never waits for the coordinator.
constexpr std::size_t kUnitsAhead = 2;

// A unit idles a GPU for about 0.3 ms and costs two messages, which favours long ones. Progress is
// seen, work kept and a fault repaired only by whole units, which favours short ones.
constexpr double kUsualUnitSeconds = 0.1;
constexpr double kUnitsInLongRun = 500;

// With many workers, units are longer still until the finish, to keep answers below this rate.
constexpr double kMostAnswersPerSecond = 2000;

// Near the finish, the units that the workers hold add up to half of the backlog.
constexpr double kFinishDivisor = 2 * kUnitsAhead;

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

Scheduler::Scheduler(Ledger& ledger, const std::vector<WorkerInfo>& infos,
                     const AuditPolicy& policy)
    : ledger_(&ledger),
      backlog_(ledger.model(), ledger.gaps(), infos.size()),
      workers_(infos),
      sampler_(policy, infos.size()),
      auditor_(ledger.whole().spec, ledger.model(), workers_.available(), policy.seed),
      repair_(ledger, policy.twinOffset),
      counts_{std::vector<std::uint64_t>(infos.size())} {
  for (const WorkerInfo& info : infos) {
    specs_.push_back(specFor(info, ledger.whole().spec));
    fastDoubles_.push_back(info.info.fastDoubles);
    if (info.retired) repair_.suspect(info.device);
  }
  auditRecords();
  advanceRepair();
}

std::vector<Order> Scheduler::start(double now) {
  now_ = availableAt_ = now;
  if (workers_.working() == 0) return {};
  const double wholeRun = ledger_->model().cost(wholeRange(ledger_->whole().spec));
  workers_.setTimeout(
      std::clamp(kTimeoutShare * wholeRun / workers_.totalSpeed(), kLeastTimeout, kMostTimeout));
  // Everyone gets a first unit before anyone gets a second.
  for (WorkerId worker = 0; worker < workers_.size(); ++worker) {
    if (!workers_.retired(worker)) giveNext(worker);
    withRoom_.push_back(worker);
  }
  return dispatch();
}

std::vector<Order> Scheduler::accept(const Answer& answer, double now) {
  now_ = now;
  const std::optional<Assignment> assignment = workers_.takeBack(answer.worker, answer.task, now);
  if (!assignment) return {};
  workers_.measure(answer.worker, assignment->cost, answer.seconds);
  withRoom_.push_back(answer.worker);
  if (!assignment->check) {
    addToLedger(answer);
  } else {
    const DeviceId author = auditor_.checks().at(*assignment->check).audit.author();
    const auto mismatch = auditor_.accept(*assignment->check, answer.task.range, answer.share);
    if (!finishRepair() && mismatch) report(Incident::Kind::kMismatch, author, *mismatch);
  }
  return dispatch();
}

std::vector<Order> Scheduler::retire(WorkerId worker, double now) {
  now_ = now;
  if (!workers_.retired(worker)) remove(worker);
  return dispatch();
}

// An overdue worker keeps its units, since it may be the only one or merely slow.
std::vector<Order> Scheduler::lookForOverdue(double now) {
  now_ = now;
  if (!workers_.available().empty()) availableAt_ = now;
  while (const std::optional<WorkerId> worker = workers_.nextOverdue(now)) {
    incidents_.push_back({Incident::Kind::kOverdue, workers_.device(*worker),
                          workers_.held(*worker).front().task.range});
    repair_.suspect(workers_.device(*worker));
    if (workers_.available().empty()) continue;
    abandonChecksOf(*worker);
    backlog_.endLease(*worker);
    for (const Assignment& assignment : workers_.held(*worker))
      open_.markOverdue(assignment.task.range);
  }
  reassignSlowChecks();
  return dispatch();
}

std::vector<Order> Scheduler::abandonAll() {
  for (WorkerId worker = 0; worker < workers_.size(); ++worker) {
    // The last first, or the worker might start it.
    while (!workers_.held(worker).empty()) cancel(worker, workers_.held(worker).back().task);
  }
  return std::exchange(orders_, {});
}

double Scheduler::runSeconds() const { return ledger_->wholeCost() / workers_.totalSpeed(); }

double Scheduler::unitSeconds() const {
  const double usual = std::max(kUsualUnitSeconds, runSeconds() / kUnitsInLongRun);
  const double quiet = static_cast<double>(workers_.working()) / kMostAnswersPerSecond;
  return std::max(std::min(usual, kLongestUnitSeconds), quiet);
}

// Acts on verdicts, and then leaves no worker with room for work that it could do.
std::vector<Order> Scheduler::dispatch() {
  if (!workers_.available().empty()) availableAt_ = now_;
  // If all are overdue there is no better worker to prefer, so idle ones count as available again.
  if (workers_.available().empty()) {
    for (const WorkerId worker : workers_.idle()) workers_.clearOverdue(worker);
  }
  while (const std::optional<Auditor::Judged> judged = auditor_.nextJudged()) {
    applyVerdict(judged->audit, judged->verdict);
  }
  if (!disputed_) {
    advanceRepair();
    for (const WorkerId worker : std::exchange(withRoom_, {})) supply(worker);
    for (auto next = workers_.idle().begin(); next != workers_.idle().end();) {
      if (backlog_.empty() && open_.empty() && !auditor_.anyWaiting()) break;
      supply(*next++);
    }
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
  if (trusted && auditor_.findWorkFor(device, now_)) {
    const double cost = workers_.sizeNextUnit(worker, unitSeconds());
    const auto [check, task] =
        auditor_.cutPiece(device, cost, specs_[worker].arithmetic, fastDoubles_[worker]);
    workers_.give(worker, {task, ledger_->model().cost(task.range), check}, now_);
    orders_.push_back({Action::kCompute, worker, task});
    return true;
  }
  if (backlog_.empty()) return false;

  double seconds = unitSeconds();
  if (workers_.working() > 1) {
    seconds = std::min(seconds, backlog_.cost() / workers_.totalSpeed() / kFinishDivisor);
  }
  const double cost = workers_.sizeNextUnit(worker, seconds);
  const double speed = workers_.speed(worker);
  const std::optional<double> sample =
      sampler_.sample(worker, cost, speed, runSeconds(), unitSeconds());
  const Range range = backlog_.take(worker, sample.value_or(cost), speed);
  open_.open(range, sample.has_value());
  giveUnit(worker, range);
  return true;
}

void Scheduler::giveUnit(WorkerId worker, Range range) {
  const Task task{specs_[worker], range};
  open_.addHolder(range, worker,
                  workers_.give(worker, {task, ledger_->model().cost(range), {}}, now_));
  orders_.push_back({Action::kCompute, worker, task});
}

void Scheduler::cancel(WorkerId worker, const Task& task) {
  orders_.push_back({Action::kCancel, worker, task});
  workers_.takeBack(worker, orders_.back().task, now_);
  withRoom_.push_back(worker);
}

void Scheduler::addToLedger(const Answer& answer) {
  const OpenUnit unit = open_.close(answer.task.range);
  const Record record{unit.range, answer.share, workers_.device(answer.worker)};
  const bool audited = unit.forAudit || sampler_.takesAll();
  ledger_->add(record, audited);
  if (audited) auditor_.add(Audit(record));
  ++counts_.units[answer.worker];
  for (const WorkerId holder : unit.holders) {
    if (holder != answer.worker) cancel(holder, {specs_[holder], unit.range});
  }
}

void Scheduler::remove(WorkerId worker) {
  abandonChecksOf(worker);
  while (!workers_.held(worker).empty()) {
    const Task task = workers_.held(worker).back().task;
    cancel(worker, task);
    if (open_.removeHolder(task.range, worker)) backlog_.giveBack(task.range);
  }
  backlog_.endLease(worker);
  workers_.retire(worker);
  repair_.suspect(workers_.device(worker));
}

}  // namespace bbp

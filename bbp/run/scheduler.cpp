#include "bbp/run/scheduler.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace bbp {
namespace {

// One to compute and one in reserve, so that a worker never waits for the coordinator.
constexpr std::size_t kUnitsAhead = 2;

// A unit idles a GPU for about 0.3 ms and costs two messages, which favours long ones. Progress is
// seen, and work kept, only by whole units, which favours short ones.
constexpr double kUsualUnitSeconds = 0.25;
constexpr double kLongestUnitSeconds = 4;
constexpr double kUnitsInLongRun = 500;

// Near the finish, the units that the workers hold add up to half of the backlog.
constexpr double kFinishDivisor = 2 * kUnitsAhead;

}  // namespace

Scheduler::Scheduler(const Task& whole, Ledger ledger, const std::vector<DeviceInfo>& devices)
    : job_(whole.job),
      model_(whole.job),
      ledger_(std::move(ledger)),
      backlog_(model_, ledger_.gaps(whole.range), devices.size()) {
  if (devices.empty()) throw std::invalid_argument("a run needs at least one device");
  for (const DeviceInfo& device : devices) {
    workers_.push_back({Pace(device)});
    totalSpeed_ += workers_.back().pace.speed();
  }
}

std::vector<Order> Scheduler::start(double now) {
  std::vector<Order> orders;
  // Everyone gets a first unit before anyone gets a second.
  for (WorkerId worker = 0; worker < workers_.size() && !backlog_.empty(); ++worker) {
    orders.push_back(assign(openUnitFor(worker), worker, now));
  }
  for (WorkerId worker = 0; worker < workers_.size(); ++worker) supply(worker, now, orders);
  return orders;
}

std::vector<Order> Scheduler::accept(const Answer& answer, double now) {
  const auto found = open_.find(answer.task.range.low);
  const bool awaited = found != open_.end() && answer.task == Task{job_, found->second.range} &&
                       found->second.holders.contains(answer.worker);
  if (!awaited) return {};

  record(answer, found->second.cost);
  const OpenUnit unit = std::move(found->second);
  open_.erase(found);
  needs_.erase(needOf(unit));

  std::vector<Order> orders;
  for (const WorkerId holder : unit.holders) {
    if (holder != answer.worker) orders.push_back({Action::kCancel, holder, answer.task});
    --workers_[holder].held;
    supply(holder, now, orders);
  }
  return orders;
}

Scheduler::Need Scheduler::needOf(const OpenUnit& unit) {
  return {unit.holders.size(), -unit.due, unit.range.low};
}

double Scheduler::unitSeconds() const {
  const double runSeconds = (costDone_ + backlog_.cost()) / totalSpeed_;
  const double seconds =
      std::clamp(runSeconds / kUnitsInLongRun, kUsualUnitSeconds, kLongestUnitSeconds);
  if (workers_.size() == 1) return seconds;
  return std::min(seconds, backlog_.cost() / totalSpeed_ / kFinishDivisor);
}

void Scheduler::record(const Answer& answer, double cost) {
  ledger_.add({answer.task.range, answer.share, answer.worker});
  costDone_ += cost;
  WorkerState& worker = workers_[answer.worker];
  ++worker.units;
  const double oldSpeed = worker.pace.speed();
  worker.pace.measure(cost, answer.seconds);
  totalSpeed_ += worker.pace.speed() - oldSpeed;
}

// Leaves the worker with something to do, unless the sum is done.
void Scheduler::supply(WorkerId worker, double now, std::vector<Order>& orders) {
  while (workers_[worker].held < kUnitsAhead && !backlog_.empty()) {
    orders.push_back(assign(openUnitFor(worker), worker, now));
  }
  if (workers_[worker].held == 0 && !needs_.empty()) {
    orders.push_back(assign(open_.at(needs_.begin()->low), worker, now));
  }
}

Scheduler::OpenUnit& Scheduler::openUnitFor(WorkerId worker) {
  Pace& pace = workers_[worker].pace;
  const Range range = backlog_.take(worker, pace.sizeNextUnit(unitSeconds()), pace.speed());
  return open_[range.low] = {range, model_.cost(range)};
}

Order Scheduler::assign(OpenUnit& unit, WorkerId worker, double now) {
  WorkerState& state = workers_[worker];
  const double begins = state.held == 0 ? now : std::max(now, state.busyUntil);
  state.busyUntil = begins + unit.cost / state.pace.speed();
  ++state.held;

  needs_.erase(needOf(unit));
  unit.due = unit.holders.empty() ? state.busyUntil : std::min(unit.due, state.busyUntil);
  unit.holders.insert(worker);
  needs_.insert(needOf(unit));
  return {Action::kCompute, worker, {job_, unit.range}};
}

}  // namespace bbp

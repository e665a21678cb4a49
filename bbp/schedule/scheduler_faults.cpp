// The scheduler takes work back from workers that fail, hang or crawl.
#include <algorithm>
#include <cmath>
#include <map>

#include "bbp/schedule/scheduler.h"

namespace bbp {
namespace {

// An idle worker starts another's recheck afresh if it would be faster by this factor, and by these
// seconds on top.
constexpr double kWorthwhileSeconds = 0.25;
constexpr double kWorthwhileFactor = 4;

}  // namespace

void Scheduler::retire(WorkerId worker) {
  if (workers_.retired(worker)) return;
  abandonAttemptsOf(worker);
  while (!workers_.held(worker).empty()) {
    const Task task = workers_.held(worker).back().task;
    cancel(worker, task);
    if (open_.removeHolder(task.range, worker)) backlog_.giveBack(task.range);
  }
  backlog_.endLease(worker);
  workers_.retire(worker);
}

// An overdue worker keeps its units, since it may be the only one or merely slow.
std::vector<Overdue> Scheduler::lookForOverdue(double now) {
  now_ = now;
  if (!available().empty()) availableAt_ = now;
  std::vector<Overdue> found;
  while (const std::optional<WorkerId> worker = workers_.nextOverdue(now)) {
    found.push_back({*worker, workers_.held(*worker).front().task.range});
    if (available().empty()) continue;
    abandonAttemptsOf(*worker);
    backlog_.endLease(*worker);
    for (const Assignment& assignment : workers_.held(*worker))
      open_.markOverdue(assignment.task.range);
  }
  reassignSlowAttempts();
  return found;
}

void Scheduler::abandonAttempt(AttemptId id, std::optional<DeviceId> successor) {
  const WorkerId worker = workers_.workerOf(rechecks_.attempts().at(id).device).value();
  const std::deque<Assignment> held = workers_.held(worker);
  for (const Assignment& assignment : held) {
    if (assignment.attempt == id) cancel(worker, assignment.task);
  }
  rechecks_.abandon(id, successor, now_);
}

void Scheduler::abandonAttemptsOf(WorkerId worker) {
  for (auto next = rechecks_.attempts().begin(); next != rechecks_.attempts().end();) {
    const auto& [id, attempt] = *next++;
    if (attempt.device == workers_.device(worker)) abandonAttempt(id);
  }
}

// A slow device must not hold up the finish with a recheck either. The successor may be the author.
void Scheduler::reassignSlowAttempts() {
  std::multimap<double, WorkerId, std::greater<>> idle;
  for (const WorkerId worker : workers_.idle()) {
    if (available().contains(workers_.device(worker))) idle.emplace(workers_.speed(worker), worker);
  }
  const auto& attempts = rechecks_.attempts();
  for (auto next = attempts.begin(); next != attempts.end() && !idle.empty();) {
    const auto& [id, attempt] = *next++;
    const auto [speed, successor] = *idle.begin();
    if (attempt.recheck.contested() || attempt.device == workers_.device(successor)) continue;
    const double cost = model_.cost(attempt.recheck.original().range);
    const WorkerId slow = workers_.workerOf(attempt.device).value();
    const double due = attempt.startedAt + cost / workers_.speed(slow);
    // An attempt that is late is taken to need as long again.
    if (std::abs(due - now_) < kWorthwhileFactor * cost / speed + kWorthwhileSeconds) continue;
    if (due < now_) workers_.markOverdue(slow);  // or two hung workers could pass it back and forth
    abandonAttempt(id, workers_.device(successor));
    withRoom_.push_back(successor);
    idle.erase(idle.begin());
  }
}

}  // namespace bbp

// Decides who computes what: new ranges, and records again. When nothing is left, idle workers
// repeat the units that others still hold, and the first answer counts. So a slow or stalled device
// cannot hold up the run.
//
// It has no threads and no clock, so a simulation can drive it. In a healthy run each answer and
// each order takes time logarithmic in the number of workers.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "bbp/schedule/backlog.h"
#include "bbp/schedule/open_units.h"
#include "bbp/schedule/protocol.h"
#include "bbp/schedule/recheck_queue.h"
#include "bbp/schedule/unit_sizer.h"
#include "bbp/schedule/worker_table.h"

namespace bbp {

// What is to be computed of one sum.
struct WorkList {
  Task whole;                    // the sum, and the range that the run is to cover
  std::vector<Range> gaps = {};  // for the first time; they ascend
  double audit = 0;              // the share of that to recheck as it is done; 1 for all
  std::vector<Recheck> rechecks = {};
  std::uint64_t seed = 0;
};

struct NewRecord {
  Record record;
  WorkerId worker;
  bool rechecked;  // a verdict on it will follow
};

struct Overdue {
  WorkerId worker;
  Range range;
};

class Scheduler {
 public:
  // Far longer than any unit or table takes on a device that merely crawls.
  static constexpr double kStalledSeconds = 1800;

  // `now` is in seconds from any fixed moment.
  Scheduler(const WorkList& work, const std::vector<WorkerInfo>& infos, double now);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  std::optional<NewRecord> accept(const Answer& answer, double now);
  void retire(WorkerId worker);
  std::vector<Overdue> lookForOverdue(double now);  // at least ten times a second

  // After any of those three, there may be verdicts. Take them all before dispatch().
  std::optional<Verdict> nextVerdict(const Witness& witness = {});

  // Each returns the orders to send, in sequence. This one leaves no worker with room for work.
  std::vector<Order> dispatch();
  std::vector<Order> abandonAll();

  [[nodiscard]] bool done() const { return backlog_.empty() && open_.empty() && rechecks_.idle(); }
  // Every worker that is left has been overdue for kStalledSeconds.
  [[nodiscard]] bool stalled() const { return now_ - availableAt_ >= kStalledSeconds; }
  [[nodiscard]] bool inDoubt() const { return rechecks_.inDoubt(); }
  // Those that are neither retired nor overdue.
  [[nodiscard]] const std::set<DeviceId>& available() const { return workers_.available(); }

 private:
  // Giving work out: scheduler.cpp.
  void supply(WorkerId worker);
  bool giveNext(WorkerId worker);
  void giveUnit(WorkerId worker, Range range);
  void cancel(WorkerId worker, const Task& task);

  // Taking it back from workers that fail or are slow: scheduler_faults.cpp.
  void abandonAttempt(AttemptId id, std::optional<DeviceId> successor = {});
  void abandonAttemptsOf(WorkerId worker);
  void reassignSlowAttempts();

  CostModel model_;
  double wholeRunCost_;         // with the other parts, if this is one
  std::vector<SumSpec> specs_;  // by worker: the sum's, in the arithmetic of the worker's hint
  std::vector<Arithmetic> automatic_;  // by worker, as in DeviceInfo
  Backlog backlog_;
  WorkerTable workers_;
  UnitSizer sizer_;
  OpenUnits open_;
  RecheckQueue rechecks_;

  double now_;
  double availableAt_;  // when a worker was last seen that is not overdue
  std::vector<Order> orders_;
  std::vector<WorkerId> withRoom_;  // have lost a unit since they were last given work
};

}  // namespace bbp

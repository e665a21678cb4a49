// What each worker of a sum holds, how fast it is, and whether it is overdue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "bbp/backend.h"
#include "bbp/schedule/protocol.h"
#include "bbp/schedule/recheck_queue.h"

namespace bbp {

// How fast one worker is, and so how large its next unit may be. Costs are those of CostModel.
class SpeedEstimate {
 public:
  explicit SpeedEstimate(const DeviceInfo& device);
  explicit SpeedEstimate(const DeviceHint& hint);

  // In cost per second. Until a unit is measured it is the hint, or a guess from the kind of
  // device.
  [[nodiscard]] double speed() const { return speed_; }

  void measure(double cost, double seconds);

  // The cost of the next unit: about `seconds` of work, once the units have grown that far.
  double sizeNextUnit(double seconds);

 private:
  double speed_;
  double costLimit_;
  double recentCost_ = 0;
  double recentSeconds_ = 0;
  std::optional<double> quickestSeconds_;  // bounds the fixed cost of a unit
};

struct WorkerInfo {
  DeviceInfo info;
  DeviceId device = 0;  // different for each
  bool retired = false;
  std::optional<DeviceHint> hint = {};
};

struct Assignment {
  Task task;
  double cost = 0;
  std::optional<AttemptId> attempt;  // if it is a piece of a recheck
};

class WorkerTable {
 public:
  explicit WorkerTable(const std::vector<WorkerInfo>& infos);

  [[nodiscard]] std::size_t size() const { return workers_.size(); }
  [[nodiscard]] std::size_t working() const { return working_; }
  [[nodiscard]] double totalSpeed() const { return totalSpeed_; }
  [[nodiscard]] std::optional<WorkerId> workerOf(DeviceId device) const;

  // The devices that are neither retired nor overdue, and the unretired workers that hold nothing.
  [[nodiscard]] const std::set<DeviceId>& available() const { return available_; }
  [[nodiscard]] const std::set<WorkerId>& idle() const { return idle_; }

  [[nodiscard]] DeviceId device(WorkerId id) const { return workers_[id].device; }
  [[nodiscard]] bool retired(WorkerId id) const { return workers_[id].retired; }
  [[nodiscard]] double speed(WorkerId id) const { return workers_[id].estimate.speed(); }
  [[nodiscard]] const std::deque<Assignment>& held(WorkerId id) const { return workers_[id].held; }
  double sizeNextUnit(WorkerId id, double seconds) {
    return workers_[id].estimate.sizeNextUnit(seconds);
  }

  // How long a worker may be silent, on top of several times what its unit should take.
  void setTimeout(double seconds) { timeout_ = seconds; }

  // Returns when the answer is expected.
  double give(WorkerId id, const Assignment& assignment, double now);

  // Nothing if the worker does not hold the task, as when its answer comes late.
  std::optional<Assignment> takeBack(WorkerId id, const Task& task, double now);

  // For each answer that counts. It also clears the worker of being overdue.
  void measure(WorkerId id, double cost, double seconds);

  // A worker whose time is up. It is slower than thought, and its next timeout is longer.
  std::optional<WorkerId> nextOverdue(double now);

  // An overdue worker is not available.
  void markOverdue(WorkerId id);
  void clearOverdue(WorkerId id);

  // It must hold nothing.
  void retire(WorkerId id);

 private:
  struct Worker {
    DeviceId device;
    SpeedEstimate estimate;
    bool retired = false;
    int timesOverdue = 0;  // since its last answer
    std::deque<Assignment> held = {};
    double frontSince = 0;
    double deadline = 0;
  };

  void restartClock(WorkerId id, double now);
  void updateSpeed(Worker& worker, double cost, double seconds);

  std::vector<Worker> workers_;
  std::map<DeviceId, WorkerId> byDevice_;
  std::set<DeviceId> available_;
  std::set<WorkerId> idle_;
  std::set<std::pair<double, WorkerId>> deadlines_;
  std::size_t working_ = 0;
  double totalSpeed_ = 0;
  double timeout_ = 0;
};

}  // namespace bbp

// The event loop between the scheduler and the workers. It sleeps while they compute. All computing
// and all rechecking go through it, and it keeps the devices' strikes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bbp/run/request.h"
#include "bbp/run/transport.h"
#include "bbp/schedule/scheduler.h"

namespace bbp {

// A device that has erred this often is retired, unless no other answers.
inline constexpr std::uint32_t kMostStrikes = 3;

struct FailureReport {
  std::string cause;               // with the device's name before it
  std::optional<int> ofRank = {};  // or the rank's, if any of its GPUs may be at fault

  // If other workers go on.
  [[nodiscard]] std::string warning() const;
};

FailureReport reportOf(const WorkerFailure& failure, const std::vector<WorkerReport>& workers);

struct WorkListener {
  // Called about twenty times a second. `inDoubt`: a disagreement awaits its verdict.
  std::function<bool(bool inDoubt)> goOn;
  std::function<bool(const Verdict&)> goOnAfter;
  std::function<void(const NewRecord&)> take = {};
  Witness witness = {};
};

class Coordinator {
 public:
  using Warn = std::function<void(const std::string&)>;

  // `workers` describes those that `transport` reaches, by WorkerId. They are found in `devices`,
  // or added to it. It must outlive the coordinator.
  Coordinator(Transport& transport, std::vector<WorkerReport> workers,
              std::vector<StoredDevice>& devices, Warn warn, const HintFinder& hintFor = {});

  // Returns when all is done, or the listener says to stop. Throws, naming host, rank and device,
  // if no worker is left, or all that are left hang.
  void carryOut(const WorkList& work, const WorkListener& listener);

  // Whether the device has never erred, and has not failed or been overdue in this start.
  [[nodiscard]] bool trusts(DeviceId device) const;

  // Notes in the devices of this start that their work is being saved.
  void markSaved();

  // Warns of an event, with the device's name before it.
  void warn(DeviceId device, const std::string& event) const { warn_(about(device, event)); }
  void warn(const std::string& text) const { warn_(text); }

  [[nodiscard]] const std::vector<WorkerReport>& workers() const { return workers_; }
  [[nodiscard]] std::uint64_t rechecked() const { return rechecked_; }
  [[nodiscard]] std::uint64_t repaired() const { return repaired_; }

 private:
  void handle(const WorkerFailure& failure, Scheduler& scheduler);
  void handle(const Overdue& overdue);
  void strike(const Record& wrong, const Record& right, Scheduler& scheduler);
  void retire(WorkerId worker);
  void send(const std::vector<Order>& orders);
  [[nodiscard]] WorkerId workerOf(DeviceId device) const;  // past the last if there is none
  [[nodiscard]] std::string about(DeviceId device, const std::string& event) const;

  Transport* transport_;
  std::vector<WorkerReport> workers_;
  std::vector<WorkerInfo> infos_;
  std::vector<StoredDevice>* devices_;
  Warn warn_;
  std::size_t working_;
  std::string lastFailure_ = "a run needs at least one device";  // thrown if no worker is left
  std::set<DeviceId> troubled_;                                  // have failed or been overdue
  std::set<int> warnedSticky_;                                   // ranks
  std::uint64_t rechecked_ = 0;
  std::uint64_t repaired_ = 0;
};

}  // namespace bbp

// Decides who computes what. Equal shares would fail, because devices differ a thousandfold and the
// cost model is only roughly right. So units start small, grow, and shrink near the finish. When
// none is left, idle workers repeat those that others still hold, and the first answer counts: a
// slow or stalled device cannot hold up the run.
//
// It has no threads and no clock, so a simulation can drive it. Each answer and each order takes
// time logarithmic in the number of workers.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "bbp/backend.h"
#include "bbp/plan/cost_model.h"
#include "bbp/run/backlog.h"
#include "bbp/run/ledger.h"
#include "bbp/run/pace.h"
#include "bbp/run/protocol.h"

namespace bbp {

class Scheduler {
 public:
  // Schedules what `ledger` lacks of `whole`, whose range lies within wholeRange(whole.job).
  Scheduler(const Task& whole, Ledger ledger, const std::vector<DeviceInfo>& devices);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Each returns the orders to send, in sequence. `now` is in seconds from any fixed moment.
  std::vector<Order> start(double now);
  std::vector<Order> accept(const Answer& answer, double now);

  [[nodiscard]] bool done() const { return backlog_.empty() && open_.empty(); }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

  // Both count only the answers that this scheduler entered in the ledger.
  [[nodiscard]] double costDone() const { return costDone_; }
  [[nodiscard]] std::uint64_t unitsDone(WorkerId worker) const { return workers_[worker].units; }

 private:
  struct WorkerState {
    Pace pace;
    std::size_t held = 0;  // open units
    double busyUntil = 0;
    std::uint64_t units = 0;
  };

  // Given out, and not yet answered.
  struct OpenUnit {
    Range range;
    double cost = 0;
    double due = 0;  // when the first answer is expected
    std::set<WorkerId> holders = {};
  };

  // The least is the unit most in need of help: held by the fewest, then due last.
  struct Need {
    std::size_t holders;
    double minusDue;
    std::uint64_t low;

    auto operator<=>(const Need&) const = default;
  };

  static Need needOf(const OpenUnit& unit);
  [[nodiscard]] double unitSeconds() const;
  void record(const Answer& answer, double cost);
  void supply(WorkerId worker, double now, std::vector<Order>& orders);
  OpenUnit& openUnitFor(WorkerId worker);
  Order assign(OpenUnit& unit, WorkerId worker, double now);

  Job job_;
  CostModel model_;
  Ledger ledger_;
  Backlog backlog_;
  std::vector<WorkerState> workers_;
  std::map<std::uint64_t, OpenUnit> open_;  // by range.low
  std::set<Need> needs_;                    // one for each open unit
  double totalSpeed_ = 0;
  double costDone_ = 0;
};

}  // namespace bbp

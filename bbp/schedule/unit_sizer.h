// How large a worker's next unit is. Equal shares would fail, because devices differ a thousandfold
// and the cost model is only roughly right. So units start small, grow, and shrink near the finish.
//
// For an audit, each worker earns credit as it computes, and at a random moment spends it on a
// short unit that will be rechecked. So every device is audited at the same share of its work.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "bbp/schedule/worker_table.h"

namespace bbp {

class UnitSizer {
 public:
  struct Unit {
    double cost;
    bool rechecked;
  };

  // `workers` must outlive it. `audit` is as in WorkList.
  UnitSizer(WorkerTable& workers, double runCost, double audit, std::uint64_t seed)
      : workers_(&workers),
        runCost_(runCost),
        audit_(audit),
        random_(seed),
        accounts_(workers.size()) {}

  double pieceOfRecheck(WorkerId worker) { return workers_->sizeNextUnit(worker, unitSeconds()); }
  Unit newUnit(WorkerId worker, double backlogCost);

 private:
  struct Account {
    double credit = 0;
    double jitter = 1;  // a random factor on the credit that the next recheck needs
  };

  [[nodiscard]] double runSeconds() const { return runCost_ / workers_->totalSpeed(); }
  [[nodiscard]] double unitSeconds() const;

  WorkerTable* workers_;
  double runCost_;
  double audit_;
  std::mt19937_64 random_;
  std::vector<Account> accounts_;
};

}  // namespace bbp

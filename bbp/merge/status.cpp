#include "bbp/merge/status.h"

#include <algorithm>

#include "bbp/plan/cost_model.h"

namespace bbp {

RunStatus statusOf(const StoredRun& run) {
  RunStatus status;
  status.byDevice.resize(run.devices.size());
  double wholeCost = 0;
  bool hasGaps = false;
  for (const SumInFiles* sum : run.sums()) {
    if (!sum->range.empty()) wholeCost += CostModel(sum->spec).cost(sum->range);
    hasGaps = hasGaps || !sum->gaps.empty();
  }
  for (const SumInFiles* sum : run.sums()) {
    const CostModel model(sum->spec);
    run.forEachRecord(*sum, sum->cover, [&](const Record& record) {
      const Work work{model.cost(record.range) / wholeCost, 1};
      const bool several = record.device == kSeveralDevices;
      (several ? status.bySeveralDevices : status.byDevice[record.device]) += work;
      status.done += work;
      if (record.audited) status.audited += work;
    });
  }
  double& done = status.done.fraction;
  done = hasGaps ? std::min(done, 1.0) : 1;
  if (done > 0 && !run.auditOwed()) status.secondsLeft = run.seconds * (1 - done) / done;
  return status;
}

}  // namespace bbp

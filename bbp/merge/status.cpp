#include "bbp/merge/status.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bbp/merge/missing_work.h"
#include "bbp/plan/cost_model.h"

namespace bbp {
namespace {

SumStatus statusOfSum(const SumInFiles& sum, const CostModel& model) {
  const auto fractionOf = [&](const std::vector<Range>& gaps) {
    double fraction = 0;
    for (const Range gap : gaps) fraction += model.cost(gap) / model.cost(sum.range);
    return std::min(fraction, 1.0);
  };
  SumStatus status;
  status.done = 1 - fractionOf(sum.gaps);
  if (!sum.gaps.empty()) status.unplanned = fractionOf(missingWorkOf(sum).gaps);
  for (const FileCoverage& coverage : sum.coverages) {
    if (coverage.finished) {
      ++status.finishedFiles;
    } else {
      ++(coverage.records > 0 ? status.begunFiles : status.untouchedFiles);
    }
  }
  return status;
}

// Fills `hosts`, and returns each device's place there.
std::vector<std::size_t> listHosts(const StoredRun& run, std::vector<HostStatus>& hosts) {
  std::map<std::string, std::size_t> placeOfName;
  std::vector<std::size_t> places;
  for (const StoredDevice& device : run.devices) {
    const auto [known, isNew] = placeOfName.try_emplace(device.host, hosts.size());
    if (isNew) hosts.emplace_back().name = device.host;
    HostStatus& host = hosts[places.emplace_back(known->second)];
    host.saved = std::max(host.saved, device.saved);
    host.computedWrongly = host.computedWrongly || device.computedWrongly();
  }
  return places;
}

}  // namespace

RunStatus statusOf(const StoredRun& run) {
  RunStatus status;
  status.byDevice.resize(run.devices.size());
  const std::vector<std::size_t> hostOf = listHosts(run, status.hosts);
  double wholeCost = 0;
  bool hasGaps = false;
  for (const SumInFiles* sum : run.sums()) {
    if (!sum->range.empty()) wholeCost += CostModel(sum->spec).cost(sum->range);
    hasGaps = hasGaps || !sum->gaps.empty();
  }
  for (const SumInFiles* sum : run.sums()) {
    const CostModel model(sum->spec);
    const std::size_t which = sum->second ? 1 : 0;
    status.sums[which] = statusOfSum(*sum, model);
    run.forEachRecord(*sum, sum->cover, [&](const Record& record) {
      const Work work{model.cost(record.range) / wholeCost, 1};
      status.done += work;
      if (record.audited) status.audited += work;
      if (record.device == kSeveralDevices) return status.bySeveralDevices += work;
      status.byDevice[record.device] += work;
      HostStatus& host = status.hosts[hostOf[record.device]];
      host.work += work;
      host.inSum[which] = true;
    });
  }
  std::ranges::stable_sort(status.hosts, std::greater{}, [](const HostStatus& host) {
    return std::pair(host.computedWrongly, host.work.fraction);
  });
  double& done = status.done.fraction;
  done = hasGaps ? std::min(done, 1.0) : 1;
  if (done > 0 && !run.auditOwed()) status.secondsLeft = run.seconds * (1 - done) / done;
  return status;
}

}  // namespace bbp

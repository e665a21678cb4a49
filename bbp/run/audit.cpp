#include "bbp/run/audit.h"

#include <algorithm>
#include <random>
#include <utility>

#include "bbp/run/coordinator.h"
#include "bbp/run/progress_meter.h"

namespace bbp {

AuditResult auditOnWorkers(std::span<const RecordOfSum> records, const std::stop_token& stop,
                           Transport& transport, std::vector<WorkerReport> workers,
                           const Observer& observer) {
  using Finding = AuditResult::Finding;
  std::vector<WorkList> sums;
  std::vector<CostModel> models;
  std::vector<double> costs;
  ProgressMeter::Done done;
  for (const auto& [spec, record] : records) {
    checkSpec(spec, record.range);
    const auto sum = static_cast<std::size_t>(
        std::ranges::find(sums, Task{spec, wholeRange(spec)}, &WorkList::whole) - sums.begin());
    if (sum == sums.size()) {
      sums.push_back({.whole = {spec, wholeRange(spec)}, .seed = std::random_device{}()});
      models.emplace_back(spec);
    }
    sums[sum].rechecks.emplace_back(Record{record.range, record.share, kSeveralDevices},
                                    costs.size());
    done.wholeCost += costs.emplace_back(models[sum].cost(record.range));
  }

  AuditResult result{std::vector(records.size(), Finding::kNotReached), {}};
  std::vector<StoredDevice> devices;
  Coordinator coordinator(transport, std::move(workers), devices,
                          [&](const std::string& text) { observer.warn(text); });
  ProgressMeter meter(observer.progress);
  bool disputed = false;
  const auto goOn = [&](bool /*inDoubt*/) {
    meter.update(done);
    result.stopped = stop.stop_requested();
    return !result.stopped && !disputed;
  };
  const auto goOnAfter = [&](const Verdict& verdict) {
    disputed = disputed || !verdict.right;
    const Finding ifSettled = verdict.isBorneOut() ? Finding::kRight : Finding::kWrong;
    result.findings[verdict.id] = verdict.right ? ifSettled : Finding::kDisputed;
    done.cost += costs[verdict.id];
    done.count += verdict.original.share.count;
    for (const Record& wrong : verdict.wrong) {
      if (wrong.device != kSeveralDevices)
        coordinator.warn(wrong.device, "computed a range wrongly");
    }
    return !disputed;
  };
  for (const WorkList& work : sums) {
    meter.beginSum(done.count, work.whole.spec.method, /*verifying=*/false);
    coordinator.carryOut(work, {goOn, goOnAfter});
  }
  result.workers = coordinator.workers();
  return result;
}

}  // namespace bbp

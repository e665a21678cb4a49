#include "bbp/run/run.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "bbp/run/coordinator.h"
#include "bbp/run/jobs.h"
#include "bbp/run/local_transport.h"
#include "bbp/run/naming.h"
#include "bbp/run/progress_meter.h"

namespace bbp {
namespace {

class Run {
 public:
  Run(const Request& request, Coordinator& coordinator, const Observer& observer)
      : request_(request),
        coordinator_(&coordinator),
        warn_(observer.warning),
        meter_(observer.progress) {}

  Result finish() {
    if (request_.verify) meter_.expect(verifyingSum(request_));
    compute(firstSum(request_));
    if (!request_.range) certify();
    if (request_.verify) verify();
    return result_;
  }

 private:
  void compute(const Task& sum) {
    meter_.expect(sum);
    meter_.beginSum(sum.job.method, /*verifying=*/false);
    result_.job = sum.job;
    result_.share = coordinator_->sum(sum, meter_);
  }

  void certify() {
    while (!result_.share.sum.certifiedDigits(request_.count)) widen();
    result_.digits = result_.share.sum.certifiedDigits(request_.count);
    result_.complete = true;
  }

  void widen() {
    const std::string problem =
        fmt::format("a sum of {} bits cannot certify the last digit", result_.job.width);
    const std::optional<Task> wider = widerSum(request_, result_.job);
    if (!wider) throw std::runtime_error(problem + ", and none is wider");
    if (warn_) {
      warn_(fmt::format("{} (a run of 0 or F may follow it): repeating with {} bits", problem,
                        wider->job.width));
    }
    compute(*wider);
  }

  void verify() {
    const Task sum = verifyingSum(request_);
    meter_.beginSum(sum.job.method, /*verifying=*/true);
    const Share second = coordinator_->sum(sum, meter_);
    const auto digitsBack = static_cast<int>(request_.position - sum.job.position);
    result_.verified = second.sum.agreesWith(result_.share.sum, digitsBack);
  }

  Request request_;
  Coordinator* coordinator_;
  std::function<void(const std::string&)> warn_;
  ProgressMeter meter_;
  Result result_;
};

}  // namespace

Result runLocally(const Request& request, std::vector<std::unique_ptr<Backend>> backends,
                  const Observer& observer) {
  std::vector<WorkerReport> workers;
  workers.reserve(backends.size());
  for (const auto& backend : backends) workers.push_back({0, hostName(), backend->info()});
  LocalTransport transport(std::move(backends));
  return runOnWorkers(request, transport, std::move(workers), observer);
}

Result runOnWorkers(const Request& request, Transport& transport, std::vector<WorkerReport> workers,
                    const Observer& observer) {
  const Stopwatch stopwatch;
  checkRequest(request);
  Coordinator coordinator(transport, std::move(workers));
  Result result = Run(request, coordinator, observer).finish();
  result.computeSeconds = stopwatch.seconds();
  result.workers = coordinator.workers();
  return result;
}

}  // namespace bbp

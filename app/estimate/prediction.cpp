#include "app/estimate/prediction.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include "app/calibrate/data/file.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/digits/speed_hints.h"
#include "bbp/devices/devices.h"
#include "bbp/plan/cost_model.h"
#include "bbp/plan/sampling.h"
#include "mpi/launcher.h"

namespace bbp::app {
namespace {

constexpr double kSamplingSeconds = 3;
constexpr double kQuietSeconds = 4;  // most estimates are done by then

std::vector<SumSpec> specsOf(const Request& request) {
  std::vector<SumSpec> specs = {firstSum(request).spec};
  if (request.verify) specs.push_back(verifyingSum(request).spec);
  return specs;
}

// `secondsOf` gives the time of one sum on one device.
template <class SecondsOf>
Estimate addUp(const Request& request, const DeviceInfo& device, SecondsOf secondsOf) {
  Estimate estimate;
  estimate.spec = firstSum(request).spec;
  estimate.verify = request.verify;
  estimate.device = device;
  for (const SumSpec& spec : specsOf(request)) {
    estimate.deviceSeconds +=
        estimate.sumSeconds.emplace_back(secondsOf(spec) * (1 + kDefaultAudit));
    const MemoryNeed need = memoryNeed(spec, device);
    estimate.memory = {std::max(estimate.memory.hostBytes, need.hostBytes),
                       std::max(estimate.memory.gpuBytes, need.gpuBytes)};
  }
  return estimate;
}

Estimate sample(const RunOptions& options) {
  Observer observer;
  observer.warning = writeWarning;
  const bool launched = mpi::detectLaunch(mpi::processEnvironment).byMpiLauncher;
  const auto backends =
      openLocalDevices(realDevices(), options.devices, launched, observer, /*mostGpus=*/1);
  Backend& backend = *backends.front();
  const std::vector<SumSpec> specs = specsOf(options.request);
  // A CPU's far samples are long, so the cost model scales its first sum to the second.
  const double sums =
      backend.info().kind == DeviceKind::kGpu ? static_cast<double>(specs.size()) : 1;
  double sumsDone = 0;
  ProgressDisplay display(std::cerr, terminalColumns());
  const Stopwatch clock;
  const auto show = [&](double fraction) {
    if (clock.seconds() < kQuietSeconds || options.quiet) return;
    display.update(clock.seconds(), (sumsDone + fraction) / sums, "sampling");
  };
  double slowness = 0;  // seconds for each modelled second
  return addUp(options.request, backend.info(), [&](const SumSpec& spec) {
    const double cost = CostModel(spec).cost(wholeRange(spec));
    if (sumsDone < sums) {
      slowness = totalSeconds(sampleSum(backend, spec, kSamplingSeconds / sums, show)) / cost;
      ++sumsDone;
    }
    return slowness * cost;
  });
}

// The scheduler keeps every device busy, so n devices work like n of their mean speed.
Estimate forecast(const Request& request, const std::string& file) {
  const calibration::Calibration stored = calibration::loadCalibration(file);
  const auto estimates = estimatesIn(stored, file, firstSum(request).spec);
  if (estimates.size() < stored.devices.size()) {
    writeWarning(fmt::format(
        "{} of the {} are left out: they were wrong or hung, or lack the pi rates",
        stored.devices.size() - estimates.size(), counted(stored.devices.size(), "device")));
  }
  const auto fastest = std::ranges::min(estimates, {}, &calibration::DeviceEstimate::seconds);
  Estimate estimate = addUp(request, fastest.device, [&](const SumSpec& spec) {
    double runsEachSecond = 0;
    for (const auto& each : estimatesIn(stored, file, spec)) runsEachSecond += 1 / each.seconds;
    return static_cast<double>(estimates.size()) / runsEachSecond;
  });
  estimate.deviceCount = estimates.size();
  for (const auto& each : estimates) ++estimate.calibrated[calibration::modelOf(each.device)];
  return estimate;
}

}  // namespace

void refuseDevicesBesideCalibration(const Arguments& arguments) {
  for (const char* option : {"backend", "gpus", "threads"}) {
    if (arguments.has(option) && arguments.has("calibration")) {
      throw UsageError(fmt::format(
          "--{} cannot be used with --calibration, which gives the devices of the estimate",
          option));
    }
  }
}

Estimate estimateRun(const RunOptions& options) {
  return options.calibration ? forecast(options.request, *options.calibration) : sample(options);
}

}  // namespace bbp::app

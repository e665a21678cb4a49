#include "app/estimate/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <string_view>
#include <vector>

#include "app/calibrate/data/file.h"
#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/read_options.h"
#include "app/cli/values.h"
#include "app/digits/options.h"
#include "app/digits/speed_hints.h"
#include "app/estimate/report.h"
#include "bbp/decimal/check.h"
#include "bbp/devices/devices.h"
#include "bbp/plan/cost_model.h"
#include "bbp/plan/sampling.h"
#include "bbp/run/request.h"
#include "bbp/verify/background_read.h"
#include "bbp/verify/resources.h"
#include "bbp/verify/verify.h"
#include "mpi/launcher.h"

namespace bbp::app {
namespace {

constexpr double kSamplingSeconds = 3;
constexpr double kQuietSeconds = 4;  // most estimates are done by then
constexpr double kReadingSeconds = 1;
constexpr Bounds kGpuCounts{1, 1'000'000};

constexpr Help kEstimateHelp{R"(Usage: bbppi estimate (--digit POS | FILE) [options]

Samples a run on one device for a few seconds, and predicts its time and memory.
With --calibration it needs no device, and predicts for all those of the file.
Given a FILE, it predicts the time that bbppi verify takes to check it.
)"};

std::vector<Option> optionsOfEstimate() {
  std::vector<Option> options =
      optionsOfRun({"digit", "count", "method", "formula", "backend", "arithmetic", "gpus",
                    "threads", "verify", "calibration"});
  options.push_back({"gpu-count", "N", "predict for N devices like this one (default 1)"});
  options.insert(options.end(),
                 {kUpToOption, kColumnsOption, kFromOption, kJsonOption, kHelpOption});
  return options;
}

std::uint64_t parseGpuCount(std::string_view text) { return parseNumber(text, kGpuCounts); }

void warn(const std::string& text) { writeMessage(std::cerr, "warning: " + text); }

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
    estimate.deviceSeconds += secondsOf(spec) * (1 + kDefaultAudit);
    const MemoryNeed need = memoryNeed(spec, device);
    estimate.memory = {std::max(estimate.memory.hostBytes, need.hostBytes),
                       std::max(estimate.memory.gpuBytes, need.gpuBytes)};
  }
  return estimate;
}

Estimate sample(const RunOptions& options) {
  Observer observer;
  observer.warning = warn;
  const bool launched = mpi::detectLaunch(mpi::processEnvironment).byMpiLauncher;
  const auto backends =
      openLocalDevices(realDevices(), options.devices, launched, observer, /*mostGpus=*/1);
  Backend& backend = *backends.front();
  const double budget = kSamplingSeconds / static_cast<double>(specsOf(options.request).size());
  ProgressDisplay display(std::cerr, terminalColumns());
  const Stopwatch clock;
  const auto show = [&](double fraction) {
    if (clock.seconds() > kQuietSeconds) display.update(clock.seconds(), fraction, "sampling");
  };
  return addUp(options.request, backend.info(), [&](const SumSpec& spec) {
    return totalSeconds(sampleSum(backend, spec, budget, show));
  });
}

// The scheduler keeps every device busy, so n devices work like n of their mean speed.
Estimate forecast(const Request& request, const std::string& file) {
  const calibration::Calibration stored = calibration::loadCalibration(file);
  const auto estimates = estimatesIn(stored, file, firstSum(request).spec);
  if (estimates.size() < stored.devices.size()) {
    warn(fmt::format("{} of the {} are left out: they were wrong or hung, or lack the pi rates",
                     stored.devices.size() - estimates.size(),
                     counted(stored.devices.size(), "device")));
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

Estimate estimateRun(const RunOptions& options) {
  return options.calibration ? forecast(options.request, *options.calibration) : sample(options);
}

double modelledCost(const verify::PlannedRun& run) {
  const Task sum = firstSum(run.request);
  return CostModel(sum.spec).cost(sum.range);
}

// From the speed of its start.
double readingSeconds(const verify::Plan& plan) {
  if (!plan.parsed.sequence || !plan.modulus) return 0;
  const Stopwatch clock;
  double done = 0;
  const bool finished =
      verify::BackgroundRead(plan).finish([&](const verify::HostProgress& progress) {
        done = progress.fraction.value();
        return progress.seconds < kReadingSeconds || progress.digitsRead == 0;
      });
  return finished ? clock.seconds() : clock.seconds() / done;
}

// The cost model scales the farthest run to the others.
Estimate estimateFile(const std::string& file, const Arguments& arguments) {
  RunOptions options = readRunOptionsAt(1, arguments);
  const verify::Options checking = readVerifyOptions(arguments, options.request, options.devices);
  verify::Listener listener;
  listener.observer.warning = warn;
  const Stopwatch clock;
  const verify::Verdict read = verify::readFiles({file}, checking, listener).front();
  if (read.error) std::rethrow_exception(read.error);
  const verify::Plan& plan = read.plan;
  FileEstimate work{describePlan(plan), plan.runs.size(), clock.seconds(), readingSeconds(plan)};

  options.request = plan.runs.back().request;
  Estimate estimate = estimateRun(options);
  double cost = 0;
  for (const verify::PlannedRun& run : plan.runs) cost += modelledCost(run);
  estimate.deviceSeconds *= cost / modelledCost(plan.runs.back());
  if (plan.parsed.decimal) {
    const std::uint64_t count = plan.hashes.front().last;
    const decimal::Resources resources = verify::resourcesFor(checking, {estimate.device});
    work.decimalSeconds = decimal::secondsOfPass(count, resources);
  }
  estimate.file = work;
  return estimate;
}

void checkFileOrDigit(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.files();
  if (files.size() + (arguments.has("digit") ? 1 : 0) > 1) {
    throw UsageError(fmt::format("estimate takes --digit POS or one file, and not also {}",
                                 quote(files.back())));
  }
  for (const char* option : {"up-to", "columns", "from"}) {
    if (arguments.has(option) && files.empty()) {
      throw UsageError(fmt::format("--{} needs a file", option));
    }
  }
}

void refuseDevicesBesideCalibration(const Arguments& arguments) {
  for (const char* option : {"backend", "gpus", "threads"}) {
    if (arguments.has(option) && arguments.has("calibration")) {
      throw UsageError(fmt::format(
          "--{} cannot be used with --calibration, which gives the devices of the estimate",
          option));
    }
  }
}

}  // namespace

ExitCode estimateCommand(const Invocation& invocation) {
  if (mpi::launcherRank() != 0) return ExitCode::kDone;  // other ranks would disturb the timing
  const std::vector<Option> known = optionsOfEstimate();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kEstimateHelp, known);
  checkFileOrDigit(arguments);
  const std::optional<std::uint64_t> gpuCount = arguments.value("gpu-count", parseGpuCount);
  refuseDevicesBesideCalibration(arguments);

  Estimate estimate = arguments.files().empty()
                          ? estimateRun(readRunOptions(arguments))
                          : estimateFile(arguments.files().front(), arguments);
  if (gpuCount && estimate.device.kind == DeviceKind::kCpu) {
    warn("no GPU is sampled, so --gpu-count counts hosts with this CPU");
  }
  estimate.deviceCount = gpuCount.value_or(estimate.deviceCount);
  writeResult(arguments.has("json") ? estimateAsJson(estimate) : estimateInWords(estimate));
  return ExitCode::kDone;
}

}  // namespace bbp::app

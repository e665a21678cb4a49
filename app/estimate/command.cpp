#include "app/estimate/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <string_view>
#include <vector>

#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/cli/read_options.h"
#include "app/cli/values.h"
#include "app/digits/options.h"
#include "app/estimate/prediction.h"
#include "app/estimate/report.h"
#include "bbp/decimal/check.h"
#include "bbp/plan/cost_model.h"
#include "bbp/run/run_series.h"
#include "bbp/run/window_runs.h"
#include "bbp/verify/background_read.h"
#include "bbp/verify/resources.h"
#include "bbp/verify/verify.h"
#include "mpi/launcher.h"

namespace bbp::app {
namespace {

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
  options.push_back({"parts", "N", "also predict one of N parts of each run"});
  options.insert(options.end(), {kUpToOption, kColumnsOption, kFromOption, kJsonOption,
                                 kQuietOption, kHelpOption});
  return options;
}

std::uint64_t parseGpuCount(std::string_view text) { return parseNumber(text, kGpuCounts); }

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
  listener.observer.warning = writeWarning;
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

// The runs of a long window take on average as long as the one in its middle.
Estimate estimateDigits(const Arguments& arguments) {
  if (!(arguments.value("count", parseWindowCount) > kMaxCount)) {
    return estimateRun(readRunOptions(arguments));
  }
  if (arguments.has("parts")) throw UsageError("--parts needs one run, of at most 1000 digits");
  RunOptions options = readOptionsOfSeries(arguments);
  const Windows window = readWindows(arguments, options).windows;
  if (window.positions.empty()) throw UsageError("--digit is missing");
  const std::uint64_t middle = window.positions.front() + window.count / 2;
  const std::uint64_t digits = std::min(window.count, digitsOfRunAt(middle, DeviceKind::kGpu));
  options.request = requestInSeries(options.request, middle, digits, /*hash=*/false);
  Estimate estimate = estimateRun(options);
  estimate.spec.position = window.positions.front();
  estimate.deviceSeconds *= static_cast<double>(window.count) / static_cast<double>(digits);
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
  if (arguments.has("parts") && !files.empty()) {
    throw UsageError("--parts needs --digit POS: the check of a file has no parts");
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
  const std::optional<std::uint32_t> parts = arguments.value("parts", parsePartCount);
  refuseDevicesBesideCalibration(arguments);

  Estimate estimate = arguments.files().empty()
                          ? estimateDigits(arguments)
                          : estimateFile(arguments.files().front(), arguments);
  if (gpuCount && estimate.device.kind == DeviceKind::kCpu) {
    writeWarning("no GPU is sampled, so --gpu-count counts hosts with this CPU");
  }
  estimate.deviceCount = gpuCount.value_or(estimate.deviceCount);
  if (parts) estimate.partSeconds = std::ranges::max(estimate.sumSeconds) / *parts;
  writeResult(arguments.has("json") ? jsonLine(estimateAsJson(estimate))
                                    : estimateInWords(estimate));
  return ExitCode::kDone;
}

}  // namespace bbp::app

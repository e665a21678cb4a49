#include "app/plan/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/cli/values.h"
#include "app/estimate/prediction.h"
#include "app/merge/report.h"
#include "app/merge/shell_commands.h"
#include "bbp/run/folder_plan.h"
#include "mpi/launcher.h"

namespace bbp::app {
namespace {

constexpr Help kPlanHelp{
    R"(Usage: bbppi plan FOLDER [--digit POS | --up-to POS] --parts N [options]

Writes N empty checkpoints of equal cost for each run, and predicts their time.
Any machine computes one with bbppi --checkpoint FILE. If the folder holds work
already, it cuts only what is missing, and keeps every finished range.
)",
    R"(Exit codes: 0 done, 1 could not run, 2 bad command line, 3 the files fail a check.

Examples:
  bbppi plan parts --digit 1e15 --parts 64 --verify
  bbppi plan parts --parts 8
)"};

std::vector<Option> optionsOfPlan() {
  std::vector<Option> options = {{"parts", "N", "files for each run, 1 to 1e6"},
                                 {"up-to", "POS", "plan the hash of all digits up to there"},
                                 {"count", "N", "digits of the result, 1 to 1000 (default 32)"}};
  for (const Option& option :
       optionsOfRun({"digit", "method", "formula", "backend", "arithmetic", "gpus", "threads"})) {
    options.push_back(option);
  }
  options.insert(options.end(),
                 {{"verify", "", "also plan the second run, by the other formula"},
                  {"calibration", "FILE", "predict for its devices, and sample none"},
                  kJsonOption,
                  {"quiet", "", "print no report, and so predict nothing, unless --json is given"},
                  kHelpOption});
  return options;
}

// Nothing if the command line names no run.
std::optional<RunOptions> readNamedRun(const Arguments& arguments) {
  const std::optional<std::uint64_t> upTo = arguments.value("up-to", parseHashLength);
  if (upTo && arguments.has("digit")) throw UsageError("--up-to cannot be used with --digit");
  if (upTo) return readRunOptionsAt(*upTo + 1, arguments, /*hash=*/true);
  return arguments.has("digit") ? std::optional(readRunOptions(arguments)) : std::nullopt;
}

void warnOfFiles(const FolderPlan& plan) {
  if (!plan.damaged.empty()) {
    writeWarning(printable("damaged, and renamed to end in .damaged: " + listed(plan.damaged)));
  }
  if (!plan.inUse.empty()) {
    writeWarning(printable("in use by a run, and left as they are: " + listed(plan.inUse)));
  }
}

Estimate estimatePlan(const FolderPlan& plan, RunOptions options) {
  const Arithmetic arithmetic = options.request.arithmetic;
  options.request = plan.request();
  options.request.arithmetic = arithmetic;
  Estimate estimate = estimateRun(options);
  estimate.deviceSeconds = 0;
  estimate.partSeconds = 0;
  for (std::size_t i = 0; i < plan.sums.size(); ++i) {
    estimate.deviceSeconds += estimate.sumSeconds[i] * plan.sums[i].missing;
    estimate.partSeconds =
        std::max(*estimate.partSeconds, estimate.sumSeconds[i] * plan.sums[i].dearest);
  }
  return estimate;
}

std::string planInWords(const FolderPlan& plan, const std::optional<Estimate>& estimate) {
  if (!estimate) return "nothing is missing: bbppi merge gives the result\n";
  std::string text = estimateInWords(*estimate);
  for (const PlannedSum& sum : plan.sums) {
    text += summaryRow(sum.second ? "second sum" : "first sum",
                       fmt::format("{:.3g}% to do; {}", 100 * sum.missing,
                                   counted(sum.ranges.size(), "new file")));
  }
  return text + printable(
                    "run bbppi --checkpoint FILE for each file that this lists:\n"
                    "  bbppi status --unfinished " +
                        shellQuoted(plan.folder) + '\n',
                    "\n");
}

Json planAsJson(const FolderPlan& plan, const std::optional<Estimate>& estimate) {
  Json files = Json::array();
  for (const PlannedSum& sum : plan.sums) {
    for (const Range range : sum.ranges) {
      files.push_back({{"file", plan.pathOf(sum, range)},
                       {"second", sum.second},
                       {"range", rangeObject(range)}});
    }
  }
  return {{"schema", 1},
          {"files", files},
          {"damaged", plan.damaged},
          {"in_use", plan.inUse},
          {"estimate", estimate ? estimateAsJson(*estimate) : Json()}};
}

ExitCode writeAndReport(const FolderPlan& plan, const RunOptions& options) {
  const bool anyIsMissing =
      std::ranges::any_of(plan.sums, [](const PlannedSum& sum) { return sum.missing > 0; });
  // Before anything is written, since a calibration may be refused.
  std::optional<Estimate> estimate;
  if (anyIsMissing && (options.json || !options.quiet)) estimate = estimatePlan(plan, options);
  writePlan(plan);
  warnOfFiles(plan);
  if (options.json) {
    writeResult(jsonLine(planAsJson(plan, estimate)));
  } else if (!options.quiet) {
    writeResult(planInWords(plan, estimate));
  }
  return ExitCode::kDone;
}

}  // namespace

ExitCode planCommand(const Invocation& invocation) {
  if (mpi::launcherRank() != 0) return ExitCode::kDone;  // one rank writes the files
  const std::vector<Option> known = optionsOfPlan();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kPlanHelp, known);
  if (arguments.files().size() != 1) throw UsageError("plan needs one folder");
  const std::string folder = parseFileName(arguments.files().front());
  const std::optional<std::uint32_t> parts = arguments.value("parts", parsePartCount);
  if (!parts) throw UsageError("--parts is missing: say how many files each run is to have");
  refuseDevicesBesideCalibration(arguments);
  std::optional<RunOptions> options = readNamedRun(arguments);

  std::optional<StoredRun> run;
  std::vector<std::string> damaged;
  if (std::filesystem::exists(folder)) {
    if (!std::filesystem::is_directory(folder)) throw std::runtime_error(folder + " is no folder");
    try {
      run = loadAndWarn(arguments.files(), arguments.has("quiet"), Extent::kWholeRun,
                        BadFiles::kList);
      damaged = damagedAmong(run->rejected);
    } catch (const NoCheckpoint& none) {
      damaged = damagedAmong(none.rejected);
    }
  }
  if (!run && !options) {
    throw UsageError(fmt::format("--digit is missing, and {} holds no run to go on with", folder));
  }
  if (const std::optional<std::string> failure = run ? describeFailedCheck(*run) : std::nullopt) {
    writeMessage(std::cerr, printable(*failure, "\n"));
    return ExitCode::kWrong;
  }
  if (!options) options = readRunOptionsAt(run->position, arguments, run->hash);
  FolderPlan plan = run ? planOfRest(folder, *run, options->request, *parts)
                        : newPlan(folder, options->request, *parts);
  plan.damaged = damaged;
  return writeAndReport(plan, *options);
}

}  // namespace bbp::app

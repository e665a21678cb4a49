#include "app/merge/command.h"

#include <array>
#include <iostream>

#include "app/cli/arguments.h"
#include "app/cli/output.h"
#include "app/cli/values.h"
#include "app/digits/report.h"
#include "app/merge/missing_work_report.h"
#include "app/merge/output.h"
#include "app/merge/report.h"
#include "bbp/util/text.h"
#include "mpi/launcher.h"

namespace bbp::app {
namespace {

constexpr std::array kMergeOptions = {
    Option{"count", "N", "digits to print (default: as the files ask)"},
    Option{"expect", "HEX", "compare with these digits; sets the count"},
    Option{"first-only", "", "leave out a second sum that is unfinished or too short"},
    Option{"output", "FILE", "also write the whole run there, as one checkpoint"},
    Option{"json", "", "print one JSON object instead of the digits"},
    Option{"quiet", "", "print no summary, only warnings and errors"},
    kHelpOption,
};

constexpr Help kMergeHelp{R"(Usage: bbppi merge FILE... [options]

Adds up the parts of a run, and prints its digits or its hash. A folder stands for
its files. If they include the parts of the verifying run, it compares the two.
Exit codes: 0 done, 1 a file is bad or missing, 3 a check disagreed.
)"};

RunOptions readOptions(const Arguments& arguments) {
  RunOptions options;
  options.expected = arguments.value("expect", parseHexDigits);
  std::optional<int> count = arguments.value("count", parseCount);
  if (options.expected) {
    const auto length = static_cast<int>(options.expected->size());
    if (count.value_or(length) != length) {
      throw UsageError("--expect sets the count: leave --count out");
    }
    count = length;
  }
  options.request.countGiven = count.has_value();
  if (count) options.request.count = *count;
  options.json = arguments.has("json");
  options.quiet = arguments.has("quiet");
  return options;
}

ExitCode reportMerged(const StoredRun& run, const Outcome& outcome) {
  for (const std::string& message : outcome.disagreements()) writeMessage(std::cerr, message);
  if (outcome.result.verified == false) {
    writeMessage(std::cerr, printable("one of the files is wrong" + adviceOnRepair(run), "\n"));
  }
  writeVerdict(outcome.options.json ? jsonReport(outcome) : resultLine(outcome),
               outcome.exitCode() == ExitCode::kWrong);
  return outcome.exitCode();
}

// Why files that pass every check give no result.
std::optional<std::string> describeShortfall(const StoredRun& run) {
  const Certificate certificate = run.certificate();
  if (certificate.failedCheck()) return std::nullopt;
  if (!certificate.complete) return describeWhatIsMissing(run);
  if (certificate.tooNarrow)
    return adviceOnUncertainDigits(run.evidence().first.value(), run.count);
  if (!run.second || certificate.verified.has_value()) return std::nullopt;
  return adviceOnShortSecondSum(run.evidence(), run.count);
}

void writeJsonWithoutResult(const StoredRun& run, const Outcome& outcome, bool wrong) {
  Json report = reportObject(outcome);
  report.update({{"digits", nullptr}, {"hash", nullptr}, {"matches_expected", nullptr}});
  if (!wrong || run.conflict()) report["complete"] = false;
  if (!run.evidence().first) {
    for (const char* key : {"sum", "error", "summands"}) report[key] = nullptr;
  }
  report["missing"] = missingOrNull(run);
  writeVerdict(jsonLine(report), wrong);
}

ExitCode mergeFiles(const RunOptions& options, const Arguments& arguments,
                    const Invocation& invocation) {
  std::optional<MergeOutput> output;
  const auto path = arguments.value("output", parseFileName);
  if (path && mpi::launcherRank() == 0) output.emplace(*path);
  StoredRun run = loadAndWarn(arguments.files(), options.quiet);
  if (output) output->refuseInputs(run);
  // No option hides a check that has failed.
  if (arguments.has("first-only") && !run.failsACheck()) run.dropSecondSum();
  if (options.request.countGiven) run.count = options.request.count;
  const Outcome outcome{options, resultOf(run), invocation.secondsSinceStart()};
  const bool wrong = run.conflict() || run.certificate().selfCheck == false;
  const std::optional<std::string> problem =
      wrong ? describeFailedCheck(run) : describeShortfall(run);
  const bool hasSummary = !problem || (wrong && !run.conflict() && run.evidence().first);
  if (hasSummary && !options.quiet) std::cerr << mergeSummary(run);
  if (problem) {
    writeMessage(std::cerr, printable(*problem, "\n"));
    if (options.json) writeJsonWithoutResult(run, outcome, wrong);
    return wrong ? ExitCode::kWrong : ExitCode::kCouldNotRun;
  }
  if (output && outcome.exitCode() == ExitCode::kDone) output->prepare(run);
  const ExitCode code = reportMerged(run, outcome);
  if (output && code == ExitCode::kDone) output->write();
  return code;
}

}  // namespace

ExitCode mergeCommand(const Invocation& invocation) {
  silenceOtherRanks();
  const Arguments arguments(invocation.words, kMergeOptions, Files::kAny);
  if (arguments.has("help")) return printHelp(kMergeHelp, kMergeOptions);
  const RunOptions options = readOptions(arguments);
  if (arguments.files().empty()) {
    throw UsageError("merge needs the files of a run, or their folder");
  }
  return mergeFiles(options, arguments, invocation);
}

}  // namespace bbp::app

#include "app/merge/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include "app/cli/arguments.h"
#include "app/cli/output.h"
#include "app/cli/values.h"
#include "app/digits/report.h"
#include "app/merge/missing_work_report.h"
#include "app/merge/report.h"
#include "bbp/checkpoint/format.h"
#include "bbp/run/joined_run.h"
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

ExitCode reportMerged(const Outcome& outcome) {
  for (const std::string& message : outcome.disagreements()) writeMessage(std::cerr, message);
  if (outcome.result.verified == false) {
    writeMessage(std::cerr, "run each part's command again with --audit 1 to repair it");
  }
  writeVerdict(outcome.options.json ? jsonReport(outcome) : resultLine(outcome),
               outcome.exitCode() == ExitCode::kWrong);
  return outcome.exitCode();
}

// Why files that pass every check give no result.
std::optional<std::string> describeShortfall(const Collection& all, const Merged& merged,
                                             int count) {
  const Certificate& certificate = merged.certificate;
  if (certificate.failedCheck()) return std::nullopt;
  if (!certificate.complete) return describeWhatIsMissing(all, merged);
  if (certificate.tooNarrow) return adviceOnUncertainDigits(merged.evidence.first.value(), count);
  if (!all.second || certificate.verified.has_value()) return std::nullopt;
  return adviceOnShortSecondSum(merged.evidence, count);
}

void writeJsonWithoutResult(const Collection& all, const Merged& merged, const Outcome& outcome,
                            bool wrong) {
  Json report = reportObject(outcome);
  report.update({{"digits", nullptr}, {"hash", nullptr}, {"matches_expected", nullptr}});
  if (!wrong || merged.conflict) report["complete"] = false;
  if (!merged.evidence.first) {
    for (const char* key : {"sum", "error", "summands"}) report[key] = nullptr;
  }
  report["missing"] = missingOrNull(all, merged);
  writeVerdict(jsonLine(report), wrong);
}

OutputFile openOutput(const std::string& path, const Collection& all) {
  std::error_code ignored;
  const auto isOutput = [&](const CollectedFile& file) {
    return std::filesystem::equivalent(file.path, path, ignored);
  };
  if (std::filesystem::exists(path, ignored) && std::ranges::any_of(all.files, isOutput)) {
    throw UsageError(
        fmt::format("--output would replace {}, which is one of the files to merge", path));
  }
  return OutputFile(path);
}

void publish(const Collection& all, const Merged& merged, int count, const OutputFile& output) {
  RunState state = joinedRun(all, merged);
  state.count = count;
  fitInFile(state);
  const auto isOfSeveral = [](const Record& record) { return record.device == kSeveralDevices; };
  std::ptrdiff_t ofSeveral = std::ranges::count_if(state.first.value().records, isOfSeveral);
  if (state.second) ofSeveral += std::ranges::count_if(state.second->records, isOfSeveral);
  if (ofSeveral > 0) {
    warnOf({fmt::format(
        "the output names no device for {} of its ranges, which join the work of several",
        ofSeveral)});
  }
  output.write(formatState(state));
}

ExitCode mergeFiles(Collection all, const RunOptions& options, const Arguments& arguments,
                    const Invocation& invocation) {
  std::optional<OutputFile> output;
  const auto path = arguments.value("output", parseFileName);
  if (path && mpi::launcherRank() == 0) output = openOutput(*path, all);
  const auto count = [&] { return options.request.countGiven ? options.request.count : all.count; };
  Merged merged = merge(all, count());
  // No option hides a check that has failed.
  if (arguments.has("first-only") && !merged.conflict && !merged.certificate.failedCheck()) {
    dropSecondSum(all);
    merged = merge(all, count());
  }
  warnOf(merged.warnings);
  const Outcome outcome{options, resultOf(all, merged), invocation.secondsSinceStart()};
  const bool wrong = merged.conflict || merged.certificate.selfCheck == false;
  const std::optional<std::string> problem =
      wrong ? describeFailedCheck(all, merged) : describeShortfall(all, merged, count());
  const bool hasSummary = !problem || (wrong && !merged.conflict && merged.evidence.first);
  if (hasSummary && !options.quiet) std::cerr << mergeSummary(all, merged);
  if (problem) {
    writeMessage(std::cerr, printable(*problem, "\n"));
    if (options.json) writeJsonWithoutResult(all, merged, outcome, wrong);
    return wrong ? ExitCode::kWrong : ExitCode::kCouldNotRun;
  }
  const ExitCode code = reportMerged(outcome);
  if (output && code == ExitCode::kDone) publish(all, merged, count(), *output);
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
  return mergeFiles(collectAndWarn(arguments.files(), options.quiet), options, arguments,
                    invocation);
}

}  // namespace bbp::app

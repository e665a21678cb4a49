#include "app/status/command.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <iostream>

#include "app/cli/arguments.h"
#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/digits/report.h"
#include "app/merge/missing_work_report.h"
#include "app/merge/report.h"
#include "app/status/report.h"
#include "bbp/checkpoint/files.h"
#include "bbp/run/joined_run.h"

namespace bbp::app {
namespace {

constexpr std::array kStatusOptions = {
    kJsonOption,
    Option{"quiet", "", "print no report, unless --json is given: the exit code tells"},
    kHelpOption,
};

constexpr Help kStatusHelp{R"(Usage: bbppi status FILE|FOLDER [options]

Shows how far a checkpoint or a part is, and who computed what. For a folder it
shows the whole run that its files belong to, and what is missing.
Exit codes: 0 finished, 75 not finished, 1 unreadable, 3 a check disagreed.
)"};

ExitCode reportStatus(const RunState& state, const Arguments& arguments) {
  const CheckpointStatus status = statusOf(state);
  const bool wrong = status.certificate.failedCheck();
  if (status.certificate.selfCheck == false) {
    const auto& [first, second, workRemains] = status.evidence;
    const bool inFirst = selfCheckOf(first) == false;
    writeMessage(std::cerr, fmt::format("the self-check failed: the {}sum differs from its twin{}; "
                                        "run the command again to repair it",
                                        inFirst ? "" : "verifying ",
                                        describeCulprit((inFirst ? first : second).value())));
  } else if (wrong) {
    writeMessage(std::cerr,
                 "verification failed: the two formulas disagree; run the command again with "
                 "--audit 1 to find and repair the bad ranges");
  }
  if (arguments.has("json")) {
    writeVerdict(jsonLine(statusAsJson(state, status)), wrong);
  } else if (!arguments.has("quiet")) {
    const bool heldBack =
        status.evidence.first && !state.finished() && !state.auditingAll && !wrong;
    writeVerdict(
        statusInWords(state, status) + (heldBack ? fmt::format("{}\n", kFirstSumIsFinished) : ""),
        wrong);
  }
  if (wrong) return ExitCode::kWrong;
  return state.finished() ? ExitCode::kDone : ExitCode::kStopped;
}

ExitCode reportFolder(const Arguments& arguments) {
  const Collection all = collectAndWarn(arguments.files(), arguments.has("quiet"));
  const Merged merged = merge(all, all.count);
  warnOf(merged.warnings);
  const std::optional<std::string> failure = describeFailedCheck(all, merged);
  if (failure) writeMessage(std::cerr, printable(*failure, "\n"));
  const bool finished = merged.certificate.complete;
  if (arguments.has("json") || !arguments.has("quiet")) {
    const RunState state = joinedRun(all, merged);
    CheckpointStatus status = statusOf(state);
    status.certificate = merged.certificate;
    if (merged.conflict) status.certificate = Certificate();
    if (arguments.has("json")) {
      Json report = statusAsJson(state, status);
      report.update({{"files", all.files.size()}, {"missing", missingOrNull(all, merged)}});
      writeVerdict(jsonLine(report), failure.has_value());
    } else {
      std::string text =
          statusInWords(state, status) + summaryRow("files", std::to_string(all.files.size()));
      if (!finished && !failure) text += printable(describeWhatIsMissing(all, merged), "\n") + '\n';
      writeVerdict(text, failure.has_value());
    }
  }
  if (failure) return ExitCode::kWrong;
  return finished ? ExitCode::kDone : ExitCode::kStopped;
}

}  // namespace

ExitCode statusCommand(const Invocation& invocation) {
  silenceOtherRanks();
  const Arguments arguments(invocation.words, kStatusOptions, Files::kAny);
  if (arguments.has("help")) return printHelp(kStatusHelp, kStatusOptions);
  if (arguments.files().size() != 1) {
    throw UsageError("status needs one file, or one folder");
  }
  std::error_code ignored;
  if (std::filesystem::is_directory(arguments.files().front(), ignored)) {
    return reportFolder(arguments);
  }
  const Loaded loaded = loadState(arguments.files().front());
  if (loaded.fallback) writeMessage(std::cerr, "warning: " + *loaded.fallback);
  return reportStatus(loaded.state, arguments);
}

}  // namespace bbp::app

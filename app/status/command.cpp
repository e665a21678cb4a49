#include "app/status/command.h"

#include <array>
#include <filesystem>
#include <iostream>

#include "app/cli/arguments.h"
#include "app/cli/output.h"
#include "app/merge/missing_work_report.h"
#include "app/merge/report.h"
#include "app/status/report.h"
#include "bbp/util/text.h"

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

ExitCode reportStatus(const StoredRun& run, const Arguments& arguments) {
  const std::optional<std::string> failure = describeFailedCheck(run);
  if (failure) writeMessage(std::cerr, printable(*failure, "\n"));
  if (arguments.has("json")) {
    writeVerdict(jsonLine(statusAsJson(run, statusOf(run))), failure.has_value());
  } else if (!arguments.has("quiet")) {
    std::string text = statusInWords(run, statusOf(run));
    if (!run.finished() && !failure) text += printable(describeWhatIsMissing(run), "\n") + '\n';
    writeVerdict(text, failure.has_value());
  }
  if (failure) return ExitCode::kWrong;
  return run.finished() ? ExitCode::kDone : ExitCode::kStopped;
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
  const bool isFolder = std::filesystem::is_directory(arguments.files().front(), ignored);
  const Extent extent = isFolder ? Extent::kWholeRun : Extent::kOfFile;
  return reportStatus(loadAndWarn(arguments.files(), arguments.has("quiet"), extent), arguments);
}

}  // namespace bbp::app

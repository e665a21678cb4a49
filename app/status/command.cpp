#include "app/status/command.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <iostream>

#include "app/cli/arguments.h"
#include "app/cli/output.h"
#include "app/merge/missing_work_report.h"
#include "app/merge/report.h"
#include "app/status/report.h"
#include "bbp/checkpoint/window_log.h"
#include "bbp/merge/missing_work.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

constexpr std::array kStatusOptions = {
    Option{"unfinished", "", "print only the files that are still to be run, one a line"},
    kJsonOption,
    Option{"quiet", "", "print no report, unless --json is given: the exit code tells"},
    kHelpOption,
};

constexpr Help kStatusHelp{R"(Usage: bbppi status FILE|FOLDER... [options]

Shows how far a checkpoint or a part is, and who computed what. For folders, or
several files, it shows the whole run that they belong to, and what is missing.
Exit codes: 0 finished, 75 not finished, 1 a file is damaged or of another run,
3 a check disagreed.
)"};

std::string listOfUnfinished(const StoredRun& run) {
  std::string lines;
  for (const std::size_t file : unfinishedFiles(run)) lines += run.files[file].path + '\n';
  return lines;
}

ExitCode reportStatus(const StoredRun& run, const Arguments& arguments) {
  for (const RejectedFile& file : run.rejected) {
    writeMessage(std::cerr, printable("left out: " + file.reason));
  }
  const std::optional<std::string> failure = describeFailedCheck(run);
  if (failure) writeMessage(std::cerr, printable(*failure, "\n"));
  if (arguments.has("unfinished")) {
    writeVerdict(listOfUnfinished(run), failure.has_value());
  } else if (arguments.has("json")) {
    writeVerdict(jsonLine(statusAsJson(run, statusOf(run))), failure.has_value());
  } else if (!arguments.has("quiet")) {
    std::string text = statusInWords(run, statusOf(run));
    if (!run.finished() && !failure) text += printable(describeWhatIsMissing(run), "\n") + '\n';
    writeVerdict(text, failure.has_value());
  }
  if (failure) return ExitCode::kWrong;
  if (!run.rejected.empty()) return ExitCode::kCouldNotRun;
  return run.finished() ? ExitCode::kDone : ExitCode::kStopped;
}

ExitCode reportWindows(const std::string& path, const Arguments& arguments) {
  const LogContents log = readWindowLog(path);
  const std::uint64_t digits = log.header.windows.digits();
  const bool finished = log.digits == digits;
  if (arguments.has("unfinished")) {
    writeResult(finished ? "" : path + '\n');
  } else if (arguments.has("json")) {
    writeResult(jsonLine({{"schema", 1},
                          {"positions", log.header.windows.positions.size()},
                          {"count", log.header.windows.count},
                          {"finished", finished},
                          {"good_digits", log.digits}}));
  } else if (!arguments.has("quiet")) {
    writeResult(
        fmt::format("{} of {} are saved\n", fmt::group_digits(log.digits), describeDigits(digits)));
  }
  return finished ? ExitCode::kDone : ExitCode::kStopped;
}

}  // namespace

ExitCode statusCommand(const Invocation& invocation) {
  silenceOtherRanks();
  const Arguments arguments(invocation.words, kStatusOptions, Files::kAny);
  if (arguments.has("help")) return printHelp(kStatusHelp, kStatusOptions);
  const std::vector<std::string>& paths = arguments.files();
  if (paths.empty()) throw UsageError("status needs the files of a run, or their folder");
  if (arguments.has("unfinished") && arguments.has("json")) {
    throw UsageError("--unfinished cannot be used with --json, which has that list too");
  }
  std::error_code ignored;
  const bool isOneFile = paths.size() == 1 && !std::filesystem::is_directory(paths[0], ignored);
  if (isOneFile && isWindowLog(paths[0])) return reportWindows(paths[0], arguments);
  const Extent extent = isOneFile ? Extent::kOfFile : Extent::kWholeRun;
  return reportStatus(loadAndWarn(paths, arguments.has("quiet"), extent, BadFiles::kList),
                      arguments);
}

}  // namespace bbp::app

#include "app/run_command.h"

#include <iostream>
#include <string_view>
#include <system_error>
#include <utility>

#include "app/json_report.h"
#include "app/outcome.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/run_options.h"
#include "app/terminal.h"
#include "app/text_report.h"
#include "app/version.h"
#include "mpi/cluster.h"

namespace bbp::app {
namespace {

constexpr std::string_view kHelpOpening = R"(Usage: [mpirun] bbppi --digit POS [options]

Prints certified hex digits of pi, from any position, on GPUs and CPUs.

)";

constexpr std::string_view kHelpClosing = R"(
Numbers are exact: 1e10, 2.5e17, 2^40, 1e12+1, 10_000_000, 10,000,000, 10M.
The result goes to standard output; progress and a summary to standard error.
Exit codes: 0 done, 1 could not run, 2 bad command line, 3 a check disagreed.

Examples:
  bbppi --digit 1e6 --expect 26C65E52CB4593
  mpirun bbppi --digit 1e10 --verify
)";

std::string helpText() {
  return std::string(kHelpOpening) + describeOptions(optionsOfRun()) + std::string(kHelpClosing);
}

ExitCode printOnce(std::string_view text) {
  if (mpi::launcherRank() == 0) writeResult(text);
  return ExitCode::kDone;
}

std::optional<Result> compute(const RunOptions& options) {
  ProgressDisplay display(std::cerr, terminalColumns());
  Observer observer;
  observer.warning = [&](const std::string& text) { display.say("warning: " + text); };
  if (!options.quiet) {
    observer.note = [&](const std::string& text) { display.say(text); };
    observer.progress = [&](const Progress& progress) { display.update(progress); };
  }
  return mpi::runOnCluster(options.request, options.devices, observer);
}

ExitCode report(const Outcome& outcome) {
  if (!outcome.options.quiet) std::cerr << summary(outcome);
  const std::vector<std::string> disagreements = outcome.disagreements();
  for (const std::string& message : disagreements) writeMessage(std::cerr, message);
  try {
    writeResult(outcome.options.json ? jsonReport(outcome) : digitsLine(outcome));
  } catch (const std::system_error& error) {
    if (disagreements.empty()) throw;
    writeMessage(std::cerr, error.what());  // a wrong result outranks a lost one
  }
  return disagreements.empty() ? ExitCode::kDone : ExitCode::kWrong;
}

}  // namespace

ExitCode runCommand(const Invocation& invocation) {
  const Arguments arguments(invocation.words, optionsOfRun());
  if (arguments.has("help")) return printOnce(helpText());
  if (arguments.has("version")) return printOnce(versionText());

  const RunOptions options = readRunOptions(arguments);
  std::optional<Result> result = compute(options);
  if (!result) return ExitCode::kDone;  // rank 0 speaks for the job
  return report({options, std::move(*result), invocation.secondsSinceStart()});
}

}  // namespace bbp::app

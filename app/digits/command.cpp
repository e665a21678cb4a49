#include "app/digits/command.h"

#include <iostream>

#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/digits/options.h"
#include "app/digits/outcome.h"
#include "app/digits/report.h"
#include "app/digits/speed_hints.h"
#include "app/digits/windows.h"
#include "bbp/devices/devices.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kRunHelp{
    R"(Usage: [mpirun] bbppi --digit POS [options]
       [mpirun] bbppi verify FILE...          check a file of decimal or hex digits
       [mpirun] bbppi hash --up-to POS        the hash of all digits up to there
                bbppi estimate --digit POS    how long a run, or a check, takes
       [mpirun] bbppi selftest                check the arithmetic and the devices
       [mpirun] bbppi calibrate               measure and compare the devices
                bbppi plan FOLDER --parts N   cut a run into files, for any machine
                bbppi status FILE|FOLDER...   how far a run is
                bbppi merge FILE...           add up the parts of a run
       [mpirun] bbppi repair FILE|FOLDER      find and mend a wrong part
       [mpirun] bbppi audit FILE|FOLDER       recompute a sample of a stored run

Prints certified hex digits of pi, from any position, on GPUs and CPUs.

Examples:
  bbppi --digit 1e6
  bbppi --digit 1e6 --count 1e5 > digits.txt
  bbppi --positions positions.csv --count 8
  bbppi verify pi.txt
  mpirun bbppi --digit 1e15 --verify --checkpoint pi.ckpt --time-limit 12h
)",
    R"(Numbers are exact: 1e10, 2.5e17, 2^40, 1e12+1, 10_000_000, 10,000,000, 10M.
Times: 90, 0.5s, 10m, 2h, 1:30:00.
SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1 and SIGUSR2 save and stop.
The result goes to standard output; progress and a summary to standard error.
Exit codes: 0 done, 1 could not run, 2 bad command line, 3 a check disagreed,
75 stopped early with progress saved.
)"};

ExitCode report(const Outcome& outcome) {
  if (!outcome.options.quiet) std::cerr << summary(outcome);
  for (const std::string& message : outcome.disagreements()) writeMessage(std::cerr, message);
  if (outcome.result.stopped && !outcome.result.unsaved)
    writeMessage(std::cerr, outcome.adviceOnStop());
  if (outcome.result.unsaved) writeMessage(std::cerr, *outcome.result.unsaved);
  writeVerdict(outcome.options.json ? jsonReport(outcome) : resultLine(outcome),
               outcome.exitCode() == ExitCode::kWrong);
  return outcome.exitCode();
}

}  // namespace

ExitCode runCommand(const Invocation& invocation) {
  const Arguments arguments(invocation.words, optionsOfRun());
  if (arguments.has("help")) return printHelp(kRunHelp, optionsOfRun());
  if (arguments.has("version")) return printOnce(versionText());
  if (asksForWindows(arguments)) return windowsCommand(arguments, invocation);
  const bool resumes = !arguments.has("digit") && arguments.has("checkpoint");
  return runAndReport(resumes ? readResumingOptions(arguments) : readRunOptions(arguments),
                      invocation);
}

ExitCode runAndReport(RunOptions options, const Invocation& invocation) {
  ProgressDisplay display(std::cerr, terminalColumns());
  prepareOnRankZero([&] {
    if (!options.calibration) return;
    options.request.hintFor =
        hintsFrom(*options.calibration, options.request, observerOn(display, options.quiet));
  });
  return leadJob(options.devices, display, options.quiet, [&](mpi::RunJob& job) {
    const Result result = job.run(options.request);
    display.eraseBar();
    return report({options, result, invocation.secondsSinceStart()});
  });
}

ExitCode leadJob(const DeviceRequest& devices, ProgressDisplay& display, bool quiet,
                 const std::function<ExitCode(mpi::RunJob&)>& lead) {
  mpi::RunJob job({devices, mpi::stopOnSignals(), observerOn(display, quiet)}, realDevices());
  if (!job.isLeader()) return job.follow<ExitCode>();
  ExitCode code = ExitCode::kCouldNotRun;
  try {
    job.start();
    code = lead(job);
  } catch (const std::exception& error) {
    display.say(causeOf(error));
  }
  return job.finish(code);
}

}  // namespace bbp::app

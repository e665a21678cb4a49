#include "app/digits/command.h"

#include <iostream>

#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/digits/options.h"
#include "app/digits/outcome.h"
#include "app/digits/report.h"
#include "app/digits/speed_hints.h"
#include "bbp/devices/devices.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kRunHelp{
    R"(Usage: [mpirun] bbppi --digit POS [options]
                bbppi merge FILE...           add up the parts of a run
                bbppi status FILE|FOLDER      how far a run is
                bbppi estimate --digit POS    how long a run, or a check, takes
       [mpirun] bbppi hash --up-to POS        the hash of all digits up to there
       [mpirun] bbppi verify FILE...          check someone else's digits
       [mpirun] bbppi audit FILE|FOLDER       recompute a sample of a stored run
       [mpirun] bbppi selftest                check the arithmetic and the devices
       [mpirun] bbppi calibrate               measure and compare the devices

Prints certified hex digits of pi, from any position, on GPUs and CPUs.
)",
    R"(Numbers are exact: 1e10, 2.5e17, 2^40, 1e12+1, 10_000_000, 10,000,000, 10M.
Times: 90, 0.5s, 10m, 2h, 1:30:00.
SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1 and SIGUSR2 save and stop.
The result goes to standard output; progress and a summary to standard error.
Exit codes: 0 done, 1 could not run, 2 bad command line, 3 a check disagreed,
75 stopped early with progress saved.

Examples:
  bbppi --digit 1e6 --expect 26C65E52CB4593
  mpirun bbppi --digit 1e10 --verify
  mpirun bbppi --digit 1e15 --checkpoint pi.ckpt --time-limit 12h
  mpirun bbppi --checkpoint pi.ckpt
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

// Rank 0's part.
ExitCode compute(mpi::RunJob& job, const RunOptions& options, const Invocation& invocation,
                 ProgressDisplay& display) {
  try {
    job.start();
    const Result result = job.run(options.request);
    display.eraseBar();
    return report({options, result, invocation.secondsSinceStart()});
  } catch (const std::exception& error) {
    display.say(causeOf(error));
    return ExitCode::kCouldNotRun;
  }
}

}  // namespace

ExitCode runCommand(const Invocation& invocation) {
  const Arguments arguments(invocation.words, optionsOfRun());
  if (arguments.has("help")) return printHelp(kRunHelp, optionsOfRun());
  if (arguments.has("version")) return printOnce(versionText());
  const bool resumes = !arguments.has("digit") && arguments.has("checkpoint");
  return runAndReport(resumes ? readResumingOptions(arguments) : readRunOptions(arguments),
                      invocation);
}

ExitCode runAndReport(RunOptions options, const Invocation& invocation) {
  const std::stop_token stop = mpi::stopOnSignals();
  ProgressDisplay display(std::cerr, terminalColumns());
  const Observer observer = observerOn(display, options.quiet);
  prepareOnRankZero([&] {
    if (!options.calibration) return;
    options.request.hintFor = hintsFrom(*options.calibration, options.request, observer);
  });

  mpi::RunJob job({options.devices, stop, observer}, realDevices());
  if (!job.isLeader()) return job.follow<ExitCode>();
  return job.finish(compute(job, options, invocation, display));
}

}  // namespace bbp::app

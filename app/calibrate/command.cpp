#include "app/calibrate/command.h"

#include <algorithm>
#include <iostream>
#include <optional>
#include <set>
#include <utility>

#include "app/calibrate/benchmarks/devices.h"
#include "app/calibrate/measure/merger.h"
#include "app/calibrate/measure/sampler.h"
#include "app/calibrate/options.h"
#include "app/calibrate/reporter.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "mpi/launcher.h"
#include "mpi/lockstep/lockstep.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kCalibrateHelp{
    R"(Usage: [mpirun] bbppi calibrate [options] [--compare FILE...]

Measures every GPU of the job at the same time, checks each result, and compares the devices.
)",
    R"(Exit codes: 0 all passed, 3 a device is wrong, 1 one did not run, hung or is missing,
4 one is slow, 2 bad command line.

Examples:
  mpirun bbppi calibrate --expect-gpus 64 --output cluster.json --report cluster.html
  mpirun bbppi calibrate --only hgemm,pi --seconds 10m --baseline cluster.json
  bbppi calibrate --compare nodes/*.json --expect-gpus 64 --report cluster.html
)"};

// False if the job cannot go on. Where devices take turns, only those that seem `slow` repeat one.
bool takeStep(mpi::LockstepJob& job, const calibration::Schedule& schedule, std::size_t index,
              const std::set<std::size_t>& slow, CalibrationReporter& reporter) {
  const calibration::Step step = schedule.step(index);
  const bool inTurns =
      step.kind == calibration::Step::Kind::kMeasure && schedule.trials.at(step.trial).inTurns;
  const std::vector<mpi::StepResult> results =
      inTurns ? job.takeInTurns(index, slow) : job.take(index);
  if (!results.empty()) reporter.note(results);
  return !results.empty();
}

// Rank 0's part. If a device seems slow, all measure again, so that the load around it is the same.
ExitCode measure(mpi::LockstepJob& job, const calibration::Schedule& schedule,
                 CalibrationReporter& reporter) {
  try {
    reporter.begin(job.start());
    for (std::size_t index = 0; index < schedule.steps(); ++index) {
      if (!takeStep(job, schedule, index, {}, reporter)) break;
      const calibration::Step step = schedule.step(index);
      for (std::size_t round = 1; step.endsRound && round < schedule.mostRounds(); ++round) {
        const std::set<std::size_t> slow = reporter.thoseThatSeemSlow(step.trial);
        const auto take = [&](std::size_t i) { return takeStep(job, schedule, i, slow, reporter); };
        if (slow.empty() || !std::ranges::all_of(schedule.measuringSteps(step.trial, round), take))
          break;
      }
    }
    return reporter.conclude(job.interrupted());
  } catch (const std::exception& error) {
    return reporter.abandon(std::string(causeOf(error)));
  }
}

// Under a launcher, rank 0 does it alone.
ExitCode compareFiles(const CalibrateOptions& options, const Observer& observer) {
  if (mpi::launcherRank() != 0) return ExitCode::kDone;
  CalibrationReporter reporter(options, observer);
  reporter.openFiles();
  calibration::Merger merger(options.baseline.has_value());
  for (const std::string& file : options.compared) merger.addFile(file);
  return reporter.report(std::move(merger).result(options.job.devices.expectedGpus));
}

}  // namespace

ExitCode calibrateWith(const CalibrateHooks& hooks, const Invocation& invocation) {
  const std::vector<Option> known = optionsOfCalibrate();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kCalibrateHelp, known);
  if (arguments.has("list")) return printOnce(describeWorkloads());
  const CalibrateOptions options = readCalibrateOptions(arguments);

  ProgressDisplay display(std::cerr, std::nullopt);
  const Observer observer = observerOn(display, options.quiet);
  if (!options.compared.empty()) return compareFiles(options, observer);

  mpi::JobOptions jobOptions = options.job;
  jobOptions.stop = mpi::stopOnSignals();
  jobOptions.observer = observer;
  jobOptions.timeout += Seconds(options.schedule.longestStepSeconds());
  jobOptions.mayTimeOut = hooks.mayTimeOut;
  CalibrationReporter reporter(options, observer);
  prepareOnRankZero([&] { reporter.openFiles(); });

  mpi::LockstepJob job(jobOptions, hooks.devices, [&](std::unique_ptr<Backend> backend) {
    auto sampler = std::make_shared<calibration::Sampler>(
        hooks.makeBenchmarkDevice(std::move(backend)), options.schedule);
    return [sampler](std::size_t step) { return sampler->take(step); };
  });
  if (!job.isLeader()) return job.follow<ExitCode>();
  return job.finish(measure(job, options.schedule, reporter));
}

ExitCode calibrateCommand(const Invocation& invocation) {
  return calibrateWith({realDevices(), calibration::makeBenchmarkDevice}, invocation);
}

}  // namespace bbp::app

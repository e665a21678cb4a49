#include "app/selftest/command.h"

#include <array>
#include <functional>
#include <iostream>
#include <memory>
#include <random>
#include <utility>

#include "app/cli/device_options.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/values.h"
#include "app/selftest/report.h"
#include "mpi/lockstep/lockstep.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kSelftestHelp{
    R"(Usage: [mpirun] bbppi selftest [options]

Checks the arithmetic, the sieve, known digits, the tensor cores and the matrix
kernels on every device of the job, in a few seconds.
)",
    R"(Exit codes: 0 all passed, 1 a check did not run or hung or a GPU is missing,
2 bad command line, 3 a result was wrong.
)"};

mpi::StepFunction checksOn(std::optional<std::uint64_t> seed, std::unique_ptr<Backend> opened) {
  return [seed, backend = std::shared_ptr(std::move(opened))](std::size_t step) {
    const Stopwatch stopwatch;
    const selftest::Result result =
        selftest::checks().at(step).run(*backend, seed.value_or(std::random_device()()));
    return stepValue(result, stopwatch.seconds());
  };
}

// Rank 0's part: it prints each check as it ends, or all of them at once as JSON.
ExitCode runChecks(mpi::LockstepJob& job, bool json, const Invocation& invocation) {
  SelftestResults results{Placement{}};
  try {
    results = SelftestResults(job.start());
    for (std::size_t step = 0; step < selftest::checks().size(); ++step) {
      for (const mpi::StepResult& result : job.take(step)) results.add(result);
      if (job.interrupted()) break;
      if (!json) writeVerdict(checkLines(results, step), results.anyWrong());
    }
    results.interrupted = job.interrupted();
    const double seconds = invocation.secondsSinceStart();
    writeVerdict(json ? selftestJson(results, seconds) : closingLines(results, seconds),
                 results.anyWrong());
    return results.exitCode();
  } catch (const std::exception& error) {
    writeMessage(std::cerr, causeOf(error));
    return results.anyWrong() ? ExitCode::kWrong : ExitCode::kCouldNotRun;
  }
}

}  // namespace

ExitCode selftestCommand(const Invocation& invocation) {
  const std::vector<Option> options = optionsOfLockstep(
      std::array{Option{"seed", "S", "draw the operands by this number, to repeat a mismatch"}});
  const Arguments arguments(invocation.words, options);
  if (arguments.has("help")) return printHelp(kSelftestHelp, options);
  mpi::JobOptions jobOptions = readLockstepOptions(arguments);
  const std::optional<std::uint64_t> seed = arguments.value("seed", parseSeed);
  jobOptions.stop = mpi::stopOnSignals();
  ProgressDisplay display(std::cerr, std::nullopt);
  jobOptions.observer = observerOn(display, arguments.has("quiet"));

  mpi::LockstepJob job(jobOptions, realDevices(), std::bind_front(checksOn, seed));
  if (!job.isLeader()) return job.follow<ExitCode>();
  return job.finish(runChecks(job, arguments.has("json"), invocation));
}

}  // namespace bbp::app

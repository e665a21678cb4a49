// The program that cluster_test.cpp starts under mpirun: a run on fake GPUs, which tells on
// standard output what each rank does with them.
//
//     fake_cluster GPUS [FAULT RANK [CHECKPOINT]]
//
// GPUS is how many all the ranks see, or "own" for one each. FAULT is one of the names in
// the functions below, and affects RANK or its GPUs.
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bbp/devices/devices.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using namespace std::chrono_literals;

constexpr int kStopped = 75;

struct Scenario {
  int rank = 0;
  std::vector<GpuInfo> gpus;
  std::string fault;  // on whichever rank
  std::size_t faultyRank = 0;
  std::optional<std::string> checkpoint;

  [[nodiscard]] bool isFaulty() const { return std::cmp_equal(rank, faultyRank); }
  [[nodiscard]] bool has(const char* name) const { return isFaulty() && fault == name; }
};

void tell(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

Scenario scenarioOf(const std::vector<std::string>& arguments) {
  Scenario scenario;
  scenario.rank = mpi::launcherRank();
  if (arguments.at(0) == "own") {
    setenv("CUDA_VISIBLE_DEVICES", std::to_string(scenario.rank).c_str(), 1);
    scenario.gpus.push_back({0, "Fake", fmt::format("GPU-{}", scenario.rank)});
  } else {
    for (int index = 0; index < std::stoi(arguments[0]); ++index) {
      scenario.gpus.push_back({index, "Fake", fmt::format("GPU-{}", index)});
    }
  }
  if (arguments.size() > 1) {
    scenario.fault = arguments[1];
    scenario.faultyRank = std::stoul(arguments.at(2));
  }
  if (arguments.size() > 3) scenario.checkpoint = arguments[3];
  return scenario;
}

void hang() {
  while (true) pause();
}

void burn() { throw std::runtime_error("on fire"); }
// kill() could return before another thread takes the signal.
void freeze() { raise(SIGSTOP); }
void askToStop() { kill(getpid(), SIGUSR1); }

// By then a checkpoint has the first units.
void dieSoon() {
  std::this_thread::sleep_for(500ms);
  kill(getpid(), SIGKILL);
}

// If `fault` returns, it stalls.
Compute faultAtUnit(int unit, const std::function<void()>& fault) {
  return [=, units = 0](const SumSpec& spec, Range range, const std::stop_token& stop) mutable {
    if (++units < unit) return computeFake(spec, range, stop);
    fault();
    return stall(spec, range, stop);
  };
}

// So that the run is not over before a fault occurs elsewhere.
std::optional<Share> computeSlowly(const SumSpec& spec, Range range, const std::stop_token& stop) {
  std::this_thread::sleep_for(20ms);
  return computeFake(spec, range, stop);
}

Compute computeOf(const Scenario& scenario) {
  const std::string& fault = scenario.fault;
  const bool here = scenario.isFaulty();
  if (fault == "stall") return here ? stall : computeFake;
  if (fault == "hang") return here ? faultAtUnit(1, hang) : computeSlowly;
  if (fault == "freeze") return here ? faultAtUnit(1, freeze) : computeSlowly;
  if (fault == "burn") return here ? faultAtUnit(1, burn) : computeSlowly;
  if (fault == "burn-everywhere") return faultAtUnit(3, burn);
  if (fault == "die") return here ? faultAtUnit(3, dieSoon) : stall;
  if (fault == "signal") return here ? faultAtUnit(3, askToStop) : stall;
  if (fault == "signal-spare") return stall;
  return computeFake;
}

void beforeOpening(const Scenario& scenario) {
  if (scenario.has("open")) throw std::runtime_error("no memory");
  if (scenario.has("freeze-opening")) freeze();
  if (scenario.has("hang-opening")) hang();
  if (scenario.has("signal-opening")) {
    askToStop();
    hang();
  }
}

DeviceFactory factoryOf(const Scenario& scenario) {
  const auto findGpus = [=] {
    if (scenario.has("hang-scanning")) hang();
    tell(fmt::format("rank {} scans", scenario.rank));
    return GpuScan{scenario.gpus, "", false};
  };
  const auto makeGpu = [=](int index) {
    beforeOpening(scenario);
    const std::string& uuid = scenario.gpus.at(static_cast<std::size_t>(index)).uuid;
    tell(fmt::format("rank {} opens {}", scenario.rank, uuid));
    return makeBackend(fakeGpu(uuid), computeOf(scenario));
  };
  const auto makeCpu = [](int threads) { return makeBackend(fakeCpu(threads), computeFake); };
  return {findGpus, makeGpu, makeCpu};
}

int tellResult(const Result& result) {
  if (result.stopped) {
    tell(result.share.count > 0 ? "stopped with some work" : "stopped with no work");
    return kStopped;
  }
  for (const WorkerReport& worker : result.workers) {
    if (worker.retired) tell(worker.info.uuid + " is retired");
  }
  const bool right = result.share == fakeShare(result.spec, wholeRange(result.spec));
  tell(fmt::format("{} sum from {} workers on {} ranks", right ? "right" : "wrong",
                   result.workers.size(), result.ranks));
  return 0;
}

// Only the stage in which a rank freezes can time out, however slow the machine.
bool mayTimeOut(const Scenario& scenario, mpi::Stage stage, const mpi::Awaited& awaited) {
  if (stage == mpi::Stage::kMpiInit) return scenario.fault == "freeze-at-once";
  if (awaited != mpi::Awaited{scenario.faultyRank}) return false;
  if (stage == mpi::Stage::kShutdown) return scenario.fault == "hang" || scenario.fault == "freeze";
  if (stage == mpi::Stage::kGpuScan) return scenario.fault == "hang-scanning";
  return stage == mpi::Stage::kOpen &&
         (scenario.fault == "freeze-opening" || scenario.fault == "hang-opening");
}

int lead(mpi::RunJob& job, const Scenario& scenario) {
  Request request;
  request.position = 1'000'000'000'000;
  request.checkpoint = scenario.checkpoint;
  request.checkpointSeconds = 0.02;
  try {
    job.start();
    return tellResult(job.run(request));
  } catch (const std::exception& error) {
    tell(error.what());
    return 1;
  }
}

int run(const Scenario& scenario) {
  mpi::JobOptions options;
  options.stop = mpi::stopOnSignals();
  options.observer.warning = [](const std::string& text) { tell("warning: " + text); };
  options.timeout = 100ms;
  options.mayTimeOut = std::bind_front(mayTimeOut, scenario);
  if (scenario.has("signal-spare")) askToStop();
  if (scenario.has("freeze-at-once")) freeze();
  mpi::RunJob job(options, factoryOf(scenario));
  return job.isLeader() ? job.finish(lead(job, scenario)) : job.follow();
}

}  // namespace
}  // namespace bbp::test

int main(int argc, char** argv) {
  return bbp::test::run(bbp::test::scenarioOf({argv + 1, argv + argc}));
}

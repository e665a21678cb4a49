// The program that cluster_test.cpp starts under mpirun: a run on fake GPUs, which tells on
// standard output what each rank does with them.
//
//     fake_cluster GPUS [FAULT RANK]
//
// GPUS is how many all the ranks see, or "own" for one each. FAULT is "open", "compute" or "stall".
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "mpi/cluster.h"
#include "mpi/devices.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

struct Scenario {
  int rank = 0;
  std::vector<GpuInfo> gpus;
  std::string fault;  // wherever it strikes
  bool strikesHere = false;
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
    scenario.strikesHere = std::stoi(arguments.at(2)) == scenario.rank;
  }
  return scenario;
}

Compute failingAtThirdUnit() {
  return [units = 0](const Job& job, Range range, const std::stop_token& stop) mutable {
    if (++units == 3) throw std::runtime_error("on fire");
    return computeFake(job, range, stop);
  };
}

Compute computeOf(const Scenario& scenario) {
  if (scenario.fault == "compute") {
    // The others stall, or they could finish the run before the fault strikes.
    return scenario.strikesHere ? failingAtThirdUnit() : stall;
  }
  return scenario.fault == "stall" && scenario.strikesHere ? stall : computeFake;
}

mpi::DeviceFactory factoryOf(const Scenario& scenario) {
  const auto findGpus = [=] {
    tell(fmt::format("rank {} surveys", scenario.rank));
    return GpuSurvey{scenario.gpus, "", false};
  };
  const auto makeGpu = [=](int index) {
    if (scenario.fault == "open" && scenario.strikesHere) throw std::runtime_error("no memory");
    const std::string& uuid = scenario.gpus.at(static_cast<std::size_t>(index)).uuid;
    tell(fmt::format("rank {} opens {}", scenario.rank, uuid));
    return makeBackend(fakeGpu(uuid), computeOf(scenario));
  };
  const auto makeCpu = [](int threads) { return makeBackend(fakeCpu(threads), computeFake); };
  return {findGpus, makeGpu, makeCpu};
}

void run(const Scenario& scenario) {
  Request request;
  request.position = 1'000'000'000'000;
  const std::optional<Result> result = mpi::runOnCluster(request, {}, {}, factoryOf(scenario));
  if (!result) return;
  const bool right = result->share == fakeShare(result->job, wholeRange(result->job));
  tell(fmt::format("{} sum from {} workers on {} ranks", right ? "right" : "wrong",
                   result->workers.size(), result->ranks));
}

}  // namespace
}  // namespace bbp::test

int main(int argc, char** argv) {
  try {
    bbp::test::run(bbp::test::scenarioOf({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    bbp::test::tell(error.what());
    return 1;
  }
}

// Real processes under a real mpirun, with fake GPUs.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "bbp/devices/describe.h"
#include "tests/mpi/launching.h"
#include "tests/support/scratch_folder.h"

namespace bbp::mpi {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Output mpirun(int ranks, const std::string& arguments) {
  return launch(BBPPI_FAKE_CLUSTER, ranks, arguments);
}

void expectFailure(const std::string& fault, int rank, const std::string& cause) {
  const Output output = mpirun(4, fmt::format("3 {} {}", fault, rank));
  EXPECT_EQ(output.exitCode, 1);
  EXPECT_THAT(output.lines, Contains(HasSubstr(cause)).Times(1));
  EXPECT_THAT(output.lines, Contains(fmt::format("host {0}, rank {1}: GPU Fake (GPU-{1}): {2}",
                                                 hostName(), rank, cause)));
}

TEST(Cluster, SpareRanksNeverTouchTheGpu) {
  const Output output = mpirun(5, "1");
  EXPECT_EQ(output.exitCode, 0);
  EXPECT_THAT(output.lines, ElementsAre("rank 0 scans", "rank 0 opens GPU-0",
                                        "right sum from 1 workers on 5 ranks"));
}

TEST(Cluster, RanksShareOutTheGpusThatOneOfThemFinds) {
  const Output output = mpirun(2, "3");
  EXPECT_EQ(output.exitCode, 0);
  EXPECT_THAT(output.lines,
              UnorderedElementsAre("rank 0 scans", "rank 0 opens GPU-0", "rank 1 opens GPU-1",
                                   "rank 0 opens GPU-2", "right sum from 3 workers on 2 ranks"));
}

TEST(Cluster, EachRankMaySeeOnlyItsOwnGpu) {
  const Output output = mpirun(2, "own");
  EXPECT_EQ(output.exitCode, 0);
  EXPECT_THAT(output.lines,
              UnorderedElementsAre("rank 0 scans", "rank 1 scans", "rank 0 opens GPU-0",
                                   "rank 1 opens GPU-1", "right sum from 2 workers on 2 ranks"));
}

TEST(Cluster, AStalledGpuHoldsNobodyUp) {
  for (const char* arguments : {"2 stall 0", "2 stall 1"}) {
    const Output output = mpirun(2, arguments);
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.lines, Contains("right sum from 2 workers on 2 ranks"));
  }
}

TEST(Cluster, AnErrorInSetUpEndsTheJob) {
  expectFailure("open", 0, "no memory");
  expectFailure("open", 2, "no memory");
}

TEST(Cluster, ARankThatFreezesWhileStartingFailsTheJob) {
  const auto on = [](int rank) {
    return fmt::format(" within 0.1 s on rank {} (host {})", rank, hostName());
  };
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"2 freeze-at-once 1",
            "MPI did not start within 0.1 s: a rank hangs, or cannot be reached"},
           {"own hang-scanning 1", "the search for GPUs did not end" + on(1)},
           {"2 freeze-opening 1", "the devices did not open" + on(1)},
           {"2 hang-opening 0", "the devices did not open" + on(0)}}) {
    const Output output = mpirun(2, arguments);
    EXPECT_EQ(output.exitCode, 1) << arguments;
    EXPECT_THAT(output.lines, Contains(message).Times(1)) << arguments;
  }
}

TEST(Cluster, AFailingGpuIsRetiredAndTheOthersGoOn) {
  for (const int rank : {0, 2}) {
    const Output output = mpirun(4, fmt::format("3 burn {}", rank));
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.lines, Contains(HasSubstr(fmt::format("(GPU-{}): on fire", rank))).Times(1));
    EXPECT_THAT(output.lines, Contains(fmt::format("GPU-{} is retired", rank)));
    EXPECT_THAT(output.lines, Contains("right sum from 3 workers on 4 ranks"));
  }
}

TEST(Cluster, TheJobFailsWithItsLastGpu) {
  const Output output = mpirun(2, "2 burn-everywhere 0");
  EXPECT_EQ(output.exitCode, 1);
  EXPECT_THAT(output.lines, Contains(HasSubstr("on fire")).Times(2));
}

void expectEndByForce(const Output& output, int rank) {
  EXPECT_EQ(output.exitCode, 0);
  EXPECT_THAT(output.lines, Contains(HasSubstr("right sum from 2 workers")));
  EXPECT_THAT(output.lines, Contains(HasSubstr("ended by force")).Times(1));
  EXPECT_THAT(output.lines, Contains(HasSubstr(fmt::format("rank {}: it does not stop", rank))));
}

TEST(Cluster, AHungGpuBlocksNeitherTheResultNorTheExit) {
  expectEndByForce(mpirun(2, "2 hang 0"), 0);
  expectEndByForce(mpirun(2, "2 hang 1"), 1);
}

TEST(Cluster, AFrozenRankBlocksNeitherTheResultNorTheExit) {
  expectEndByForce(mpirun(2, "2 freeze 1"), 1);
}

TEST(Cluster, ACheckpointOutlivesAKilledRank) {
  const test::ScratchFolder folder;
  const std::string file = folder.file("run.ckpt");
  EXPECT_EQ(mpirun(2, "2 die 1 " + file).exitCode, 128 + SIGKILL);
  EXPECT_THAT(mpirun(1, "1 signal-opening 0 " + file).lines, Contains("stopped with some work"));
  EXPECT_THAT(mpirun(3, "3 none 0 " + file).lines, Contains("right sum from 3 workers on 3 ranks"));
}

TEST(Cluster, ASignalToAnyOneRankStopsThemAll) {
  for (const char* arguments : {"2 signal 0", "2 signal 1", "1 signal-spare 1"}) {
    const Output output = mpirun(2, arguments);
    EXPECT_EQ(output.exitCode, 75) << arguments;
    EXPECT_THAT(output.lines, Contains(HasSubstr("stopped"))) << arguments;
  }
}

TEST(Cluster, ASignalEndsAStartThatHangs) {
  const test::ScratchFolder folder;
  const Output output = mpirun(2, "2 signal-opening 0 " + folder.file("run.ckpt"));
  EXPECT_EQ(output.exitCode, 75);
  EXPECT_THAT(output.lines, Contains("stopped with no work"));
  EXPECT_TRUE(std::filesystem::exists(folder.file("run.ckpt")));
}

TEST(Cluster, SlurmTasksWithoutMpiAreEachRefused) {
  const auto task = [](int rank) {
    return shell(
        fmt::format("env -u PMIX_RANK -u PMI_RANK -u PMI_SIZE SLURM_STEP_NUM_TASKS=2 "
                    "SLURM_PROCID={} '{}' 1",
                    rank, BBPPI_FAKE_CLUSTER));
  };
  EXPECT_THAT(task(0).lines, ElementsAre(HasSubstr("srun --mpi=pmix")));
  EXPECT_THAT(task(1).lines, ElementsAre(HasSubstr("srun --mpi=pmix")));
}

}  // namespace
}  // namespace bbp::mpi

// Lockstep jobs on fake GPUs, in real processes, alone and under a real mpirun.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "bbp/devices/describe.h"
#include "tests/mpi/launching.h"

namespace bbp::mpi {
namespace {

constexpr int kNoLauncher = 0;

Output runJob(int ranks, const std::string& arguments) {
  if (ranks != kNoLauncher) return launch(BBPPI_FAKE_LOCKSTEP, ranks, arguments);
  return shell(fmt::format("timeout -k 5 120 '{}' {}", BBPPI_FAKE_LOCKSTEP, arguments));
}

void expectJob(int ranks, const std::string& arguments, int exitCode,
               const std::vector<std::string>& lines) {
  SCOPED_TRACE(fmt::format("{} ranks, {}", ranks, arguments));
  const Output output = runJob(ranks, arguments);
  EXPECT_EQ(output.exitCode, exitCode);
  EXPECT_THAT(output.lines, testing::ElementsAreArray(lines));
}

std::string forced(int rank) {
  return "warning: " + onRank(hostName(), rank, "it does not stop, so the job is ended by force");
}

constexpr const char* kStoppedEarly = "stopped while starting, before any device was inspected";

TEST(LockstepJob, OneProcessServesSeveralGpus) {
  for (const int ranks : {kNoLauncher, 1}) {
    expectJob(ranks, "steps=2", 0,
              {"1 ranks: 0@0 1@0", "step 0: [0 r0] [1 r0]", "step 1: [0 r0] [1 r0]", "concluded"});
  }
}

TEST(LockstepJob, RanksShareOutTheGpusAndSpareOnesHaveNone) {
  expectJob(2, "gpus=4 steps=1", 0,
            {"2 ranks: 0@0 2@0 1@1 3@1", "step 0: [0 r0] [1 r0] [2 r1] [3 r1]", "concluded"});
  expectJob(4, "steps=1", 0, {"4 ranks: 0@0 1@1", "step 0: [0 r0] [1 r1]", "concluded"});
}

TEST(LockstepJob, WithoutAGpuTheCpuIsUsedUnlessOneIsNeeded) {
  expectJob(2, "gpus=0 steps=1", 0, {"2 ranks: cpu@0", "step 0: [0 r0]", "concluded"});
  expectJob(2, "gpus=0 need-gpu=1", 1, {"no GPU on host " + hostName() + ": no driver"});
}

TEST(LockstepJob, ItGoesOnWithTheGpusThatThereAre) {
  expectJob(2, "gpus=own expect=3 steps=1", 0,
            {"2 ranks: 0@0 1@1",
             "missing: the job has 2 GPUs, not the 3 expected: " + hostName() + " has 2",
             "step 0: [0 r0] [1 r1]", "concluded"});
}

TEST(LockstepJob, NoDeviceStartsAStepBeforeAllHaveEndedTheLast) {
  constexpr std::size_t kSteps = 100;
  const Output output = runJob(3, fmt::format("gpus=4 clock=1 steps={}", kSteps));
  EXPECT_EQ(output.exitCode, 0);
  ASSERT_EQ(output.lines.size(), kSteps + 2);
  std::int64_t lastEnd = 0;
  for (std::size_t step = 0; step < kSteps; ++step) {
    const std::string& line = output.lines[step + 1];
    std::istringstream spans(line.substr(line.find('[')));
    std::vector<std::int64_t> ends;
    std::string device;
    char bracket = 0;
    for (std::int64_t start = 0, end = 0; spans >> device >> start >> end >> bracket;) {
      EXPECT_GE(start, lastEnd) << line;
      ends.push_back(end);
    }
    ASSERT_EQ(ends.size(), 4) << line;
    lastEnd = std::ranges::max(ends);
  }
}

TEST(LockstepJob, AResultMayHoldAnyBytes) {
  expectJob(2, "bulk=1 steps=1", 0, {"2 ranks: 0@0 1@1", "step 0: [0 r0] [1 bulk]", "concluded"});
}

TEST(LockstepJob, AFailingDeviceGoesOnButAnUnopenableOneDoesNot) {
  expectJob(2, "burn=0 unopenable=1", 4,
            {"2 ranks: 0@0 1@1", "step 0: [0 r0] [1 failed: no memory]",
             "step 1: [0 failed: on fire]", "step 2: [0 r0]", "concluded"});
  expectJob(2, "burn=1 unopenable=0", 4,
            {"2 ranks: 0@0 1@1", "step 0: [0 failed: no memory] [1 r1]",
             "step 1: [1 failed: on fire]", "step 2: [1 r1]", "concluded"});
}

TEST(LockstepJob, TheStepsEndWithTheLastDevice) {
  expectJob(kNoLauncher, "gpus=1 unopenable=0", 4,
            {"1 ranks: 0@0", "step 0: [0 failed: no memory]", "concluded"});
}

TEST(LockstepJob, AnErrorOnRankZeroFailsTheJob) {
  expectJob(2, "full-disk=1", 1, {"2 ranks: 0@0 1@1", "the disk is full"});
}

TEST(LockstepJob, TheOthersGoOnWithoutAHungDeviceOfRankZero) {
  expectJob(2, "hang=0", 4,
            {"2 ranks: 0@0 1@1", "step 0: [0 r0] [1 r1]",
             "step 1: [0 hung: no answer within 0.1 s] [1 r1]", "step 2: [1 r1]", "concluded",
             forced(0)});
}

TEST(LockstepJob, AHungDeviceDoesNotTakeItsRankWithIt) {
  expectJob(2, "gpus=4 hang=1", 4,
            {"2 ranks: 0@0 2@0 1@1 3@1", "step 0: [0 r0] [1 r0] [2 r1] [3 r1]",
             "step 1: [0 r0] [1 r0] [2 hung: no answer within 0.1 s] [3 r1]",
             "step 2: [0 r0] [1 r0] [3 r1]", "concluded", forced(1)});
}

TEST(LockstepJob, TheDevicesOfAFrozenRankHang) {
  expectJob(2, "freeze=1", 4,
            {"2 ranks: 0@0 1@1", "step 0: [0 r0] [1 r1]",
             "step 1: [0 r0] [1 hung: no answer within 0.1 s]", "step 2: [0 r0]", "concluded",
             forced(1)});
}

TEST(LockstepJob, ALateAnswerIsIgnored) {
  expectJob(kNoLauncher, "late=0 steps=4", 4,
            {"1 ranks: 0@0 1@0", "step 0: [0 r0] [1 r0]",
             "step 1: [0 hung: no answer within 0.1 s] [1 r0]", "step 2: [1 r0]", "step 3: [1 r0]",
             "concluded", forced(0)});
}

TEST(LockstepJob, TheTimeLimitRunsFromTheLastHeartbeat) {
  expectJob(kNoLauncher, "gpus=1 beat=0", 4,
            {"1 ranks: 0@0", "step 0: [0 r0]", "silent since its heartbeat",
             "step 1: [0 hung: no answer within 0.1 s]", "concluded", forced(0)});
}

TEST(LockstepJob, ADeviceMayHangAsItOpensOrCloses) {
  expectJob(kNoLauncher, "gpus=1 hang-opening=0", 4,
            {"1 ranks: 0@0", "step 0: [0 hung: no answer within 0.1 s]", "concluded", forced(0)});
  expectJob(kNoLauncher, "gpus=1 hang-closing=0 steps=1", 0,
            {"1 ranks: 0@0", "step 0: [0 r0]", "concluded", forced(0)});
}

TEST(LockstepJob, AScanThatHangsIsNamed) {
  const auto complaint = [](int rank) {
    return fmt::format("the search for GPUs did not end within 0.1 s on rank {} (host {})", rank,
                       hostName());
  };
  expectJob(kNoLauncher, "hang-scanning=0", 1, {complaint(0)});
  expectJob(2, "gpus=own hang-scanning=1", 1, {complaint(1)});
}

TEST(LockstepJob, ARankThatNeverJoinsFailsTheJob) {
  expectJob(2, "absent=1", 1,
            {"MPI did not start within 0.1 s: a rank hangs, or cannot be reached"});
}

TEST(LockstepJob, AStopOnAnyRankDropsTheUnfinishedStep) {
  expectJob(kNoLauncher, "stop=1", 75,
            {"1 ranks: 0@0 1@0", "step 0: [0 r0] [1 r0]", "interrupted"});
  for (const char* arguments : {"stop=0", "stop=1"}) {
    expectJob(2, arguments, 75, {"2 ranks: 0@0 1@1", "step 0: [0 r0] [1 r1]", "interrupted"});
  }
}

TEST(LockstepJob, AStopEndsAStartThatHangs) {
  expectJob(kNoLauncher, "stop-scanning=0", 1, {kStoppedEarly});
  expectJob(2, "gpus=own stop-scanning=1", 1, {kStoppedEarly});
  expectJob(2, "absent=1 stop-at-once=0", 1, {kStoppedEarly});
}

}  // namespace
}  // namespace bbp::mpi

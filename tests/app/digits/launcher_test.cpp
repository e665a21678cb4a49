// The program under a real mpirun, and in Slurm's environment. These pass with or without a GPU.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/app/process.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Ranks : public testing::TestWithParam<int> {};

TEST_P(Ranks, GiveTheSameDigits) {
  const Finished run = mpirun(GetParam(), "--digit 1e7+1");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(run.out, "7AF5863EFED8DE97033CD0F6B80A3D26\n");
  EXPECT_EQ(occurrences(run.err, fmt::format("; {} rank", GetParam())), 1) << run;
}

INSTANTIATE_TEST_SUITE_P(Mpirun, Ranks, testing::Values(1, 2, 3, 7),
                         testing::PrintToStringParamName());

TEST(Mpirun, CopesWithMoreRanksThanWork) {
  const Finished run = mpirun(7, "--digit 1 --count 8 --backend cpu");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(run.out, "243F6A88\n");
}

TEST(Mpirun, VerifiesAndPrintsOneJsonObject) {
  const Finished run = mpirun(3, "--digit 1e6 --count 14 --method term --verify --json");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(occurrences(run.out, "\n"), 1) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr(R"("digits":"26C65E52CB4593")"),
                             HasSubstr(R"("verified":true)"), HasSubstr(R"("ranks":3)")));
}

TEST(Mpirun, Exits3IfTheDigitsAreNotThoseExpected) {
  const Finished run = mpirun(2, "--digit 1 --expect 25");
  EXPECT_EQ(run.code, 3) << run;
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(occurrences(run.err, "first at position 2"), 1) << run;
}

TEST(Mpirun, ReportsBadInputOnce) {
  const Finished run = mpirun(7, "--digit 1,5e3");
  EXPECT_EQ(run.code, 2) << run;
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(occurrences(run.err, "bbppi: --digit: '1,5e3' is ambiguous"), 1) << run;
}

TEST(Mpirun, EndsTheJobIfADeviceIsMissing) {
  const Finished run = mpirun(3, "--digit 1 --backend gpu --gpus 999");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(occurrences(run.err, "bbppi: "), 1) << run;
}

TEST(Mpirun, GivesHelpAndTheVersionOnce) {
  EXPECT_EQ(mpirun(3, "--help").out, bbppi("--help").out);
  const Finished run = mpirun(3, "--version");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(occurrences(run.out, "bbppi "), 1) << run;
}

TEST(Slurm, ABatchScriptRunsWithoutMpi) {
  const Finished run = bbppi("--digit 1 --count 8", "SLURM_JOB_ID=1 SLURM_PROCID=0 SLURM_NTASKS=4");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(run.out, "243F6A88\n");
}

TEST(Slurm, SeveralTasksWithoutMpiAreEachRefused) {
  for (const char* task : {"SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0",
                           "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=3", "PMI_SIZE=4 PMI_RANK=3"}) {
    const Finished run = bbppi("--digit 1", task);
    EXPECT_EQ(run.code, 1) << task << run;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr("srun --mpi=pmix"));
  }
}

TEST(Slurm, AProcessWithoutMpiGivesItsOwnVerdict) {
  for (const char* task : {"SLURM_PROCID=1", "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4"}) {
    EXPECT_EQ(bbppi("status missing.ckpt", task).code, 1) << task;
    EXPECT_EQ(bbppi("merge missing.ckpt", task).code, 1) << task;
    EXPECT_EQ(bbppi("--digit none", task).code, 2) << task;
  }
  EXPECT_EQ(bbppi("status missing.ckpt", "PMIX_RANK=1").code, 1);  // left by an earlier launcher
  EXPECT_EQ(bbppi("merge missing.ckpt", "PMIX_RANK=1").code, 1);
  for (const char* alone :
       {"SLURM_PROCID=1", "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=4000"}) {
    EXPECT_EQ(bbppi("--digit 1 --expect FFFF", alone).code, 3) << alone;
  }
}

}  // namespace
}  // namespace bbp::app

// The reports of selftest from made-up results, and the real command.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/selftest/report.h"
#include "tests/app/process.h"

namespace bbp::app {
namespace {

using selftest::checks;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

Placement gpus(int count) {
  Placement placement;
  for (int rank = 0; rank < count; ++rank) {
    const std::string number = std::to_string(rank);
    placement.hosts.push_back("node" + number);
    placement.devices.push_back(
        {rank, placement.hosts.back(), {DeviceKind::kGpu, "Fake", "GPU-" + number}});
  }
  return placement;
}

mpi::StepResult answer(std::size_t device, std::size_t step, const selftest::Result& result) {
  return {device, step, CheckStatus::kOk, "", stepValue(result, 0.25)};
}

SelftestResults allPassed(const Placement& placement) {
  SelftestResults results(placement);
  for (std::size_t device = 0; device < placement.devices.size(); ++device) {
    for (std::size_t step = 0; step < checks().size(); ++step) {
      results.add(answer(device, step, {CheckStatus::kOk, "5 things"}));
    }
  }
  return results;
}

TEST(SelftestReport, GivesOneLineToACheckThatPassed) {
  EXPECT_EQ(checkLines(allPassed(gpus(1)), 0),
            "wide_products              ok           5 things\n");
  const SelftestResults results = allPassed(gpus(3));
  EXPECT_EQ(checkLines(results, 0),
            "wide_products              ok           3 of 3 devices passed\n");
  EXPECT_EQ(closingLines(results, 2), "Passed: 3 devices: 25 of 25 checks passed, in 2.0 s\n");
  EXPECT_EQ(results.exitCode(), ExitCode::kDone);
}

TEST(SelftestReport, NamesEachDeviceThatDidNotPass) {
  SelftestResults results = allPassed(gpus(4));
  results.add({0, 3, CheckStatus::kDidNotRun, "out of memory"});
  results.add(answer(1, 3, {CheckStatus::kWrong, "it lacks 13"}));
  results.add({3, 3, CheckStatus::kHung, "silent"});
  EXPECT_EQ(checkLines(results, 3), R"(sieve                      WRONG        1 of 4 devices passed
                           did not run  host node0, rank 0: GPU Fake (GPU-0): out of memory
                           WRONG        host node1, rank 1: GPU Fake (GPU-1): it lacks 13
                           hung         host node3, rank 3: GPU Fake (GPU-3): silent
)");
  EXPECT_THAT(closingLines(results, 2), StartsWith("WRONG: 3 of 4 devices did not pass: 24 of 25"));

  const auto json = nlohmann::json::parse(selftestJson(results, 2));
  EXPECT_EQ(json["verdict"], "wrong");
  EXPECT_EQ(json["devices"][2]["status"], "ok");
  EXPECT_EQ(json["devices"][1]["uuid"], "GPU-1");
  EXPECT_EQ(json["devices"][1]["checks"][3].dump(),
            R"({"detail":"it lacks 13","name":"sieve","seconds":0.25,"status":"wrong"})");
  EXPECT_EQ(json["devices"][3]["checks"][3].dump(),
            R"({"detail":"silent","name":"sieve","seconds":null,"status":"hung"})");
}

TEST(SelftestReport, GivesOneLineToASkipThatAllShare) {
  SelftestResults results = allPassed(gpus(2));
  const std::size_t last = checks().size() - 1;
  results.add(answer(0, last, {CheckStatus::kSkipped, "too old"}));
  EXPECT_THAT(checkLines(results, last),
              AllOf(HasSubstr("ok           1 of 2"), HasSubstr("(GPU-0): too old")));
  results.add(answer(1, last, {CheckStatus::kSkipped, "too old"}));
  EXPECT_EQ(checkLines(results, last), "spmm/mma_sp_swizzled       skipped      too old\n");
  EXPECT_EQ(results.exitCode(), ExitCode::kDone);
}

TEST(SelftestReport, KeepsNamesAsText) {
  Placement placement = gpus(2);
  placement.devices[0].host = "a\x1b[2J\n\xff";
  const SelftestResults results(placement);
  EXPECT_THAT(checkLines(results, 0), HasSubstr("host a?[2J??, rank 0"));
  EXPECT_TRUE(nlohmann::json::accept(selftestJson(results, 1)));
}

TEST(SelftestVerdict, IsNoPassUnlessEveryCheckRan) {
  EXPECT_EQ(SelftestResults(gpus(0)).exitCode(), ExitCode::kCouldNotRun);
  EXPECT_EQ(SelftestResults(gpus(1)).exitCode(), ExitCode::kCouldNotRun);
  for (const CheckStatus status : {CheckStatus::kDidNotRun, CheckStatus::kHung}) {
    SelftestResults results = allPassed(gpus(2));
    results.add({1, 5, status, "no answer"});
    EXPECT_EQ(results.exitCode(), ExitCode::kCouldNotRun);
    EXPECT_THAT(closingLines(results, 1), StartsWith("INCOMPLETE: 1 of 2 devices"));
  }
  SelftestResults results = allPassed(gpus(1));
  results.interrupted = true;
  EXPECT_EQ(results.exitCode(), ExitCode::kCouldNotRun);
}

TEST(SelftestVerdict, FailsForAMissingDeviceButPutsWrongFirst) {
  Placement placement = gpus(1);
  placement.missing = {"node7 has none"};
  SelftestResults results = allPassed(placement);
  EXPECT_EQ(results.exitCode(), ExitCode::kCouldNotRun);
  EXPECT_THAT(closingLines(results, 1), StartsWith("node7 has none\nGPUS MISSING: "));
  results.interrupted = true;
  results.add(answer(0, 0, {CheckStatus::kWrong, ""}));
  EXPECT_EQ(results.exitCode(), ExitCode::kWrong);
}

TEST(SelftestCommand, PassesOnTheCpu) {
  const Finished run = bbppi("selftest --backend cpu --threads 1");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(occurrences(run.out, " ok "), 14) << run;
  EXPECT_EQ(occurrences(run.out, "\n"), 16) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("\nmatrix kernels             skipped"), HasSubstr("\nPassed: host "),
                    HasSubstr("14 of 14 checks"), HasSubstr("; no GPU was tested\n")));
}

TEST(SelftestCommand, CoversEveryRankInOneJsonObject) {
  const Finished run = mpirun(2, "selftest --backend cpu --threads 2 --json");
  ASSERT_EQ(run.code, 0) << run;
  const auto json = nlohmann::json::parse(run.out);
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["verdict"], "ok");
  ASSERT_EQ(json["devices"].size(), 2U) << run;
  EXPECT_EQ(json["devices"][1]["rank"], 1);
  EXPECT_EQ(json["devices"][1]["checks"].size(), checks().size());
}

TEST(SelftestCommand, RefusesTheOptionsOfARun) {
  const Finished run = bbppi("selftest --digit 5");
  EXPECT_EQ(run.code, 2) << run;
  EXPECT_EQ(run.out, "");
}

}  // namespace
}  // namespace bbp::app

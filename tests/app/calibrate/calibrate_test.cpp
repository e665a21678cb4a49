// `calibrate` as a user runs it: on fake GPUs under mpirun, and on this machine's CPU.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/sampler.h"
#include "app/calibrate/report/reports.h"
#include "app/calibrate/reporter.h"
#include "tests/app/calibrate/fake_device.h"
#include "tests/app/running.h"

namespace bbp::app {
namespace {

using calibration::Calibration;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Finished onFakes(int ranks, const std::string& characters, const std::string& arguments = "") {
  return shell(fmt::format("{} '{}' {} --only sieve,pi_fp64 --seconds 0.05 {}",
                           ranks == 0 ? "" : mpirunPrefix(ranks), BBPPI_FAKE_CALIBRATE, characters,
                           arguments));
}

TEST(Calibrate, PassesSoundGpusAndCoversEveryRank) {
  const Finished run = onFakes(4, "sound,capped,sound", "--json --expect-gpus 3");
  ASSERT_EQ(run.code, 0) << run;
  const Calibration found = calibration::fromJson(run.out);
  EXPECT_EQ(found.hosts.size(), 4U);
  ASSERT_EQ(found.devices.size(), 3U);
  EXPECT_EQ(found.devices[2].rank, 2);
  ASSERT_EQ(found.rows.size(), 6U);
  EXPECT_TRUE(std::ranges::all_of(found.rows, &calibration::Row::isSound));
}

struct Fault {
  const char* characters;
  int code;
  const char* message;
};

class FaultyGpu : public testing::TestWithParam<Fault> {};

TEST_P(FaultyGpu, IsNamedAndDecidesTheExitCode) {
  const test::ScratchFolder folder;
  const std::string file = folder.file("a.json");
  const Finished run = onFakes(3, GetParam().characters, "--quiet --watchdog 0.1 --output " + file);
  EXPECT_EQ(run.code, GetParam().code) << run;
  EXPECT_THAT(run.err, AllOf(HasSubstr("rank 2: GPU Fake (GPU-2): "), HasSubstr(GetParam().message),
                             Not(HasSubstr("(GPU-0)"))));
  EXPECT_EQ(calibration::loadCalibration(file).rows.at(3).verdict, CheckStatus::kOk);
}

INSTANTIATE_TEST_SUITE_P(Calibrate, FaultyGpu,
                         testing::Values(Fault{"sound,sound,slow", 4, "slow: 67% below"},
                                         Fault{"sound,failing,wrong", 3, "wrong: a bit flipped"},
                                         Fault{"sound,slow,idle", 1, "it stayed idle"},
                                         Fault{"sound,sound,hung", 1, "sieve: hung"},
                                         Fault{"sound,sound,unopenable", 1, "it is busy"}),
                         [](const auto& test) {
                           const std::string all = test.param.characters;
                           return all.substr(all.rfind(',') + 1);
                         });

TEST(Calibrate, MeasuresAgainBeforeItCallsADeviceSlow) {
  const Finished run = onFakes(0, "sound,disturbed,sound");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(occurrences(run.err, "measuring it again"), 2) << run;
  EXPECT_EQ(occurrences(onFakes(0, "sound,sound").err, "again"), 0);
}

TEST(Calibrate, MeasuresTheLinksOfAHostInTurns) {
  const Finished run =
      shell(fmt::format("'{}' crowded,crowded --only host_link --json", BBPPI_FAKE_CALIBRATE));
  ASSERT_EQ(run.code, 0) << run;
  for (const calibration::Row& row : calibration::fromJson(run.out).rows)
    EXPECT_EQ(row.rate, test::kFakeRate);
}

TEST(Calibrate, ALinkThatStaysSlowInItsFurtherTurnsFails) {
  const Finished run =
      shell(fmt::format("'{}' sound,sound,slow --only host_link --json", BBPPI_FAKE_CALIBRATE));
  ASSERT_EQ(run.code, 4) << run;
  EXPECT_EQ(occurrences(run.err, "measuring it again, for 1 device"), 4) << run;
}

TEST(Calibrate, BlamesAStickyErrorOnTheRankUnlessThatHasOneGpu) {
  const Finished shared = onFakes(0, "sticky,sticky,sticky", "--quiet");
  EXPECT_EQ(shared.code, 1);
  EXPECT_EQ(occurrences(shared.err, "an illegal address"), 1) << shared;
  EXPECT_THAT(shared.err, AllOf(testing::EndsWith("would tell which\n"), Not(HasSubstr("(GPU-"))));
  EXPECT_THAT(shared.out, testing::EndsWith("did not run on 3 devices)\n"));
  EXPECT_THAT(onFakes(2, "sound,sticky").err,
              AllOf(HasSubstr("(GPU-1)"), Not(HasSubstr("any GPU"))));
}

TEST(Calibrate, ShowsManyDevicesByWorkloadAndThoseThatStandOut) {
  const Finished run = onFakes(0, "sound,sound,sound,sound,slow,sound,sound,sound,sound");
  EXPECT_THAT(run.out, AllOf(testing::ContainsRegex("sieve +Fake +9 +333 G +1.00 T +1.00 T"),
                             HasSubstr("2 results"), HasSubstr("GPU-4"), Not(HasSubstr("GPU-3"))));
  // Of an even number, the median is that of the verdicts: between the middle two.
  EXPECT_THAT(onFakes(0, "slow,slow,slow,sound,sound,sound").out,
              testing::ContainsRegex("sieve +Fake +6 +333 G +667 G +1.00 T"));
}

TEST(Calibrate, FailsWithTooFewGpusButMeasuresThem) {
  const Finished run = onFakes(2, "sound,sound", "--expect-gpus 3 --csv");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_EQ(occurrences(run.out, "\n"), 5) << run;
}

TEST(Calibrate, SavesItsFilesAndComparesWithABaseline) {
  const test::ScratchFolder folder;
  const std::string saved = folder.file("a.json");
  const Finished first =
      onFakes(0, "sound", fmt::format("--output {} --report {}", saved, folder.file("a.html")));
  ASSERT_EQ(first.code, 0) << first;
  EXPECT_THAT(first.out, HasSubstr("0000:19:00.0"));
  EXPECT_THAT(contentsOf(folder.file("a.html")), HasSubstr("<svg"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.html", "a.json"));
  EXPECT_EQ(onFakes(0, "sound", "--baseline " + saved).code, 0);
  EXPECT_EQ(onFakes(0, "slow", "--baseline " + saved).code, 4);
  EXPECT_EQ(onFakes(0, "slow", "--tolerance 70% --baseline " + saved).code, 0);
}

TEST(Calibrate, AFileThatCannotBeWrittenCostsNoOtherOutput) {
  const Finished run = onFakes(0, "sound", "--output /dev/full --json");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_EQ(calibration::fromJson(run.out).verdict(), CheckStatus::kOk);
  EXPECT_EQ(onFakes(0, "wrong", "--output /dev/full").code, 3);
}

TEST(Calibrate, RefusesBadInputBeforeMeasuring) {
  for (const auto& [arguments, code, message] :
       std::vector<Fault>{{"--only sgemm,dgemm", 2, "'dgemm' is not a workload"},
                          {"--size 40000", 2, "--size"},
                          {"--tolerance 10", 2, "like 0.05 or 5%"},
                          {"--json --csv", 2, "both take standard output"},
                          {"--baseline a.json --output ./a.json", 2, "name the same file"},
                          {"--compare a.json --prometheus a.json", 2, "name the same file"},
                          {"--compare", 2, "needs the files"},
                          {"--compare a.json --only pi", 2, "measures nothing"},
                          {"a.json", 2, "only --compare takes files"},
                          {"--baseline README.md", 1, "README.md"},
                          {"--report no/such/folder.html", 1, "cannot write no/such/folder.html"},
                          {"--output docs", 1, "cannot write docs"}}) {
    const Finished run = bbppi(fmt::format("calibrate {}", arguments));
    EXPECT_EQ(run.code, code) << run;
    EXPECT_THAT(run.err, AllOf(HasSubstr(message), Not(HasSubstr("measuring"))));
    EXPECT_EQ(run.out, "");
  }
}

TEST(Calibrate, ListsItsWorkloads) {
  EXPECT_THAT(bbppi("calibrate --list").out, AllOf(HasSubstr("spmm"), HasSubstr("pi_montgomery")));
}

TEST(Calibrate, FailsIfEveryWorkloadIsSkipped) {
  const Finished run = bbppi("calibrate --backend cpu --only hgemm");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("every workload was skipped"));
}

TEST(Calibrate, FailsIfANamedWorkloadRanNowhere) {
  const Finished run =
      bbppi("calibrate --backend cpu --threads 1 --seconds 0.01 --only hgemm,pi_fp64");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("hgemm was asked for, but ran on no device: it needs a GPU"));
}

TEST(Calibrate, KnowsWhichVariablesGiveItGpus) {
  for (const auto& [variable, given] :
       std::vector<std::pair<std::string, bool>>{{"SLURM_JOB_GPUS=0,1", true},
                                                 {"SLURM_STEP_GPUS=0", true},
                                                 {"SLURM_GPUS_ON_NODE=8", true},
                                                 {"CUDA_VISIBLE_DEVICES=GPU-ffffffff", true},
                                                 {"SLURM_GPUS_ON_NODE=0", false},
                                                 {"CUDA_VISIBLE_DEVICES=-1", false},
                                                 {"CUDA_VISIBLE_DEVICES=NoDevFiles", false},
                                                 {"NVIDIA_VISIBLE_DEVICES=all", false}}) {
    const Finished run = bbppi("calibrate --only sieve",
                               "env -u SLURM_JOB_GPUS -u SLURM_STEP_GPUS -u SLURM_GPUS_ON_NODE -u "
                               "NVIDIA_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES= " +
                                   variable);
    EXPECT_EQ(occurrences(run.err, "was given some by " + variable) > 0, given) << run;
  }
}

TEST(Calibrate, AJobThatCannotStartLeavesNoEarlierPass) {
  const test::ScratchFolder folder;
  const std::string metrics = folder.file("a.prom");
  ASSERT_EQ(onFakes(0, "sound", "--prometheus " + metrics).code, 0);
  EXPECT_THAT(contentsOf(metrics), HasSubstr("\nbbppi_calibration_passed 1\n"));
  EXPECT_EQ(onFakes(0, "sound", "--gpus 1 --prometheus " + metrics).code, 1);
  EXPECT_THAT(contentsOf(metrics), HasSubstr("\nbbppi_calibration_passed 0\n"));
}

TEST(Calibrate, ComparesFilesAsOneJob) {
  const test::ScratchFolder folder;
  const std::string sound = folder.file("sound.json");
  const std::string slow = folder.file("slow.json");
  ASSERT_EQ(onFakes(0, "sound,sound,slow", "--gpus 0,1 --output " + sound).code, 0);
  ASSERT_EQ(onFakes(0, "sound,sound,slow", "--gpus 2 --output " + slow).code, 0);
  const std::string both = fmt::format("calibrate --compare {} {} ", sound, slow);
  const Finished run = bbppi(both + "--expect-gpus 3");
  EXPECT_EQ(run.code, 4) << run;
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("(GPU-2): sieve, pi_fp64: slow"), Not(HasSubstr("no peer"))));
  EXPECT_EQ(bbppi(both + "--tolerance 70%").code, 0);
  EXPECT_EQ(bbppi(fmt::format("calibrate --compare {} --baseline {}", slow, sound)).code, 4);

  const std::string metrics = folder.file("a.prom");
  const Finished partly = bbppi(both + "README.md --prometheus " + metrics, "umask 077;");
  EXPECT_EQ(partly.code, 1) << partly;
  EXPECT_THAT(partly.err, AllOf(HasSubstr("README.md"), HasSubstr("(GPU-2)")));
  EXPECT_EQ(std::filesystem::status(metrics).permissions(), std::filesystem::perms{0644});
}

// The job stops after the first of two workloads, as in a crash.
TEST(Calibrate, SavesAnInterimRecordThatNeverPasses) {
  const test::ScratchFolder folder;
  const std::string file = folder.file("a.json");
  std::filesystem::create_directory(folder.file("gone"));
  CalibrateOptions options;
  options.schedule = {{{calibration::Workload::kSieve}, {calibration::Workload::kPiFp64}}, 0.01};
  options.output = file;
  options.report = folder.file("gone/a.html");
  options.prometheus = folder.file("a.prom");
  options.secondsBetweenSaves = 0;
  std::vector<std::string> warnings;
  Observer observer;
  observer.warning = [&](const std::string& text) { warnings.push_back(text); };
  CalibrationReporter reporter(options, observer);
  reporter.openFiles();
  std::filesystem::remove(folder.file("gone"));

  Placement placement;
  placement.hosts = {"n1"};
  placement.devices = {{0, "n1", {DeviceKind::kGpu, "Fake", "GPU-0"}}};
  reporter.begin(placement);
  calibration::Sampler sampler(std::make_unique<test::FakeDevice>("sound"), options.schedule);
  for (std::size_t step = 0; step < 4; ++step) {
    mpi::StepResult result;
    result.step = step;
    result.value = sampler.take(step);
    reporter.note({result});
  }

  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("a.html")));
  const Calibration saved = calibration::loadCalibration(file);
  ASSERT_EQ(saved.rows.size(), 1U);
  EXPECT_TRUE(saved.rows[0].isSound());
  EXPECT_THAT(contentsOf(folder.file("a.prom")),
              AllOf(HasSubstr("_passed 0\n"), HasSubstr("_finished 0\n")));
  const Finished compared = bbppi("calibrate --compare " + file);
  EXPECT_EQ(compared.code, 1) << compared;
  EXPECT_THAT(compared.out, HasSubstr("Verdict: unfinished"));
  const Finished based = onFakes(0, "sound", "--baseline " + file);
  EXPECT_EQ(based.code, 1) << based;
  EXPECT_THAT(based.err, HasSubstr("is unfinished"));
}

TEST(Calibrate, ReportsWhatItHasWhenInterrupted) {
  Running running(0, "calibrate --backend cpu --threads 1 --only pi --seconds 1h --json");
  running.await([&] { return occurrences(running.standardError(), "measuring") > 0; });
  running.signal(SIGINT);
  const Finished run = running.finish();
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_THAT(calibration::fromJson(run.out).problems, testing::Contains(HasSubstr("interrupted")));
  EXPECT_THAT(run.err, Not(HasSubstr("did not run")));
  EXPECT_THAT(toTable(calibration::fromJson(run.out)), Not(HasSubstr("failed")));
}

TEST(Calibrate, MeasuresTheCpuAndFeedsARun) {
  const test::ScratchFolder folder;
  const std::string file = folder.file("cpu.json");
  const Finished measuring =
      bbppi("calibrate --backend cpu --threads 1 --seconds 0.1 --output " + file);
  ASSERT_EQ(measuring.code, 0) << measuring;
  EXPECT_THAT(measuring.out, HasSubstr("Verdict: ok, but no GPU was tested"));
  EXPECT_THAT(contentsOf(file), HasSubstr(R"("gpus_tested":0)"));
  EXPECT_EQ(
      std::ranges::count_if(calibration::loadCalibration(file).rows, &calibration::Row::isSound),
      2);

  const std::string run = "--digit 1e6 --count 14 --backend cpu --threads 1 --quiet --calibration ";
  const Finished known = bbppi(run + file);
  EXPECT_EQ(known.out, "26C65E52CB4593\n");
  EXPECT_EQ(known.err, "");
  onFakes(0, "sound", "--output " + file);
  const Finished unknown = bbppi(run + file);
  EXPECT_EQ(unknown.out, known.out);
  EXPECT_THAT(unknown.err, HasSubstr("starts from a guess"));
  EXPECT_EQ(mpirun(2, run + folder.file("none")).code, 1);
}

// A fake GPU takes a second at 1e12, and a slow one three.
TEST(Calibrate, LetsEstimatePredictTheWholeCluster) {
  const test::ScratchFolder folder;
  const std::string file = folder.file("cluster.json");
  onFakes(0, "sound,sound,slow,slow,slow,wrong", "--output " + file);
  const Finished run = bbppi("estimate --digit 1e12 --calibration " + file);
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("about 0.337 s"), HasSubstr("5 x Fake")));
  EXPECT_THAT(run.err, HasSubstr("1 of the 6 devices"));
  EXPECT_EQ(bbppi("estimate --digit 1e18 --calibration " + file).code, 1);
  EXPECT_EQ(bbppi("estimate --digit 1e12 --gpus 0 --calibration " + file).code, 2);
}

}  // namespace
}  // namespace bbp::app

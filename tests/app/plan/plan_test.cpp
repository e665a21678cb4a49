// A run as a folder of planned files: `plan`, and what `status`, `repair` and `audit` make of it.
#include <map>
#include <nlohmann/json.hpp>

#include "bbp/checkpoint/checkpoint.h"
#include "tests/app/stored_run.h"

namespace bbp::app {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

// Keeps its first record, cut in the middle as a run that was stopped there would have it.
void stopHalfway(RunState& state, const std::string& scratch) {
  StoredSum& sum = (state.first ? state.first : state.second).value();
  const std::uint64_t middle = (sum.range.low + sum.range.high) / 2;
  ASSERT_EQ(bbppi(fmt::format("--digit 1e6 --backend cpu {} --range {}:{} --checkpoint \"{}\"",
                              state.first ? "" : "--second", sum.range.low, middle, scratch))
                .code,
            0);
  const RunState half = loadState(scratch).state;
  state.devices = half.devices;
  sum.records = (half.first ? half.first : half.second).value().records;
}

void flipBit(RunState& state) {
  state.first->records[0].share.sum += test::singleBit(20, state.first->spec.width);
}

struct PlannedRun : StoredRun {
  [[nodiscard]] Finished onFolder(const std::string& command) const {
    return bbppi(fmt::format("{} \"{}\"", command, parts));
  }

  void plan(const std::string& options) const {
    const Finished run = onFolder("plan --quiet " + options);
    ASSERT_EQ(run.code, 0) << run;
  }

  [[nodiscard]] json statusWith(int code) const {
    const Finished run = onFolder("status --json");
    EXPECT_EQ(run.code, code) << run;
    return json::parse(run.out);
  }

  // Their names, in order.
  [[nodiscard]] std::vector<std::string> unfinished() const {
    std::istringstream lines(onFolder("status --unfinished").out);
    std::vector<std::string> names;
    for (std::string line; std::getline(lines, line);)
      names.push_back(line.substr(parts.size() + 1));
    return names;
  }

  void finish(const std::string& name, const std::string& host = "n1") const {
    const Finished run = bbppi(fmt::format("--backend cpu --checkpoint \"{}\"", pathOf(name)));
    ASSERT_EQ(run.code, 0) << run;
    copyChanged(name, name, [&](RunState& state) { state.devices.back().host = host; });
  }

  // Returns their names. The host of the i-th is "n<i>".
  std::vector<std::string> finishAll() const {  // NOLINT(modernize-use-nodiscard)
    std::vector<std::string> names = unfinished();
    for (std::size_t i = 0; i < names.size(); ++i) finish(names[i], fmt::format("n{}", i));
    return names;
  }

  void begin(const std::string& name) const {
    copyChanged(name, name, [&](RunState& state) { stopHalfway(state, folder.file(name)); });
  }

  void expectVerified() const {
    const Finished run = merge("--json");
    ASSERT_EQ(run.code, 0) << run;
    EXPECT_EQ(json::parse(run.out)["digits"], kDigits);
    EXPECT_EQ(json::parse(run.out)["verified"], true);
  }
};

TEST_F(PlannedRun, ItsFilesSortByRangeAndGiveVerifiedDigits) {
  plan("--digit 1e6 --parts 11 --verify");
  const std::vector<std::string> names = unfinished();
  ASSERT_EQ(names.size(), 22U);
  std::uint64_t reached = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const RunState state = loadState(pathOf(names[i])).state;
    EXPECT_THAT(names[i], EndsWith(".ckpt"));
    EXPECT_EQ(state.second.has_value(), i >= 11);
    EXPECT_EQ(std::exchange(reached, state.range->high) * (i == 11 ? 0 : 1), state.range->low);
  }
  plan("--digit 1e6 --parts 11 --verify");
  EXPECT_EQ(finishAll(), names);
  expectVerified();
  EXPECT_THAT(onFolder("plan --parts 3").out, HasSubstr("nothing is missing"));
}

TEST_F(PlannedRun, AHashIsPlannedToo) {
  plan("--up-to 25003 --parts 3 --verify");
  finish(unfinished()[0]);
  plan("--parts 1");
  EXPECT_EQ(finishAll().size(), 2U);
  EXPECT_EQ(merge().out, "1847535796950974124\n");
}

TEST_F(PlannedRun, APlannedSecondRunIsOwedEvenIfItsFilesAreLost) {
  plan("--digit 1e6 --parts 2 --verify");
  for (const std::string& name : unfinished()) {
    if (name.starts_with("first")) finish(name);
    if (name.starts_with("second")) std::filesystem::remove(pathOf(name));
  }
  const json report = statusWith(75);
  EXPECT_EQ(report["first"]["fraction_done"], 1);
  EXPECT_EQ(report["second"]["fraction_unplanned"], 1);
  expectFailure(merge(), 1, "bbppi plan");
  EXPECT_EQ(merge(fmt::format("--first-only --output {}", folder.file("all"))).code, 0);
  EXPECT_EQ(bbppi("status " + folder.file("all")).code, 0);
  plan("--parts 3");
  EXPECT_EQ(finishAll().size(), 3U);
  expectVerified();
}

TEST_F(PlannedRun, ANewCutKeepsAllWorkAndRedoesLostAndDamagedParts) {
  plan("--digit 1e6 --parts 5 --verify");
  const std::vector<std::string> names = unfinished();
  finish(names[0], "ann");
  begin(names[1]);
  std::filesystem::remove(pathOf(names[2]));
  test::writeFile(pathOf(names[3]), test::contentsOf(pathOf(names[0])).substr(0, 150));
  const Finished shown = onFolder("status");
  EXPECT_EQ(shown.code, 1);
  EXPECT_THAT(shown.err, HasSubstr(names[3] + " is damaged"));
  EXPECT_THAT(shown.out, AllOf(HasSubstr("1 finished, 1 begun, 1 untouched"), HasSubstr("NO FILE"),
                               HasSubstr("host ann, last saved at 2")));
  const json before = statusWith(1);
  plan("--parts 4");
  const json after = statusWith(75);
  EXPECT_EQ(after["first"]["sum"], before["first"]["sum"]);
  EXPECT_EQ(after["first"]["files"], (json{{"finished", 2}, {"begun", 0}, {"untouched", 4}}));
  EXPECT_EQ(after["first"]["fraction_unplanned"], 0);
  EXPECT_TRUE(std::filesystem::exists(pathOf(names[3] + ".damaged")));
  EXPECT_EQ(finishAll().size(), 8U);
  expectVerified();
  EXPECT_THAT(merge().err, testing::Not(HasSubstr("given again")));
}

TEST_F(PlannedRun, ANewCutSetsAsideADamagedFileWhoseOtherCopyHoldsNoWork) {
  plan("--digit 1e6 --parts 2 --verify");
  const std::vector<std::string> names = unfinished();
  const std::vector<std::string> damaged{pathOf(names[0]), pathOf(names[1] + ".previous")};
  std::filesystem::copy(pathOf(names[0]), pathOf(names[0] + ".previous"));
  const std::string cut = test::contentsOf(pathOf(names[0])).substr(0, 50);
  for (const std::string& path : damaged) test::writeFile(path, cut);
  plan("--parts 3");
  for (const std::string& path : damaged) EXPECT_EQ(test::contentsOf(path + ".damaged"), cut);
  EXPECT_EQ(finishAll().size(), 6U);
  expectVerified();
}

TEST_F(PlannedRun, AStragglerThatComesBackLateStillFits) {
  plan("--digit 1e6 --parts 2 --verify");
  const std::string straggler = unfinished()[1];
  const std::string away = "../away";
  std::filesystem::copy(pathOf(straggler), pathOf(away));
  begin(straggler);
  plan("--parts 5");
  finishAll();
  finish(away);
  std::filesystem::rename(pathOf(away), pathOf(straggler));
  expectVerified();
}

TEST_F(PlannedRun, ItTakesPartsAndCheckpointsWithTwoSums) {
  compute("a", "--part 1/3");
  compute("b", "--part 2/3");
  compute("b", "--part 2/3 --second");
  copyChanged("b", "b", [&](RunState& state) { stopHalfway(state, folder.file("half")); });
  const json before = statusWith(75);
  plan("--parts 2");
  for (const char* sum : {"first", "second"})
    EXPECT_EQ(statusWith(75)[sum]["sum"], before[sum]["sum"]);
  EXPECT_EQ(finishAll().size(), 4U);
  expectVerified();
}

TEST_F(PlannedRun, AFileInUseIsLeftAlone) {
  plan("--digit 1e6 --parts 2");
  const std::string name = unfinished()[0];
  const Checkpoint live(pathOf(name), {});
  const Finished run = onFolder("plan --quiet --parts 3");
  EXPECT_THAT(run.err, HasSubstr("in use"));
  EXPECT_EQ(unfinished().size(), 4U);
  EXPECT_EQ(unfinished()[0], name);
}

TEST_F(PlannedRun, PlanRefusesAnotherRunAndChangesNothing) {
  expectFailure(onFolder("plan --parts 2"), 2, "--digit is missing");
  expectFailure(onFolder("plan --digit 1e6"), 2, "--parts is missing");
  expectFailure(onFolder("plan --digit 1e6 --parts 1e7"), 2, "out of range");
  expectFailure(onFolder("plan --digit 1e6 --parts 2 --calibration none"), 1, "none");
  EXPECT_TRUE(std::filesystem::is_empty(parts));
  plan("--digit 1e6 --parts 2");
  const std::vector<std::string> names = unfinished();
  expectFailure(onFolder("plan --digit 1e7 --parts 3"), 1, "another run");
  expectFailure(onFolder("plan --count 200 --parts 3"), 1, "another run");
  compute("a", "--formula bellard");
  expectFailure(onFolder("plan --parts 3"), 1, "different runs");
  EXPECT_EQ(unfinished(), names);
}

TEST_F(PlannedRun, PlanAndEstimatePredictAPartAndAll) {
  const std::string file = folder.file("calibration.json");
  ASSERT_EQ(bbppi("calibrate --backend cpu --only pi --output " + file).code, 0);
  const std::string run = "--digit 1e12 --parts 10 --json --calibration " + file;
  const json estimate = json::parse(bbppi("estimate " + run).out);
  EXPECT_NEAR(estimate["part_seconds"].get<double>() / estimate["device_seconds"].get<double>(),
              0.1, 1e-6);
  const json planned = json::parse(onFolder("plan " + run).out);
  EXPECT_EQ(planned["files"].size(), 10U);
  for (const char* key : {"part_seconds", "seconds"}) {
    EXPECT_NEAR(planned["estimate"][key].get<double>() / estimate[key].get<double>(), 1, 0.01);
  }
}

TEST_F(PlannedRun, StatusTakesSeveralFoldersAndGoesByMostOfTheirFiles) {
  plan("--digit 1e6 --parts 3");
  const std::vector<std::string> names = finishAll();
  std::filesystem::create_directory(folder.file("bob"));
  for (const char* ending : {"", kPreviousEnding}) {
    std::filesystem::rename(pathOf(names[1] + ending), folder.file("bob/" + names[1] + ending));
  }
  test::writeFile(pathOf('.' + names[0] + ".Xq3"), "bbppi-checkpoint 3\n");  // rsync is at work
  const std::string both = "status --json " + folder.file("bob");
  EXPECT_EQ(onFolder(both).code, 0);
  compute("a stray file", "--count 100");
  const Finished run = onFolder(both);
  EXPECT_EQ(run.code, 1);
  const json report = json::parse(run.out);
  EXPECT_EQ(report["digits"], kDigits);
  EXPECT_EQ(report["hosts"].size(), 3U);
  ASSERT_EQ(report["left_out"].size(), 1U);
  EXPECT_EQ(report["left_out"][0]["file"], pathOf("a stray file"));
}

TEST_F(PlannedRun, OneCommandFindsAFaultThatPointsNowhereAndNamesTheHost) {
  plan("--digit 1e6 --parts 12 --verify");
  const std::vector<std::string> names = finishAll();
  const std::map<int, void (*)(RunState&)> faults = {{10, flipBit}, {7, falsify}};
  for (const auto& [part, fault] : faults) {
    copyChanged(names.at(std::size_t(part)), names.at(std::size_t(part)), fault);
    const Finished failed = merge();
    expectFailure(failed, 3, "bbppi repair");
    ASSERT_EQ(commandsOf(failed).size(), 1U);
    EXPECT_EQ(onFolder("plan --parts 2").code, 3);
    const Finished repair = bbppi(commandsOf(failed)[0]);
    EXPECT_EQ(repair.code, 0) << repair;
    EXPECT_THAT(repair.out,
                EndsWith(fmt::format("host n{}, rank 0: CPU: computed wrongly\n", part)));
    expectVerified();
  }
  const json again = json::parse(onFolder("repair --backend cpu --json").out);
  EXPECT_EQ(again["ranges"], 0);
  EXPECT_EQ(again["wrong_hosts"], (json{"n10", "n7"}));
}

TEST_F(PlannedRun, ADamagedFileDoesNotHoldUpTheRepairThatAPlanWaitsFor) {
  plan("--digit 1e6 --parts 2 --verify");
  const std::vector<std::string> names = unfinished();
  for (const std::string& name : {names[0], names[1]}) finish(name);
  copyChanged(names[1], names[1], flipBit);
  test::writeFile(pathOf(names[2]), "bbppi-checkpoint 3\n");
  expectFailure(onFolder("plan --parts 1"), 3, "bbppi repair");
  const Finished repair = onFolder("repair --backend cpu");
  EXPECT_EQ(repair.code, 0) << repair;
  EXPECT_THAT(repair.err, HasSubstr(names[2] + " is damaged"));
  plan("--parts 1");
  finishAll();
  expectVerified();
}

TEST_F(PlannedRun, AnAuditOfOneHostFindsWhatItForgedWithTheTwin) {
  plan("--digit 1e6 --parts 4");
  const std::vector<std::string> names = finishAll();
  copyChanged(names[2], names[2], falsify);
  EXPECT_EQ(merge().code, 0);
  const std::string audit = "audit --backend cpu --json ";
  const Finished honest = onFolder(audit + "--host n1");
  EXPECT_EQ(honest.code, 0);
  EXPECT_EQ(json::parse(honest.out)["miss_chance"], 0);
  EXPECT_EQ(json::parse(honest.out)["ranges"]["covered"],
            loadState(pathOf(names[1])).state.first->records.size());
  EXPECT_EQ(onFolder(audit + "--host n2").code, 3);
  expectFailure(onFolder(audit + "--host n9"), 1, "n0, n1, n2, n3");
  const json sample = json::parse(onFolder(audit + "--fraction 0.01").out);
  EXPECT_DOUBLE_EQ(sample["miss_chance"], 1 - sample["ranges"]["covered"].get<double>() /
                                                  sample["ranges"]["stored"].get<double>());
  EXPECT_THAT(onFolder("audit --backend cpu --host n0").out, HasSubstr("a chance of 0%"));
}

}  // namespace
}  // namespace bbp::app

// The commands `status` and `merge`, on files that real runs wrote.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bbp/checkpoint/checkpoint.h"
#include "tests/app/stored_run.h"

namespace bbp::app {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

TEST_F(StoredRun, MergePrintsCommandsThatFillTheGaps) {
  compute("a", "--part 2/4");
  compute("b", "--part 3/4");
  compute("c", "--second --part 1/2");
  copyChanged("b", "b", dropLastRecord);
  test::writeFile(pathOf("slurm-1.out"), "bbppi: a log\n");
  const Finished gap = merge();
  expectFailure(gap, 1, "--part 4/4");
  EXPECT_THAT(gap.err, AllOf(HasSubstr("--second --part"), HasSubstr("slurm-1.out")));
  EXPECT_EQ(runCommandsOf(gap), 5) << gap;
  EXPECT_EQ(merge().out, std::string(kDigits) + '\n');
  const json report = json::parse(merge("--json").out);
  EXPECT_EQ(report["digits"], kDigits);
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["self_check"], true);
  EXPECT_EQ(report["complete"], true);
}

TEST_F(StoredRun, MergeCombinesRangesAndPartsOfSeveralArrays) {
  const std::string run = "--method term --count 50 ";
  compute("a", run + "--part 1/2");
  compute("b", run + "--part 1/4");
  compute("d", run + "--part 2/4");
  compute("c", run + "--range 2e6:1e18");
  const Finished gap = merge();
  expectFailure(gap, 1, ":2000000 --checkpoint");
  EXPECT_EQ(runCommandsOf(gap), 1);
  const Finished done = merge("--quiet --expect 26C65E");
  EXPECT_EQ(done.out + done.err, "26C65E\n");
  expectFailure(merge("--expect 26C65F"), 3, "differ");
  expectFailure(merge("--count 100"), 1, "cannot certify");
}

TEST_F(StoredRun, MergeVerifiesOnlyTheDigitsThatBothSumsCover) {
  compute("a", "--count 200");
  compute("b", "--second");
  copyChanged("a", "a", [](RunState& state) {
    test::shiftBoth(state.first->records[0].share, test::singleBit(404, state.first->spec.width));
  });
  expectFailure(merge("--count 200"), 1, "of the 200 digits");
  EXPECT_EQ(json::parse(merge("--json").out)["verified"], true);
  std::filesystem::remove(pathOf("b"));
  std::filesystem::remove(pathOf("b.previous"));
  compute("c", "--second --count 200");
  expectFailure(merge("--count 200"), 3, "verification failed");
}

TEST_F(StoredRun, AFullAuditRepeatsRangesThatWereAuditedUnlessItIsResumed) {
  compute("a", "--verify --audit 1");
  copyChanged("a", "b", [](RunState& state) { state.auditingAll = true; });
  copyChanged("a", "a", falsify);
  const auto audit = [&](const std::string& name) {
    const Finished run = bbppi(fmt::format(
        "--digit 1e6 --backend cpu --audit 1 --json --checkpoint \"{}\"", pathOf(name)));
    EXPECT_EQ(run.code, 0) << run;
    return json::parse(run.out)["audit"];
  };
  EXPECT_EQ(audit("a")["repaired"], 1);
  EXPECT_THAT(status("a").out, HasSubstr(kDigits));
  EXPECT_EQ(audit("b")["ranges"], 0);
  EXPECT_GT(audit("b")["ranges"], 0);
}

TEST_F(StoredRun, MergeSummarisesALargeArray) {
  compute("a", "--part 5000/10000");
  const Finished gap = merge();
  expectFailure(gap, 1, "$(seq 5001 10000)");
  EXPECT_EQ(occurrences(gap.err, "\n"), 3);
}

TEST_F(StoredRun, MergeRefusesAMixAndACopyThatDisagrees) {
  compute("a", "");
  copyChanged("a", "b", falsify);
  expectFailure(merge(), 3, "disagree");
  compute("c", "--formula bellard");
  expectFailure(merge(), 1, "different runs");
}

TEST_F(StoredRun, NeitherGivesDigitsIfTheSumsDisagree) {
  compute("a", "--verify");
  copyChanged("a", "a", falsify);
  expectFailure(merge(), 3, "verification failed");
  for (const Finished& run : {merge("--json"), status("a", "--json")}) {
    EXPECT_EQ(run.code, 3);
    EXPECT_EQ(json::parse(run.out)["digits"], nullptr);
    EXPECT_EQ(json::parse(run.out)["verified"], false);
  }
}

TEST_F(StoredRun, AFileThatFailsTheSelfCheckIsRefusedAndThenRepairsItself) {
  compute("a", "");
  copyChanged("a", "a", wrongAt(1'000'003, 1'000'003));
  for (const Finished& run : {merge("--json"), status("a", "--json")}) {
    EXPECT_EQ(run.code, 3);
    EXPECT_THAT(run.err, HasSubstr("the prime 1000003"));
    EXPECT_EQ(json::parse(run.out)["digits"], nullptr);
    EXPECT_EQ(json::parse(run.out)["self_check"], false);
  }
  const Finished repair = bbppi(commandsOf(merge()).at(0));
  EXPECT_EQ(repair.out, std::string(kDigits) + '\n');
  EXPECT_THAT(repair.err, AllOf(HasSubstr("rank 0: CPU"), HasSubstr("wrong at the prime 1000003"),
                                HasSubstr("1 range recomputed, 1 repaired"), HasSubstr("passed")));
  const json report = json::parse(status("a", "--json").out);
  EXPECT_EQ(report["self_check"], true);
  EXPECT_EQ(report["starts"].size(), 2U);
}

TEST_F(StoredRun, MergeNamesThePrimeAndTheFileAndItsCommandRepairsOneRange) {
  for (const char* index : {"1", "2"}) {
    compute(fmt::format("first-{}", index), fmt::format("--part {}/2", index));
    compute(fmt::format("second-{}", index), fmt::format("--second --part {}/2", index));
  }
  for (const bool second : {false, true}) {
    const std::string name = second ? "second-2" : "first-2";
    copyChanged(name, name, wrongAt(2'500'009, 2'500'009, second));
    const Finished failed = merge();
    expectFailure(failed, 3, "the prime 2500009 in " + pathOf(name));
    ASSERT_EQ(commandsOf(failed).size(), 1U) << failed;
    for (const int ranges : {1, 0}) {
      EXPECT_EQ(json::parse(bbppi(commandsOf(failed)[0] + " --json").out)["audit"]["ranges"],
                ranges);
    }
    EXPECT_EQ(merge().out, std::string(kDigits) + '\n');
  }
}

TEST_F(StoredRun, MergeLeadsToAFaultThatPointsNowhereOrToAnotherFile) {
  // A flipped bit, and a composite whose share cancels to a fraction over a prime of the first
  // file.
  for (const std::uint64_t q : {1U << 20, 500'009U}) {
    compute("a", "--range 0:1e6");
    compute("b", "--range 1e6:1e9");
    copyChanged("b", "b", wrongAt(1'500'027, q));
    int rounds = 0;
    for (Finished last = merge(); last.code == 3 && rounds < 5; last = merge(), ++rounds) {
      ASSERT_EQ(commandsOf(last).size(), 1U) << last;
      bbppi(commandsOf(last)[0]);
    }
    EXPECT_EQ(rounds, q % 2 == 0 ? 1 : 2);
    EXPECT_EQ(merge().out, std::string(kDigits) + '\n') << q;
    std::filesystem::remove_all(parts);
    std::filesystem::create_directory(parts);
  }
}

TEST_F(StoredRun, MergeLeadsOnFromASumThatIsImpossible) {
  for (const std::string method : {"term", "prime"}) {
    for (const std::string index : {"1", "2"}) {
      compute(index, fmt::format("--method {} --part {}/2", method, index));
      copyChanged(index, index, [](RunState& state) {
        for (Record& record : state.first->records) {
          record.share.sum = Interval(state.first->spec.width);
          if (record.share.twin) record.share.twin = record.share.sum;
        }
      });
    }
    const Finished failed = merge();
    expectFailure(failed, 3, "is impossible");
    EXPECT_EQ(runCommandsOf(failed), 1) << failed;
    EXPECT_EQ(merge().out, std::string(kDigits) + '\n') << method;
    std::filesystem::remove_all(parts);
    std::filesystem::create_directory(parts);
  }
}

TEST_F(StoredRun, MergeLeadsToAFaultInTheWholePartOfAHash) {
  for (const std::string index : {"1", "2"}) {
    const std::string command = "hash --up-to 1e5 --backend cpu --part {}/2 --checkpoint \"{}\"";
    ASSERT_EQ(bbppi(fmt::format(fmt::runtime(command), index, pathOf(index))).code, 0);
  }
  const std::string hash = merge().out;
  copyChanged("2", "2", [](RunState& state) { ++state.first->records[0].share.hash.value(); });
  const Finished failed = merge();
  expectFailure(failed, 3, "bbppi repair");
  EXPECT_EQ(runCommandsOf(failed), 1);
  EXPECT_EQ(merge().out, hash);
}

TEST_F(StoredRun, RepairRefusesWhatItCannotUse) {
  compute("a", "--part 1/2");
  compute("b", "--part 1/2 --method term");
  const auto repair = [&](const std::string& name, const std::string& options) {
    return bbppi(
        fmt::format("--digit 1e6 --backend cpu --checkpoint \"{}\" {}", pathOf(name), options));
  };
  const std::string value = " --repair 0123456789AB:5";
  expectFailure(repair("a", "--part 1/2 --repair 12:5"), 2, "HEX:ERROR");
  expectFailure(repair("a", value), 2, "repairs itself");
  expectFailure(repair("a", "--part 1/2" + value), 1, "has 48 bits");
  expectFailure(repair("b", "--part 1/2" + value), 1, "needs a twin");
  expectFailure(repair("c", "--part 1/2" + value), 1, "there is none");
}

TEST_F(StoredRun, OnlyAWholeSumByPrimeIsSelfChecked) {
  const auto report = [](const std::string& options) {
    return json::parse(bbppi("--digit 1e4 --backend cpu --json " + options).out);
  };
  EXPECT_EQ(report("")["self_check"], true);
  EXPECT_EQ(report("--second")["self_check"], true);
  EXPECT_EQ(report("--range 0:1000")["self_check"], nullptr);
  EXPECT_NE(report("--range 0:1000")["twin"], nullptr);
  EXPECT_EQ(report("--method term")["self_check"], nullptr);
  EXPECT_EQ(report("--method term")["twin"], nullptr);
}

TEST_F(StoredRun, StatusTellsFinishedFromUnfinished) {
  compute("a", "");
  const Checkpoint held(pathOf("a"), {});
  const Finished done = status("a");
  EXPECT_EQ(done.code, 0);
  EXPECT_THAT(done.out, AllOf(HasSubstr(kDigits), HasSubstr("rank 0, CPU")));
  copyChanged("a", "b", dropLastRecord);
  const Finished early = status("b", "--json");
  EXPECT_EQ(early.code, 75);
  const json report = json::parse(early.out);
  EXPECT_LT(report["fraction_done"], 1);
  EXPECT_EQ(report["first"]["remaining"].size(), 1U);
  EXPECT_EQ(report["digits"], nullptr);
  copyChanged("a", "c", [](RunState& state) { state.auditingAll = true; });
  EXPECT_EQ(status("c").code, 75);
}

TEST_F(StoredRun, StatusFallsBackToThePreviousFile) {
  compute("a", "--part 1/2");
  std::filesystem::rename(pathOf("a"), pathOf("a.previous"));
  test::writeFile(pathOf("a"), "bbppi-check");
  const Finished run = status("a");
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.err, HasSubstr("is damaged"));
}

TEST_F(StoredRun, BothRefuseWhatTheyCannotRead) {
  expectFailure(status("nothing"), 1, "does not exist");
  expectFailure(status(""), 1, "no checkpoint");
  expectFailure(merge(), 1, "no checkpoint");
  expectFailure(bbppi("merge README.md"), 1, "not a checkpoint");
  expectFailure(bbppi("merge"), 2, "needs");
  expectFailure(bbppi("status"), 2, "needs");
  expectFailure(merge("--verify"), 2, "unknown option");
}

}  // namespace
}  // namespace bbp::app

// Running a record and proving it: resuming, the status of a folder, publishing, and `audit`.
#include <map>
#include <nlohmann/json.hpp>

#include "bbp/checkpoint/checkpoint.h"
#include "tests/app/stored_run.h"

namespace bbp::app {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

struct RecordRun : StoredRun {
  // `command` is followed by the path of `name`.
  [[nodiscard]] Finished on(const std::string& command, const std::string& name = "") const {
    return bbppi(fmt::format("{} \"{}\"", command, pathOf(name)));
  }

  [[nodiscard]] json reportOn(const std::string& command, const std::string& name, int code) const {
    const Finished run = on(command, name);
    EXPECT_EQ(run.code, code) << run;
    return json::parse(run.out);
  }

  void computeParts(int count, const std::string& options = "") const {
    for (int i = 1; i <= count; ++i) {
      const std::string name = fmt::format("{}{}", options.empty() ? 'a' : 'b', i);
      compute(name, fmt::format("{} --part {}/{}", options, i, count));
      copyChanged(name, name, [&](RunState& state) { state.devices[0].host = name; });
    }
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(parts)) {
      files[entry.path()] = test::contentsOf(entry.path());
    }
    return files;
  }
};

constexpr const char* kResume = "--backend cpu --json --checkpoint";
constexpr const char* kAuditAll = "audit --backend cpu --json --fraction 1";

TEST_F(RecordRun, ACheckpointAloneResumesEverySumInIt) {
  compute("whole", "--verify --count 14 --method term");
  compute("second", "--second --range 1000:2e6");
  compute("both", "--part 2/3");
  compute("both", "--part 2/3 --second");
  for (const char* name : {"whole", "second", "both"}) {
    copyChanged(name, name, [](RunState& state) {
      if (state.first) state.first->records.pop_back();
      state.second->records.pop_back();
    });
    EXPECT_EQ(on(kResume, name).code, 0) << name;
    EXPECT_EQ(status(name).code, 0) << name;
  }
  EXPECT_EQ(reportOn(kResume, "whole", 0)["digits"], "26C65E52CB4593");
  EXPECT_EQ(reportOn("status --json", "second", 0)["first"], nullptr);
  expectFailure(on("--expect 26C6 --checkpoint", "both"), 2, "whole run");
  expectFailure(on("--part 1/3 --checkpoint", "both"), 1, "another run");
  expectFailure(on(kResume, "none"), 2, "--digit is missing");
}

TEST_F(RecordRun, AHashIsResumedPublishedAndAudited) {
  test::writeFile(pathOf("a"), test::contentsOf("tests/data/version-2.ckpt"));
  const Finished run = mpirun(2, fmt::format("--backend cpu --checkpoint \"{}\"", pathOf("a")));
  EXPECT_EQ(run.out, "1847535796950974124\n") << run;
  EXPECT_EQ(reportOn("hash --json --checkpoint", "a", 0)["verified"], true);
  ASSERT_EQ(merge(fmt::format("--output \"{}\"", pathOf("all"))).code, 0);
  EXPECT_EQ(reportOn(kAuditAll, "all", 0)["hash"], "1847535796950974124");
  copyChanged("all", "all", [](RunState& state) {
    state.second.reset();
    ++state.first->records[0].share.hash.value();
  });
  EXPECT_EQ(reportOn(kAuditAll, "all", 3)["mismatches"].size(), 1U);
}

TEST_F(RecordRun, StatusAndMergeTellWhatAFolderLacks) {
  computeParts(4);
  std::filesystem::copy(pathOf("a1"), pathOf("copy"));
  copyChanged("a3", "a3", [](RunState& state) { state.first->records.clear(); });
  const json shown = reportOn("status --json", "", 75);
  EXPECT_NEAR(shown["fraction_done"], 0.75, 0.2);
  EXPECT_GT(shown["seconds"]["left"], 0);
  EXPECT_EQ(shown["workers"].size(), 4U);
  EXPECT_EQ(shown["missing"]["first"], shown["first"]["remaining"]);
  EXPECT_THAT(status("").out, AllOf(HasSubstr("host a4"), HasSubstr("--part 3/4")));
  const json gap = reportOn("merge --json", "", 1);
  EXPECT_EQ(gap["complete"], false);
  EXPECT_EQ(gap["missing"], shown["missing"]);
  EXPECT_EQ(runCommandsOf(merge()), 1);
  EXPECT_EQ(reportOn("status --json", "", 0)["digits"], kDigits);
  copyChanged("a1", "copy", falsify);
  EXPECT_EQ(reportOn("status --json", "", 3)["digits"], nullptr);
}

TEST_F(RecordRun, AnUnfinishedSecondSumDoesNotHideTheFirst) {
  compute("a", "");
  compute("b1", "--second --part 1/2");
  expectFailure(merge(), 1, "--first-only");
  const json report = reportOn("merge --json --first-only", "", 0);
  EXPECT_EQ(report["digits"], kDigits);
  EXPECT_EQ(report["verified"], nullptr);
  compute("b2", "--second --part 2/2");
  copyChanged("a", "a", falsify);
  expectFailure(merge("--first-only"), 3, "verification failed");
}

TEST_F(RecordRun, TheOutputOfAMergeKeepsWhoComputedWhat) {
  const std::string output = fmt::format("--output \"{}\"", pathOf("../all"));
  computeParts(3);
  compute("b1", "--second --part 1/2");
  EXPECT_EQ(merge(output).code, 1);
  EXPECT_FALSE(std::filesystem::exists(pathOf("../all")));
  computeParts(2, "--second");
  expectFailure(merge(fmt::format("--output \"{}\"", pathOf("a1"))), 2, "would replace");
  ASSERT_EQ(merge(output).code, 0);
  const json report = reportOn("status --json", "../all", 0);
  EXPECT_EQ(report["digits"], kDigits);
  EXPECT_EQ(report["verified"], true);
  const RunState state = loadState(pathOf("../all")).state;
  EXPECT_EQ(state.devices.at(state.first->records.back().device).host, "a3");
  EXPECT_EQ(state.devices.at(state.second->records.front().device).host, "b1");
  EXPECT_EQ(reportOn(kAuditAll, "../all", 0)["fraction_covered"], 1);
}

TEST_F(RecordRun, TheOutputOfAMergeReplacesOnlyWorkThatItContains) {
  computeParts(2);
  const std::string path = pathOf("../all");
  const auto mergeTo = [&](const std::string& name) {
    return merge(fmt::format("--output \"{}\"", pathOf(name)));
  };
  test::writeFile(path, "");
  ASSERT_EQ(mergeTo("../all").code, 0);
  const std::string published = test::contentsOf(path);
  const auto changed = [&](auto change) {
    RunState state = parseState(published);
    change(state);
    return formatState(state);
  };
  std::filesystem::create_symlink("all", pathOf("../link"));
  for (const std::string& text :
       {std::string("my thesis\n"), published.substr(0, 100),
        test::contentsOf("tests/data/version-2.ckpt"), changed(falsify),
        changed([](RunState& state) { state.devices[0].host = "another"; })}) {
    for (const std::string& place : {path, path + kPreviousEnding}) {
      std::filesystem::remove(path);
      test::writeFile(place, text);
      expectFailure(mergeTo("../link"), 1, place);
      EXPECT_EQ(test::contentsOf(place), text);
      std::filesystem::remove(place);
    }
  }
  {
    const Checkpoint live(path, {});
    expectFailure(mergeTo("../link"), 1, "in use");
  }
  expectFailure(mergeTo("a1.previous"), 1, "side file");
  for (const std::string& text :
       {published, changed(dropLastRecord), test::contentsOf(pathOf("a2"))}) {
    test::writeFile(path, text);
    EXPECT_EQ(mergeTo("../link").code, 0);
    EXPECT_EQ(test::contentsOf(path), published);
  }
}

TEST_F(RecordRun, CalibrateAndVerifyReplaceNoFileOfAnotherKind) {
  compute("a", "");
  test::writeFile(pathOf("digits"), "3.243F6A88\n");
  test::writeFile(pathOf("table"), "1,243F6A88\n17,13198A2E\n");
  for (const char* name : {"b.writing", "c.1+8.previous"}) test::writeFile(pathOf(name), "notes\n");
  const auto before = contents();
  for (const char* option : {"output", "report", "prometheus"}) {
    for (const char* name : {"a", "digits", "b"}) {
      expectFailure(on(fmt::format("calibrate --backend cpu --{}", option), name), 1,
                    "would be replaced");
    }
  }
  const auto verify = [&](const char* file, const char* checkpoint) {
    return on(fmt::format("verify \"{}\" --backend cpu --checkpoint", pathOf(file)), checkpoint);
  };
  EXPECT_EQ(verify("digits", "digits").code, 1);
  EXPECT_EQ(verify("table", "c").code, 1);
  EXPECT_EQ(verify("table", "a").code, 0);
  EXPECT_EQ(contents(), before);
  for (int round = 0; round < 2; ++round) {
    const Finished run =
        bbppi(fmt::format("calibrate --compare tests/data/calibration-1.json --output {0}1 "
                          "--report {0}2 --prometheus {0}3",
                          folder.file("out")));
    EXPECT_THAT(run.err, testing::Not(HasSubstr("replaced")));
    for (const char* name : {"out1", "out2", "out3"})
      EXPECT_NE(test::contentsOf(folder.file(name)), "") << run;
  }
}

TEST_F(RecordRun, FilesThatAddUpOnlyBySubtractionArePublishedToo) {
  compute("a", "--range 0:2e6");
  compute("b", "--range 1e6:1e9");
  compute("c", "--range 1e6:2e6");
  ASSERT_EQ(merge(fmt::format("--output \"{}\"", pathOf("../all"))).code, 0);
  EXPECT_EQ(reportOn(kAuditAll, "../all", 0)["digits"], kDigits);
}

TEST_F(RecordRun, AnAuditNamesEachWrongRangeAndWritesNothing) {
  computeParts(3);
  std::filesystem::copy(pathOf("a1"), pathOf("copy"));
  for (const char* name : {"a2", "a3"}) {
    copyChanged(name, name, falsify);
    copyChanged(name, name, [](RunState& state) { state.first->records.back().audited = true; });
  }
  const Range range = loadState(pathOf("a2")).state.first->records.back().range;
  const auto before = contents();
  const Finished run = mpirun(2, fmt::format("audit --backend cpu --fraction 1 \"{}\"", parts));
  EXPECT_EQ(run.code, 3) << run;
  EXPECT_EQ(occurrences(run.out, "DIFFERS"), 2) << run;
  EXPECT_THAT(run.out, HasSubstr(fmt::format("{}: host a2, rank 0: CPU: its range {}:{}",
                                             pathOf("a2"), range.low, range.high)));
  const json report = reportOn(kAuditAll, "", 3);
  EXPECT_EQ(report["mismatches"].size(), 2U);
  EXPECT_EQ(report["digits"], nullptr);
  EXPECT_EQ(contents(), before);
}

TEST_F(RecordRun, TheSeedOfAnAuditRepeatsItsSample) {
  computeParts(8);
  const std::string half = "audit --backend cpu --json --fraction 0.4";
  const json report = reportOn(half, "", 0);
  EXPECT_GE(report["fraction_covered"], 0.4);
  const auto coveredWith = [&](const std::string& seed) {
    return reportOn(fmt::format("{} --seed {}", half, seed), "", 0)["fraction_covered"];
  };
  EXPECT_EQ(coveredWith(report["seed"]), report["fraction_covered"]);
  EXPECT_LT(coveredWith("1"), 1);
  EXPECT_NE(coveredWith("1"), coveredWith("2"));
}

TEST_F(RecordRun, AnAuditTakesFormat1AndRefusesToCheckNothing) {
  test::writeFile(pathOf("old"), test::contentsOf("tests/data/version-1.ckpt"));
  EXPECT_EQ(reportOn(kAuditAll, "old", 3)["mismatches"].size(), 4U);  // its shares are made up
  compute("a", "");
  copyChanged("a", "a", [](RunState& state) { state.first->records.clear(); });
  expectFailure(on(kAuditAll, "a"), 1, "no finished range");
  expectFailure(on("audit --fraction 0", "old"), 2, "--fraction");
}

}  // namespace
}  // namespace bbp::app

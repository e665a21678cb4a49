// `verify` as a user runs it. formats/ tests the many ways to spell a file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/digits/outcome.h"
#include "tests/app/process.h"
#include "tests/support/scratch_folder.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Verify : public testing::Test {
 protected:
  std::string fileOf(const std::string& text) {
    test::writeFile(folder_.file("digits.txt"), text);
    return folder_.file("digits.txt");
  }

  Finished verify(const std::string& text, const std::string& options = "") {
    return bbppi(fmt::format("verify {} {}", fileOf(text), options));
  }

  test::ScratchFolder folder_;
};

// As y-cruncher prints them: the number is the position of the last.
constexpr const char* kLines = "d0082efa98 ec4e6c8945 2821e638d0 1377be5466 cf34e90c6c  :  96\n";

TEST(Mismatch, FindsTheFirstDifferenceAndAShift) {
  EXPECT_FALSE(mismatchOf(1, "243F6A88", "243F6A88"));
  EXPECT_EQ(mismatchOf(10, "243F6A88", "243F6A89").value().position, 17U);
  EXPECT_EQ(mismatchOf(10, "243F6A88", "243F6A89").value().shift, 0);
  EXPECT_EQ(mismatchOf(1, "243F6A88", "43F6A885").value().shift, 1);
  EXPECT_EQ(mismatchOf(1, "243F6A88", "3243F6A8").value().shift, -1);
  EXPECT_EQ(mismatchOf(1, "243F", "43F6").value().shift, 0);
}

TEST_F(Verify, SaysWhatItUnderstoodAndThatItMatches) {
  const Finished run =
      verify(fmt::format("Constant: Pi\r\nLast Hexadecimal Digits:\r\n{}", kLines));
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_THAT(run.out, testing::StartsWith("match: 50 digits from position 47"));
  EXPECT_LT(run.err.find("checking 50 digits from position 47"), run.err.find("time")) << run;
}

TEST_F(Verify, NamesTheFirstPositionThatDiffers) {
  const Finished run = verify("3.243F6A8885A308D3 1319 8A2F 0370\n");
  EXPECT_EQ(run.code, 3) << run;
  EXPECT_THAT(run.out, testing::StartsWith("DIFFERS at position 24:"));
}

TEST_F(Verify, SaysIfTheDigitsAreOnePositionOff) {
  const Finished run = verify("999999\t26C65E52CB4593\n1000001\t26C65E52CB4593\n1\t243F6A88\n");
  EXPECT_EQ(run.code, 3) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("one position later, as if counted from 0"),
                             HasSubstr("one position earlier"), HasSubstr("1 of 3 match\n")));
}

TEST_F(Verify, ChecksATableUnderMpirunAndCountsWhatItSkips) {
  const Finished run = mpirun(3, "verify tests/data/published-digits.tsv --up-to 1e7 --json");
  ASSERT_EQ(run.code, 0) << run;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["verdict"], "match");
  EXPECT_EQ(report["skipped"], 18);
  ASSERT_EQ(report["checks"].size(), 5U);
  EXPECT_EQ(report["checks"][4]["computed"], "17AF5863EFED8D");
}

TEST_F(Verify, GivesARecordOfAllDigitsUnderMpirun) {
  const Finished run = mpirun(3, "verify --json " + fileOf("3.243F6A88"));
  ASSERT_EQ(run.code, 0) << run;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["hash"], std::to_string(0x3243F6A88));
  EXPECT_EQ(report["hash_check"]["claimed"], report["hash"]);
  EXPECT_GT(std::stoull(report["modulus"].get<std::string>()), 1ULL << 61);
  EXPECT_EQ(report["covered"], nlohmann::json({{"digits", "8"}, {"all", true}}));
  EXPECT_EQ(report["version"], release());
  EXPECT_THAT(report["date"].get<std::string>(), testing::MatchesRegex("20..-..-..T..:..:..Z"));
  EXPECT_FALSE(report["devices"].empty());
}

TEST_F(Verify, ChecksSeveralFilesAndGivesTheGravestExitCode) {
  const Finished right = verify(kLines, "tests/data/pi-1.ycd --json");
  EXPECT_EQ(right.code, 0) << right;
  EXPECT_EQ(occurrences(right.out, "\"verdict\":\"match\""), 2) << right;
  const Finished refused = verify("no digits", "tests/data/pi-1.ycd");
  EXPECT_EQ(refused.code, 1) << refused;
  EXPECT_THAT(refused.out, testing::EndsWith("1 of 2 files match\n"));
  EXPECT_EQ(verify("1,243F6A89\n", "absent tests/data/pi-1.ycd").code, 3);
}

TEST_F(Verify, HasItsTimeEstimated) {
  const std::string file = fileOf("1000,349F1C09\n1008,B075372C\n5000,CAD18115\n");
  const Finished run = bbppi("estimate --backend cpu --json " + file);
  ASSERT_EQ(run.code, 0) << run;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["position"], "5000");
  EXPECT_EQ(report["file"]["runs"], 2);
  EXPECT_GT(report["seconds"], 0);
  EXPECT_EQ(bbppi("estimate --digit 5 " + file).code, 2);
}

TEST_F(Verify, HasTheTimeOfADecimalFileEstimated) {
  const Finished run = bbppi("estimate --backend cpu --json tests/data/digit-files/dec.ycd");
  ASSERT_EQ(run.code, 0) << run;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["file"]["runs"], 1);
  EXPECT_GT(report["file"]["decimal_seconds"], 0);
}

TEST_F(Verify, LocatesAWrongDecimalDigitUnderMpirun) {
  const Finished run = mpirun(3, "verify tests/data/digit-files/dec-markdown.md");
  EXPECT_EQ(run.code, 3) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("DIFFERS at position 7777:"),
                             HasSubstr("right up to 7,776 of"), HasSubstr(", in lines ")));
}

// Such a file is read while the job starts.
TEST_F(Verify, RefusesALargeFileUnderMpirun) {
  const Finished run = mpirun(2, "verify " + fileOf(std::string(2 << 20, '?')));
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_EQ(occurrences(run.err, "digits.txt"), 1) << run;
}

TEST_F(Verify, ReadsStandardInputUnderMpirun) {
  const Finished run =
      bbppi("verify -", fmt::format("cat {} | {}", fileOf(kLines), mpirunPrefix(2)));
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_EQ(occurrences(run.out, "match"), 1) << run;
}

TEST_F(Verify, ChecksOurOwnResultWithTheOtherFormula) {
  for (const auto& [used, other] : {std::pair{"hutton", "bellard"}, {"bellard", "hutton"}}) {
    const Finished result =
        bbppi(fmt::format("--digit 1e5 --count 1000 --json --formula {}", used));
    const Finished run = verify(result.out, "--json");
    ASSERT_EQ(run.code, 0) << run;
    EXPECT_EQ(nlohmann::json::parse(run.out)["checks"][0]["formula"], other);
  }
}

TEST_F(Verify, StopsAndResumesFromItsCheckpoints) {
  const std::string table = "1,243F6A88\n100000000,ECB840E21926EC\n";
  const std::string options = "--backend cpu --checkpoint " + folder_.file("c");
  const Finished stopped = verify(table, options + " --time-limit 0.001s --json");
  EXPECT_EQ(stopped.code, 75) << stopped;
  EXPECT_EQ(nlohmann::json::parse(stopped.out)["verdict"], "unfinished");
  const Finished resumed = verify(table, options);
  EXPECT_EQ(resumed.code, 0) << resumed;
  EXPECT_THAT(resumed.err, HasSubstr("resuming from"));
  EXPECT_EQ(bbppi("status " + folder_.file("c.100000000+14")).code, 0);
}

TEST_F(Verify, KeepsAnEarlierMismatchIfALaterRowCannotRun) {
  test::writeFile(folder_.file("c.17+8"), "not a checkpoint");
  const Finished run =
      verify("1,243F6A89\n17,13198A2E\n", "--json --checkpoint " + folder_.file("c"));
  ASSERT_EQ(run.code, 3) << run;
  const auto checks = nlohmann::json::parse(run.out)["checks"];
  EXPECT_EQ(checks[0]["first_difference"], "8");
  EXPECT_EQ(checks[1]["status"], "unfinished");
}

TEST_F(Verify, RefusesWhatItCannotCheckWithoutCallingItWrong) {
  struct Refusal {
    std::string text;
    const char* options;
    int code;
    const char* cause;
  };
  for (const Refusal& refusal : std::vector<Refusal>{
           {"26535897932384626433832795028841971", "--from 6", 1, "decimal"},
           {"3.14159265358979323846", "--up-to 21", 1, "before --up-to 21"},
           {fmt::format("Constant: Custom - 1 / Pi\nLast Hexadecimal Digits:\n{}", kLines), "", 1,
            "1 / Pi"},
           {"1\t243F6A88\n2000000000000000000\tABCDEF\n", "", 1, "--up-to POS skips"},
           {"1000\t243F6A88\n", "--up-to 999", 1, "nothing is left to check"},
           {kLines, "--digit 5", 2, "unknown option"},
           {kLines, "- -", 2, "only once"}}) {
    const Finished run = verify(refusal.text, refusal.options);
    EXPECT_EQ(run.code, refusal.code) << run;
    EXPECT_THAT(run.err, HasSubstr(refusal.cause));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(Verify, EndsTheWholeJobIfRankZeroCannotReadTheFile) {
  const Finished run = mpirun(3, "verify " + folder_.file("none"));
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_EQ(occurrences(run.err, "bbppi: "), 1) << run;
}

}  // namespace
}  // namespace bbp::app

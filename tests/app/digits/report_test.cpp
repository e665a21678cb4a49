#include <gmock/gmock.h>

#include "app/cli/format.h"
#include "app/digits/outcome.h"
#include "app/digits/report.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Outcome wholeRun() {
  Outcome outcome;
  outcome.totalSeconds = 1.5;
  Result& result = outcome.result;
  result.spec.position = 13;
  result.share = {Interval::fromHex("08D313198A2E03707344A409", 7).value(), 1000};
  result.share.twin = Interval::fromHex("08D313198A2E03707344A403", 9);
  result.selfCheck = true;
  result.complete = true;
  result.digits = "08D31319";
  result.ranks = 16;
  result.computeSeconds = 0.25;
  result.workers = {{{0, "n1", {DeviceKind::kGpu, "NVIDIA H200", "GPU-a", 1}}, 12}};
  return outcome;
}

TEST(TextReport, GivesDigitsOnlyIfEveryCheckPassed) {
  Outcome outcome = wholeRun();
  outcome.options.expected = "08D31319";
  outcome.result.verified = true;
  EXPECT_EQ(resultLine(outcome), "08D31319\n");

  outcome.result.verified = false;
  EXPECT_EQ(resultLine(outcome), "");
  EXPECT_THAT(outcome.disagreements(), ElementsAre(HasSubstr("verification failed")));
  EXPECT_THAT(summary(outcome), HasSubstr("the other formula DISAGREES; as expected"));
}

TEST(TextReport, NamesTheFirstPositionThatDiffers) {
  Outcome outcome = wholeRun();
  outcome.options.expected = "08D41310";
  EXPECT_EQ(resultLine(outcome), "");
  EXPECT_THAT(outcome.disagreements(), ElementsAre(HasSubstr("position 16 (digit 4 of 8)")));
}

TEST(TextReport, SumsUpDevicesByModel) {
  Outcome outcome = wholeRun();
  outcome.result.workers.push_back({{1, "n2", {DeviceKind::kGpu, "NVIDIA H200", "GPU-b", 1}}, 9});
  outcome.result.workers.push_back({{2, "n3", {DeviceKind::kCpu, "Xeon", "", 8}}, 1});
  EXPECT_EQ(summary(outcome),
            "position      13 (in hex digits after the point)\n"
            "method        by prime, Hutton's formula, auto arithmetic, 192 bits\n"
            "devices       2 GPUs (NVIDIA H200), 8 CPU threads (Xeon); 16 ranks on 3 hosts\n"
            "work          1000 primes, 4 k primes/s\n"
            "time          0.250 s computing, 1.5 s in all\n"
            "self-check    passed: the twin, a second formula summed alongside, agrees\n"
            "verification  not asked for\n");
}

TEST(TextReport, TellsOfAuditsAndRetiredDevices) {
  Outcome outcome = wholeRun();
  outcome.result.rangesAudited = 5;
  outcome.result.rangesRepaired = 2;
  outcome.result.workers[0].retired = true;
  EXPECT_THAT(summary(outcome),
              AllOf(HasSubstr("5 ranges recomputed, 2 repaired"), HasSubstr("; 1 retired")));
}

TEST(Outcome, OfAStoppedRunDependsOnTheCheckpointAndNotOnExpect) {
  Outcome outcome;
  outcome.options.expected = "08D31319";
  outcome.result.stopped = true;
  EXPECT_EQ(outcome.exitCode(), ExitCode::kCouldNotRun);
  outcome.options.request.checkpoint = "run.ckpt";
  EXPECT_EQ(outcome.exitCode(), ExitCode::kStopped);
  EXPECT_THAT(outcome.adviceOnStop(), HasSubstr("saved in run.ckpt"));
}

TEST(Outcome, OfADisputedRunIsWrong) {
  Outcome outcome;
  outcome.result.disputed = true;
  EXPECT_EQ(outcome.exitCode(), ExitCode::kWrong);
  EXPECT_THAT(outcome.disagreements(), ElementsAre(HasSubstr("audit")));
}

TEST(Outcome, OfARunThatCouldNotBeRepairedIsWrong) {
  Outcome outcome = wholeRun();
  outcome.result.selfCheck = false;
  EXPECT_EQ(outcome.exitCode(), ExitCode::kWrong);
  EXPECT_EQ(resultLine(outcome), "");
  EXPECT_THAT(outcome.disagreements(), ElementsAre(HasSubstr("the self-check failed")));
  EXPECT_THAT(summary(outcome), HasSubstr("FAILED"));
}

TEST(JsonReport, KeepsItsSchema) {
  EXPECT_EQ(jsonReport(wholeRun()),
            R"({"schema":1,"position":"13","digits":"08D31319","up_to":null,"hash":null,)"
            R"("complete":true,"stopped":false,)"
            R"("range":null,"part":null,"second":false,)"
            R"("sum":"08D313198A2E03707344A409","error":"7",)"
            R"("twin":{"sum":"08D313198A2E03707344A403","error":"9"},)"
            R"("summands":"1000","method":"prime","formula":"hutton","arithmetic":"auto",)"
            R"("self_check":true,"verified":null,"matches_expected":null,)"
            R"("audit":{"ranges":0,"repaired":0,"disputed":false},)"
            R"("ranks":16,"seconds":{"compute":0.25,"total":1.5},"workers":[{"rank":0,"host":"n1",)"
            R"("kind":"gpu","name":"NVIDIA H200","uuid":"GPU-a","threads":1,"units":12,)"
            R"("retired":false}]})"
            "\n");
}

TEST(JsonReport, TellsOfFailedChecks) {
  Outcome outcome = wholeRun();
  outcome.options.expected = "00000000";
  outcome.result.verified = false;
  EXPECT_THAT(jsonReport(outcome), HasSubstr(R"("verified":false,"matches_expected":false)"));
}

TEST(JsonReport, SurvivesAHostNameThatIsNotUtf8) {
  Outcome outcome = wholeRun();
  outcome.result.workers[0].host = "n\xFF";
  EXPECT_THAT(jsonReport(outcome), AllOf(HasSubstr("08D31319"), HasSubstr("n\uFFFD")));
}

TEST(Wording, ChoosesUnitsOfTime) {
  EXPECT_EQ(describeDuration(0.0914), "0.091 s");
  EXPECT_EQ(describeDuration(59.9), "59.9 s");
  EXPECT_EQ(describeDuration(59.99), "1 min 00 s");
  EXPECT_EQ(describeDuration(3599.7), "1 h 00 min");
  EXPECT_EQ(describeDuration(3 * 86400 + 4 * 3600), "3 d 04 h");
  EXPECT_EQ(describeDuration(1e10), "317 years");
}

TEST(Wording, ChoosesUnitsOfRate) {
  EXPECT_EQ(describeRate(0, Method::kPrime), "0 primes/s");
  EXPECT_EQ(describeRate(999.9, Method::kPrime), "1 k primes/s");
  EXPECT_EQ(describeRate(5.381e10, Method::kTerm), "53.8 G terms/s");
}

}  // namespace
}  // namespace bbp::app

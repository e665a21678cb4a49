// Files in the forms that people publish: none may get a false verdict.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/app/process.h"
#include "tests/bbp/reference.h"

namespace bbp::app {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Case {
  const char* file;
  int code;
  const char* words;
};

Finished verify(const Case& sample, const std::string& options = "") {
  return bbppi(fmt::format("verify tests/data/verify-cases/{} --backend cpu --quiet {}",
                           sample.file, options));
}

TEST(PublishedForms, WithTrueDigitsMatchWithoutAWarning) {
  for (const char* file :
       {"yc08-short-last-line.txt", "yc08-false-warning.txt", "yc08-pasted-last-lines.txt",
        "digits-without-3.txt", "digits-as-0x-words.txt", "bars-with-comment.txt",
        "rows-with-colon.txt", "position-as-product.md", "position-in-latex.md",
        "markdown-other-columns.md", "one-digit-a-line.txt", "digits-3-without-point.txt",
        "digits-labelled-0x3.txt"}) {
    const Finished run = verify({file, 0, ""});
    EXPECT_EQ(run.code, 0) << run;
    EXPECT_EQ(run.err, "") << file;
  }
}

TEST(PublishedForms, HaveTheirOneWrongDigitNamed) {
  for (const Case& sample : std::vector<Case>{{"yc08-one-wrong-digit.txt", 3, "position 20755"},
                                              {"digits-wrong-inside.txt", 3, "position 1234"},
                                              {"digits-wrong-inside.txt", 3, "position 1234"}}) {
    const Finished run = verify(sample);
    EXPECT_EQ(run.code, sample.code) << run;
    EXPECT_THAT(run.out, HasSubstr(sample.words));
    EXPECT_EQ(occurrences(run.out, "DIFFERS at"), 1) << run;
  }
}

TEST(PublishedForms, AreRefusedForTheirTrueCause) {
  for (const Case& sample :
       std::vector<Case>{{"digits-then-stray-number.txt", 1, "'3' may not be a position"},
                         {"position-mixed-separators.txt", 1, "'2\u2019345 678' is badly grouped"},
                         {"key-equals-value.txt", 1, "write both on one line"},
                         {"decimal-spot-table.txt", 1, "look decimal"},
                         {"yc-checkpoint.txt", 1, "holds no digits"}}) {
    const Finished run = verify(sample);
    EXPECT_EQ(run.code, sample.code) << run;
    EXPECT_THAT(run.err, HasSubstr(sample.words));
  }
}

TEST(PublishedForms, GetTheirVerdictWithTheOptionThatTheirRefusalNames) {
  for (const Case& sample : std::vector<Case>{{"groups-two-spaces.txt", 3, "position 1022"},
                                              {"groups-in-columns.csv", 3, "position 1022"},
                                              {"tables-side-by-side.csv", 3, "position 2003"},
                                              {"row-names.tsv", 0, "match"}}) {
    const Finished refused = verify(sample);
    EXPECT_EQ(refused.code, 1) << refused;
    const std::size_t advice = refused.err.find("--columns");
    ASSERT_NE(advice, std::string::npos) << refused;
    const Finished run =
        verify(sample, refused.err.substr(advice, refused.err.find(" if", advice) - advice));
    EXPECT_EQ(run.code, sample.code) << run;
    EXPECT_THAT(run.out, HasSubstr(sample.words));
  }
}

TEST(FilesOfDigits, GetTheVerdictsOfTheirTable) {
  const auto rows = test::readTable("digit-files.tsv");
  ASSERT_EQ(rows.size(), 45U);
  for (const std::vector<std::string>& row : rows) {
    const std::string& file = row.at(0);
    const std::string& kind = row.at(3);
    SCOPED_TRACE(file);
    const Finished run = bbppi("verify --backend cpu --json tests/data/digit-files/" + file);
    EXPECT_THAT(row.at(1), HasSubstr(std::to_string(run.code))) << run;
    if (run.code == 1 && file.starts_with("bin-")) {
      EXPECT_THAT(run.err, HasSubstr("binary"));
    }
    if (run.code != 0 && run.code != 3) continue;
    const auto report = nlohmann::json::parse(run.out);
    EXPECT_EQ(report["radix"], file.starts_with("dec") ? 10 : 16);
    EXPECT_EQ(report["first_difference"], run.code == 3 ? nlohmann::json(row.at(2)) : nullptr);
    EXPECT_EQ(report["rounded"], kind.find("rounded up") != std::string::npos);
  }
}

TEST(YcdBlock, FromTheMiddleOfASetMatches) {
  const Finished run = bbppi("verify tests/data/pi-1.ycd --backend cpu");
  EXPECT_EQ(run.code, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("block 1 of a .ycd set"));
}

TEST(Refusal, UnderMpirunEndsTheJobWithoutAnAbort) {
  const Finished run = mpirun(3, "verify tests/data/verify-cases/yc-checkpoint.txt");
  EXPECT_EQ(run.code, 1) << run;
  EXPECT_THAT(run.out + run.err, Not(HasSubstr("MPI_ABORT")));
}

}  // namespace
}  // namespace bbp::app

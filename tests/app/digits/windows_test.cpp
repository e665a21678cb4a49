// --positions and a long --count, as a user meets them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/stored_run.h"
#include "tests/bbp/reference.h"

namespace bbp::app {
namespace {

struct Series : testing::Test {
  [[nodiscard]] Finished onList(const std::string& text, const std::string& options = "") const {
    test::writeFile(folder.file("list"), text);
    return bbppi(fmt::format("--backend cpu --quiet --count 4 --positions {} {}",
                             folder.file("list"), options));
  }

  test::ScratchFolder folder;
};

TEST_F(Series, ALongWindowIsOneLineOrOneObject) {
  const std::string expected = test::digitsOfPi(2600).substr(100);
  const std::string options = "--backend cpu --digit 101 --count 2500 --verify";
  EXPECT_EQ(mpirun(2, options).out, expected + '\n');
  const auto report = nlohmann::json::parse(bbppi(options + " --json").out);
  EXPECT_EQ(report["digits"], expected);
  EXPECT_EQ(report["position"], "101");
  for (const char* key : {"complete", "self_check", "verified"}) EXPECT_EQ(report[key], true);
}

TEST_F(Series, AListIsReadAsSpreadsheetsSaveIt) {
  for (const char* text :
       {"1000000\n1\n", "\xEF\xBB\xBFPosition\r\n1,000,000\r\n1\r\n\r\n", "1e6\r1",
        "# mine\n\"1,000,000\",\n1,\n,\n", "id,Start position,note\n7,1E+06,\"a, b\"\n8,1,\n",
        "sep=;\nname;position\nx;1,00E+06\ny;1\n", "n\n1\u00A0000\u00A0000\n1.0\n",
        ",position\n0,1000000\n1,1\n", "position\tdigits\n1000000\t26C6\n1\n",
        "#,position\n1,1e6\n2,1\n", "# position\n1e6\n# 5\n1\n",
        "Samples of 2026,\n,\nname,position\nx,1e6\ny,1\n"}) {
    const Finished run = onList(text);
    EXPECT_EQ(run.out + run.err, "1000000\t26C6\n1\t243F\n") << text;
  }
  const std::string lines =
      bbppi("--positions - --json --backend cpu < " + folder.file("list")).out;
  EXPECT_EQ(nlohmann::json::parse(lines.substr(0, lines.find('\n')))["digits"], kDigits);
  EXPECT_EQ(occurrences(lines, "\n"), 2);
}

TEST_F(Series, ABadLineIsRefusedByItsNumberBeforeAnyWork) {
  for (const auto& [text, cause] : {std::pair("1\n\nten\n", "line 3"),
                                    {"1\n0\n", "line 2: there is no position 0"},
                                    {"1\n2e18\n", "line 2"},
                                    {"l000\n5\n", "line 1"},
                                    {"5\n1.23457E+11\n", "rounded"},
                                    {"a,b\n1,2\n", "which column"},
                                    {"bit offset\n8\n", "will not do"},
                                    {"1,2\n", "line 1"},
                                    {"position,n\n1,000,7\n", "line 2: it has more cells"},
                                    {"position\n", "no position"},
                                    {"id position\n1 100\n", "line 2: its spaces"},
                                    {"n,position\n#1,100\nc,3\n", "line 2: it may be a row"},
                                    {"NaN\n1\n", "line 1"},
                                    {"#N/A\n1\n", "line 1"},
                                    {"n\nNaN\n1\n", "line 2"},
                                    {"n,position\nx,1\nTotal,1\n", "line 3: a total"},
                                    {"n,position\n1,\n", "line 2: the position is missing"}}) {
    expectFailure(onList(text), 1, cause);
  }
}

TEST_F(Series, OptionsOfOneRunAreRefusedWithTheReason) {
  expectFailure(onList("1", "--second"), 2, "a share of one run");
  expectFailure(onList("1", "--expect 243F"), 2, "bbppi verify");
  expectFailure(onList("1", "--digit 1"), 2, "whose file gives");
  expectFailure(bbppi("--digit 1 --count 2000 --range 1:9"), 2, "a share of one run");
  expectFailure(bbppi("--digit 1e18-1998 --count 2000"), 2, "pass 1e18");
  expectFailure(bbppi("--digit 1 --count 1e8+1"), 2, "out of range");
  expectFailure(bbppi("--count 2000"), 2, "--digit is missing");
}

TEST_F(Series, ACheckpointAloneResumesAndStatusKnowsIt) {
  const std::string file = folder.file("log");
  const Finished stopped = onList("1e6\n1\n", "--time-limit 1e-9 --checkpoint " + file);
  expectFailure(stopped, 75, "those of the nearest 1 position");
  EXPECT_EQ(bbppi("status " + file).code, 75);
  EXPECT_EQ(bbppi("--backend cpu --checkpoint " + file).out, "1000000\t26C6\n1\t243F\n");
  EXPECT_EQ(bbppi("status " + file).code, 0);
  expectFailure(bbppi("merge " + file), 1, "not one run");
  expectFailure(bbppi("verify " + file), 1, "it is a checkpoint");
  expectFailure(bbppi("--audit 1 --checkpoint " + file), 1, "without that audit");
  const std::string single = "--digit 1 --checkpoint " + folder.file("one");
  ASSERT_EQ(bbppi(single).code, 0);
  expectFailure(bbppi(single + " --count 2000"), 1, "holds a single run");
}

TEST_F(Series, TheJsonOfAWindowThatEndedEarlyIsNoMatch) {
  const std::string file = folder.file("short.json");
  test::writeFile(file, R"({"position":"1","count":2000,"digits":"243F6A88","complete":false})");
  expectFailure(bbppi("verify " + file), 1, "only 8 of its 2000 digits");
}

}  // namespace
}  // namespace bbp::app

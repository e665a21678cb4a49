// The program as a process, with no launcher. These pass with or without a GPU.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "bbp/exact/interval.h"
#include "tests/app/process.h"

namespace bbp::app {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

void expectDigits(const std::string& arguments, const std::string& digits) {
  const Finished run = bbppi(arguments);
  EXPECT_EQ(run.code, 0) << arguments << '\n' << run;
  EXPECT_EQ(run.out, digits + '\n') << arguments;
}

void expectOneFailure(const Finished& run, int code, const std::string& message) {
  EXPECT_EQ(run.code, code) << run;
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(occurrences(run.err, message), 1) << run;
}

Interval sumOf(const json& report) {
  const std::uint64_t error = std::stoull(report.at("error").get<std::string>());
  return Interval::fromHex(report.at("sum").get<std::string>(), error).value();
}

TEST(Program, PrintsDigitsAloneAndASummaryBeside) {
  const Finished run = bbppi("--digit 1");
  EXPECT_EQ(run.code, 0);
  EXPECT_EQ(run.out, "243F6A8885A308D313198A2E03707344\n");
  EXPECT_THAT(run.err, AllOf(HasSubstr("devices"), HasSubstr("by prime"), HasSubstr("computing")));
}

TEST(Program, SaysNothingElseIfQuiet) {
  const Finished run = bbppi("--digit 1 --count 3 --backend cpu --quiet");
  EXPECT_EQ(run.out, "243\n");
  EXPECT_EQ(run.err, "");
}

TEST(Program, KeepsALeadingZero) { expectDigits("--digit 13", "08D313198A2E03707344A4093822299F"); }

TEST(Program, GetsTheLastDigitsRight) {
  expectDigits("--digit 381", "180E6C9E0E8BB01E8A3ED71577C1BD31");
}

TEST(Program, IsRightBeforeSixFs) {
  expectDigits("--digit 2442985", "EEFADDA102E7D70B7F63DA81D2A26E76");
}

TEST(Program, IsRightBeforeSixZeros) {
  expectDigits("--digit 15303782", "F8FC4ECAB83C166E165A1D8FBA25495F");
}

TEST(Program, DoesNotRead1e10AsPosition1) {
  const Finished run = bbppi("--digit 1e10 --formula hutton --range 0:100 --json");
  ASSERT_EQ(run.code, 0) << run;
  const json report = json::parse(run.out);
  EXPECT_EQ(report.at("position"), "10000000000");
  EXPECT_THAT(sumOf(report).hex(), StartsWith("816504A322B0623F4B9457B0C637F37C"));
  EXPECT_EQ(report.at("complete"), false);
  EXPECT_TRUE(report.at("digits").is_null());
}

TEST(Program, ObeysEveryChoiceOfMethodFormulaAndArithmetic) {
  for (const char* method : {"prime", "term"}) {
    for (const char* formula : {"hutton", "bellard"}) {
      for (const char* arithmetic : {"fp64", "montgomery"}) {
        const Finished run =
            bbppi(fmt::format("--digit 65537 --json --method {} --formula {} --arithmetic {}",
                              method, formula, arithmetic));
        ASSERT_EQ(run.code, 0) << run;
        const json report = json::parse(run.out);
        EXPECT_EQ(report.at("digits"), "30043414C9267212D7FB8A3FFC7C7002") << run;
        EXPECT_EQ(report.at("method"), method);
        EXPECT_EQ(report.at("formula"), formula);
        EXPECT_EQ(report.at("arithmetic"), arithmetic);
      }
    }
  }
}

TEST(Program, PrintsTheMostDigitsAllowed) {
  const Finished run = bbppi("--digit 1 --count 1000");
  ASSERT_EQ(run.out.size(), 1001U) << run;
  EXPECT_EQ(run.out.substr(380, 32), "180E6C9E0E8BB01E8A3ED71577C1BD31");
  expectDigits("--digit 969", run.out.substr(968, 32));
}

TEST(Program, DescribesAVerifiedRunInJson) {
  const Finished run = bbppi("--digit 1e6 --count 14 --backend cpu --threads 1 --verify --json");
  ASSERT_EQ(run.code, 0) << run;
  const json report = json::parse(run.out);
  EXPECT_EQ(report.at("digits"), "26C65E52CB4593");
  EXPECT_EQ(sumOf(report).certifiedDigits(14), "26C65E52CB4593");
  EXPECT_EQ(report.at("complete"), true);
  EXPECT_EQ(report.at("verified"), true);
  EXPECT_EQ(report.at("ranks"), 1);
  EXPECT_GT(report.at("seconds").at("compute"), 0);
  EXPECT_GE(report.at("seconds").at("total"), report.at("seconds").at("compute"));
  ASSERT_EQ(report.at("workers").size(), 1U);
  const json& worker = report.at("workers").at(0);
  EXPECT_EQ(worker.at("kind"), "cpu");
  EXPECT_EQ(worker.at("threads"), 1);
  EXPECT_GT(worker.at("units"), 0);
}

TEST(Program, GivesSharesThatAddUpToTheDigits) {
  Interval sum = sumOf(json::parse(bbppi("--digit 1e6 --range 0:100k --json").out));
  sum += sumOf(json::parse(bbppi("--digit 1e6 --range 100k:2^64-1 --json").out));
  EXPECT_EQ(sum.certifiedDigits(14), "26C65E52CB4593");
}

TEST(Program, PrintsNoDigitsForARange) {
  const Finished run = bbppi("--digit 1000 --range 0:100");
  EXPECT_EQ(run.code, 0);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, HasSubstr("0:100 (a share, so no digits)"));
}

TEST(Program, PassesItsChecks) { expectDigits("--digit 1 --verify --expect 243f6a", "243F6A"); }

TEST(Program, Exits3IfTheDigitsAreNotThoseExpected) {
  expectOneFailure(bbppi("--digit 13 --expect 08D4 --quiet"), 3, "first at position 16");

  const Finished run = bbppi("--digit 13 --expect 08D4 --json");
  EXPECT_EQ(run.code, 3);
  EXPECT_EQ(json::parse(run.out).at("matches_expected"), false);
}

TEST(Program, Exits2WithOneLineForABadCommandLine) {
  for (const char* arguments : {"", "--digit 1.000", "--digit ''", "--digit 1 --verif --json",
                                "--digit 1e18 --arithmetic fp64"}) {
    const Finished run = bbppi(arguments);
    expectOneFailure(run, 2, "bbppi: ");
    EXPECT_EQ(occurrences(run.err, "\n"), 1) << run;
  }
}

TEST(Program, SaysWhereDecimalDigitsAreToBeHad) {
  for (const char* words : {"--digit 1e6 --decimal", "--base 10", "hash --up-to 9 --base=10"}) {
    expectOneFailure(bbppi(words), 2, "For decimal digits use y-cruncher");
  }
}

TEST(Program, Exits1IfThereIsNoGpuToInsistOn) {
  expectOneFailure(bbppi("--digit 1 --backend gpu", "CUDA_VISIBLE_DEVICES="), 1, "bbppi: ");
}

TEST(Program, Exits1IfTheResultCannotBeWritten) {
  const std::string message = "cannot write to standard output";
  expectOneFailure(bbppi("--digit 1 >/dev/full"), 1, message);
  expectOneFailure(bbppi("--digit 1 >&-"), 1, message);
  expectOneFailure(bbppi("--help >/dev/full"), 1, message);
  expectOneFailure(bbppi("--digit 1 --expect 0 --json >/dev/full"), 3, message);
}

TEST(Program, Exits1IfNobodyReadsThePipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  close(ends[0]);
  // Some shells can redirect only descriptors below 10, and this one may be higher.
  const std::string redirect = fmt::format(R"(bash -c '"$0" "$@" >&{}')", ends[1]);
  expectOneFailure(bbppi("--digit 1", redirect), 1, "cannot write to standard output");
  close(ends[1]);
}

TEST(Program, SurvivesLosingStandardError) {
  expectDigits("--digit 1 --count 3 2>/dev/full", "243");
}

TEST(Program, EstimatesARun) {
  const Finished run = bbppi("estimate --digit 1e6 --gpu-count 4 --verify --json --quiet");
  ASSERT_EQ(run.code, 0) << run;
  const json report = json::parse(run.out);
  EXPECT_GT(report.at("seconds"), 0);
  EXPECT_DOUBLE_EQ(report.at("device_seconds"), 4 * report.at("seconds").get<double>());
  EXPECT_GT(report.at("bytes").at("host"), 0);
  expectOneFailure(bbppi("estimate --digit 1e6 --gpu-count 0"), 2,
                   "--gpu-count: '0' is out of range");
  expectOneFailure(bbppi("estimate --digit 1e6 --range 0:9"), 2, "unknown option '--range'");
}

TEST(Program, GivesHelpAndItsVersion) {
  const Finished help = bbppi("--help");
  EXPECT_EQ(help.code, 0);
  EXPECT_THAT(help.out, AllOf(StartsWith("Usage: "), HasSubstr("--range A:B")));

  const Finished version = bbppi("--version");
  EXPECT_EQ(version.code, 0);
  EXPECT_THAT(version.out, HasSubstr(BBPPI_HAVE_CUDA ? "with CUDA" : "without CUDA"));
}

}  // namespace
}  // namespace bbp::app

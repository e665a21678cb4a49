// bbppi::verify, through the shared library.
#include <bbppi/bbppi.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace bbppi {
namespace {

const std::string kDecimalPi =
    "3.1415926535897932384626433832795028841971693993751058209749445923078164062862089986280348253"
    "421170679";
const std::string kEndlessRow = "1e13,0123456789ABCDEF\n";

class LibraryVerify : public testing::Test {
 protected:
  std::string fileOf(const std::string& content, const std::string& name = "pi.txt") {
    bbp::test::writeFile(folder_.file(name), content);
    return folder_.file(name);
  }

 private:
  bbp::test::ScratchFolder folder_;
};

TEST_F(LibraryVerify, PassesRightDecimalDigits) {
  const Verdict verdict = verify(fileOf(kDecimalPi));
  EXPECT_TRUE(verdict && verdict.all && !verdict.rounded) << verdict.summary;
  EXPECT_EQ(verdict.radix, 10);
  EXPECT_EQ(verdict.digits, 100U);
  EXPECT_EQ(verdict.rightUpTo, 100U);
  EXPECT_EQ(verdict.firstWrong, std::nullopt);
  EXPECT_TRUE(verify(fileOf(kDecimalPi.substr(0, 100) + "80")).rounded);
}

TEST_F(LibraryVerify, FindsTheFirstWrongDigitInEitherBase) {
  const std::string hexPi =
      "3." + compute(1, {.count = 1000}).digits + compute(1001, {.count = 1000}).digits;
  for (const std::string& right : {kDecimalPi, hexPi}) {
    std::string wrong = right;
    wrong[41] = right[41] == '7' ? '8' : '7';
    const Verdict verdict = verify(fileOf(wrong));
    EXPECT_FALSE(verdict);
    EXPECT_EQ(verdict.radix, right == hexPi ? 16 : 10);
    EXPECT_EQ(verdict.firstWrong, 40U);
    EXPECT_EQ(verdict.rightUpTo, 39U);
    EXPECT_EQ(verdict.claimed.substr(0, 5), wrong.substr(41, 5));
    EXPECT_EQ(verdict.computed.substr(0, 5), right.substr(41, 5));

    const Verdict start = verify(fileOf(wrong), {.upTo = 39});
    EXPECT_TRUE(start && !start.all) << start.summary;
    EXPECT_EQ(start.digits, 39U);
  }
  EXPECT_GT(verify(fileOf(hexPi)).modulus, 1ULL << 32);
}

TEST_F(LibraryVerify, ChecksAValidationFileBesideTheDigits) {
  const auto report = [&](const std::string& lastGroup) {
    return fileOf(
        "Constant: Pi\nDecimal Digits: 100\n\nLast Decimal Digits:\n"
        "5820974944 5923078164 0628620899 8628034825 " +
            lastGroup + "  :  100\n",
        "report.txt");
  };
  const std::string digits = fileOf(kDecimalPi);
  EXPECT_TRUE(verify(digits, {.validationFile = report("3421170679")}));
  const Verdict verdict = verify(digits, {.validationFile = report("3421170079")});
  EXPECT_FALSE(verdict);
  EXPECT_EQ(verdict.file.filename(), "report.txt");
  EXPECT_EQ(verdict.radix, 10);
  EXPECT_EQ(verdict.firstWrong, 98U);
  EXPECT_EQ(verify("tests/data/validation.txt").warnings.size(), 1U);
}

TEST_F(LibraryVerify, ThrowsForWhatItCannotCheck) {
  EXPECT_THROW((void)verify(fileOf("no digits")), std::runtime_error);
  EXPECT_THROW((void)verify(fileOf("position,digits\n1818,9577059\n")), std::runtime_error);
  EXPECT_THROW((void)verify(fileOf(kDecimalPi), {.upTo = 0}), std::invalid_argument);
  EXPECT_THROW((void)verify(fileOf(kDecimalPi), {.threads = 0}), std::invalid_argument);
  EXPECT_TRUE(verify(fileOf("26C65E52CB4593"), {.from = 1'000'000}));
}

TEST_F(LibraryVerify, PassesOnEachWarningOnce) {
  std::vector<std::string> heard;
  const Verdict verdict =
      verify(fileOf("1,243F\nTotal,1\n"),
             {.onWarning = [&](const std::string& text) { heard.push_back(text); }});
  EXPECT_TRUE(verdict);
  EXPECT_EQ(heard.size(), 1U);
  EXPECT_EQ(verdict.warnings, heard);
}

TEST_F(LibraryVerify, ShowsProgressAndStops) {
  std::stop_source stop;
  std::vector<double> fractions;
  VerifyOptions options{.backend = Backend::kCpu, .stop = stop.get_token()};
  options.onProgress = [&, caller = std::this_thread::get_id()](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    fractions.push_back(progress.fractionDone);
    if (progress.secondsLeft) stop.request_stop();
  };
  EXPECT_THROW((void)verify(fileOf(kEndlessRow), options), Cancelled);
  EXPECT_TRUE(std::ranges::is_sorted(fractions) && fractions.back() > 0 && fractions.back() < 1);

  options.stop = {};
  options.onProgress = [](const Progress&) { throw std::range_error("enough"); };
  EXPECT_THROW((void)verify(fileOf(kEndlessRow), options), std::range_error);
}

}  // namespace
}  // namespace bbppi

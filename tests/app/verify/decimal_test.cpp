// The verdicts of `verify` on decimal digits, alone and beside a validation file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/multiprecision/cpp_int.hpp>

#include <string>

#include "bbp/arith/mersenne.h"
#include "bbp/checkpoint/files.h"
#include "tests/app/verify/checking.h"
#include "tests/bbp/reference.h"

namespace bbp::app {
namespace {

using boost::multiprecision::cpp_int;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr unsigned kDecimals = 3'000;

// floor(pi * 10^count), from the hex digits of the reference.
cpp_int scaledPi(unsigned count) {
  static const cpp_int hex("0x3" + test::digitsOfPi(kDecimals));
  const cpp_int scale = pow(cpp_int(10), count);
  return hex * scale >> (4 * kDecimals);
}

std::string fileOfNumber(const cpp_int& scaled) { return scaled.str().insert(1, "."); }

std::string decimals(unsigned count = kDecimals) { return fileOfNumber(scaledPi(count)); }

std::string withWrongDecimal(std::size_t position, std::string file = decimals()) {
  char& digit = file.at(position + 1);
  digit = static_cast<char>(digit < '5' ? digit + 5 : digit - 5);
  return file;
}

// `file` is what the computation wrote, and ends on a full line.
std::string validationOfDecimals(const std::string& file, bool withHex = true) {
  const std::size_t count = file.size() - 2;
  const cpp_int hash = cpp_int("3" + file.substr(2)) % kHashModulus;
  return fmt::format(
      "Benchmark Validation File\nConstant: Pi\nDecimal Digits: {0}\n\n"
      "Last Decimal Digits:\n{1}  :  {0}\n\n{3}"
      "Dec Hash: Floor(|x| * 10^dec) mod (2^61 - 1) = {2}\n",
      count, file.substr(file.size() - 50), hash.str(),
      withHex ? "Last Hexadecimal Digits:\n" + test::digitsOfPi(50) + "  :  50\n\n" : "");
}

class Decimal : public Checking {};

TEST_F(Decimal, DigitsTakeOneRun) {
  EXPECT_THAT(check(decimals()),
              AllOf(HasSubstr("3,000 decimal digits"), EndsWith("\nall 3,000 digits match\n")));
  EXPECT_EQ(requests_.size(), 1U);
  EXPECT_EQ(verdicts_[0].radix(), 10);
  EXPECT_FALSE(verdicts_[0].hexHash());
}

TEST_F(Decimal, FirstWrongDigitIsNamedWithTheRightOnes) {
  for (const std::size_t position : {30U, 1234U, 2901U, 3000U}) {
    const std::string text = check(withWrongDecimal(position));
    expectWrongAt(position, text);
    EXPECT_THAT(text, HasSubstr(decimals().substr(position - 4, 6)));
    EXPECT_THAT(text, EndsWith(fmt::format("right up to {} of 3,000 digits\n",
                                           fmt::group_digits(position - 1))));
    if (position > kDecimals - 100) {
      EXPECT_EQ(requests_.size(), 2U);  // with the confirmation
    }
  }
}

// Six nines follow position 761.
TEST_F(Decimal, EndMayBeRoundedWithACarry) {
  const std::string rounded = fileOfNumber(scaledPi(765) + 1);
  ASSERT_TRUE(rounded.ends_with("50000"));
  EXPECT_THAT(check(rounded), EndsWith("all 765 digits match; the end is correctly rounded up\n"));
  expectRight(checkWith({.upTo = 762}, rounded));
  expectRight(checkWith({.upTo = 765}, rounded));
  expectWrongAt(761, checkWith({.upTo = 765}, rounded + "998"));
  expectWrongAt(760, check(fileOfNumber(scaledPi(760) + 1)));
}

TEST_F(Decimal, LimitCoversOnlyTheDigitsUpToIt) {
  EXPECT_THAT(checkWith({.upTo = 1233}, withWrongDecimal(1234)),
              EndsWith("the first 1,233 match; the others were not checked\n"));
  expectWrongAt(1234, checkWith({.upTo = 1234}, withWrongDecimal(1234)));
  EXPECT_THAT(checkWith({.upTo = 2999}, withWrongDecimal(3000)), HasSubstr("the first 2,999"));
  EXPECT_THAT(checkWith({.upTo = 3000}, decimals()), HasSubstr("all 3,000"));
  expectRefusal("before --up-to", checkWith({.upTo = 3001}, decimals()));
}

TEST_F(Decimal, QuickLookChecksAllAndSaysSo) {
  expectWrongAt(1234, checkWith({.count = 10}, withWrongDecimal(1234)));
  EXPECT_THAT(verdicts_[0].plan.warnings, testing::Contains(HasSubstr("--count")));
}

TEST_F(Decimal, LongSearchIsLeftToTheOptionLocate) {
  secondsOfRun_ = 100;
  EXPECT_THAT(check(withWrongDecimal(1234)), EndsWith("add --locate\n"));
  EXPECT_EQ(status_, Status::kDiffers);
  options_.locate = true;
  expectWrongAt(1234, check(withWrongDecimal(1234)));
}

TEST_F(Decimal, FileIsNotBlamedForAFaultOfTheRun) {
  spoil_ = [](const Request& request, Result& result) {
    if (!request.second) spoilHashes(result);
  };
  EXPECT_THAT(check(decimals()), AllOf(HasSubstr("IN DOUBT"), Not(HasSubstr("DIFFERS"))));
  EXPECT_EQ(status_, Status::kInDoubt);
}

TEST_F(Decimal, CheckStopsAndResumesWithItsPrime) {
  options_.common.checkpoint = store_.file("c");
  options_.common.timeLimitSeconds = 0;
  EXPECT_EQ(check(decimals()), "");
  EXPECT_EQ(status_, Status::kUnfinished);
  const std::uint64_t prime = loadState(store_.file("c")).state.drawnPrime;
  options_.common.timeLimitSeconds.reset();
  options_.common.verify = true;
  expectRight(check(decimals()));
  EXPECT_EQ(verdicts_[0].plan.modulus, prime);
  EXPECT_EQ(verdicts_[0].runs.at(0).confirmed, true);
}

TEST_F(Decimal, ClaimsOfAValidationFileAreCheckedInEitherOrder) {
  for (const bool withHex : {true, false}) {
    const std::string validation = validationOfDecimals(decimals(), withHex);
    for (const std::string& text :
         {checkAll({validation, decimals()}), checkAll({decimals(), validation})}) {
      expectRight(text);
      EXPECT_THAT(text, AllOf(HasSubstr("match: 50 decimal digits from position 2951"),
                              HasSubstr("match: the Dec Hash of 3,000 digits"),
                              Not(HasSubstr("decimal claims"))));
    }
  }
}

TEST_F(Decimal, FalseClaimsOfAValidationFileDiffer) {
  EXPECT_THAT(checkAll({validationOfDecimals(withWrongDecimal(1234)), decimals()}),
              HasSubstr("DIFFERS: the Dec Hash"));
  EXPECT_EQ(status_, Status::kDiffers);
  expectWrongAt(2990, checkAll({validationOfDecimals(withWrongDecimal(2990)), decimals()}));
  EXPECT_EQ(verdicts_[0].radix(), 10);
}

TEST_F(Decimal, WrongDigitsSayNothingOfAValidationFile) {
  expectWrongAt(1234, checkAll({validationOfDecimals(decimals()), withWrongDecimal(1234)}));
  EXPECT_EQ(verdicts_[0].status(), Status::kUnfinished);
}

TEST_F(Decimal, RoundedDigitsStandInForPiBesideAValidationFile) {
  unsigned count = 1000;
  while (scaledPi(count + 1) % 10 < 5) count += 50;
  const std::string rounded = fileOfNumber(scaledPi(count) + 1);
  expectRight(checkAll({validationOfDecimals(decimals(count)), rounded}));
  expectRight(checkAll({validationOfDecimals(rounded), rounded}));
}

TEST_F(Decimal, LengthMustBeThatOfTheValidationFile) {
  const std::string validation = validationOfDecimals(decimals());
  expectRefusal("states 3,000 digits", checkAll({validation, decimals(2000)}));
  expectRefusal("states 20,650 digits",
                checkAll({test::contentsOf("tests/data/validation-with-hash.txt"),
                          test::contentsOf("tests/data/digit-files/dec.ycd")}));
  options_.reading.upTo = 2000;
  EXPECT_THAT(checkAll({validation, decimals()}), HasSubstr("1 skipped"));
  EXPECT_EQ(status_, Status::kMatch);
}

TEST_F(Decimal, ClaimsAloneAreSaidToBeUnchecked) {
  EXPECT_THAT(check(validationOfDecimals(decimals())), HasSubstr("claims were not checked"));
  EXPECT_EQ(status_, Status::kMatch);
  expectRefusal("name the file of all decimal digits",
                check(validationOfDecimals(decimals(), /*withHex=*/false)));
}

TEST_F(Decimal, CountsAndDigestsAreSaidToBeUnchecked) {
  const std::string validation = validationOfDecimals(decimals());
  expectRight(checkAll({validation, decimals()}));
  EXPECT_THAT(verdicts_[0].plan.warnings, testing::IsEmpty());
  expectRight(checkAll(
      {validation + "SHA256-dec(3,001 - 3,100): 7b6f\nDec Counts: {1,2}\n" + "Hex Counts: {3,4}\n",
       decimals()}));
  EXPECT_THAT(verdicts_[0].plan.warnings,
              testing::ElementsAre(EndsWith("SHA256, Dec Counts, Hex Counts")));
}

TEST_F(Decimal, FileThatIsReadInPartIsGivenNoLength) {
  expectRight(checkWith({.upTo = 1000}, decimals()));
  EXPECT_EQ(verdicts_[0].plan.parsed.description, "a file of decimal digits of pi");
}

}  // namespace
}  // namespace bbp::app

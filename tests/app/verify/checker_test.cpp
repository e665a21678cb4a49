// The plans and verdicts of `verify` for hex digits.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "bbp/checkpoint/files.h"
#include "bbp/verify/formats/detect.h"
#include "tests/app/verify/checking.h"
#include "tests/bbp/reference.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::size_t kDigits = 2'500;

const std::string& pi() {
  static const std::string digits = test::digitsOfPi(kDigits);
  return digits;
}

std::size_t drawn() {
  static std::mt19937 random(13);
  return random();
}

std::string changedAt(std::size_t position, std::string digits = pi()) {
  digits.at(position - 1) = digits[position - 1] == '7' ? 'E' : '7';
  return digits;
}

std::string inLines(const std::string& digits, std::size_t length) {
  std::string text;
  for (std::size_t at = 0; at < digits.size(); at += length) {
    text += fmt::format("{}\r\n", digits.substr(at, length));
  }
  return text;
}

std::string tableOf(const std::string& digits, std::size_t rows, std::size_t step) {
  std::string text = "position,digits\n";
  for (std::size_t at = 0; at < rows * step; at += step) {
    text += fmt::format("{},{}\n", at + 1, digits.substr(at, 16));
  }
  return text;
}

std::string validationFileOf(const std::string& digits) {
  return fmt::format(
      "Benchmark Validation File\nConstant: Pi\nHexadecimal Digits: {0}\n"
      "Last Hexadecimal Digits:\n{1}  :  {0}\n\n"
      "Hex Hash: Floor(|x| * 16^hex) mod (2^61 - 1) = {2}\n",
      digits.size(), digits.substr(digits.size() - 50),
      formats::extendHash(3, digits, kHashModulus));
}

// Gives all its digits in one piece.
class OnePiece final : public formats::DigitStream {
 public:
  std::string_view next(std::uint64_t position) override {
    return std::string_view(pi()).substr(position - 1);
  }
  [[nodiscard]] std::optional<formats::Bookmark> bookmark() const override {
    return formats::Bookmark{};
  }
  [[nodiscard]] bool canGoBack() const override { return true; }
  void goTo(formats::Bookmark /*bookmark*/) override {}
};

TEST_F(Checking, SaysWhatItCovered) {
  EXPECT_THAT(check("3." + pi()), EndsWith("\nall 2,500 digits match\n"));
  EXPECT_EQ(requests_.size(), 1U);
  EXPECT_THAT(checkWith({.from = 1001}, pi().substr(1000)),
              EndsWith("\nall 1,500 digits match, at positions 1001 to 2500\n"));
  EXPECT_THAT(check(validationFileOf(pi())), HasSubstr("\nall 2,500 digits match"));
  EXPECT_EQ(requests_.size(), 1U);
  options_.reading.upTo = 1233;
  EXPECT_THAT(check(changedAt(1234)),
              EndsWith("the first 1,233 match; the others were not checked\n"));
  EXPECT_THAT(checkWith({.count = 64}, changedAt(1234)),
              EndsWith("\nthe last 64 match; the others were not checked\n"));
}

TEST_F(Checking, LocatesOneChangedDigitInEachKindOfFile) {
  std::vector<std::size_t> places = {1001, 1064, 1065, kDigits - 64, kDigits - 63, kDigits};
  for (int i = 0; i < 4; ++i) places.push_back(1001 + drawn() % (kDigits - 1000));
  for (const std::size_t place : places) {
    const std::string digits = changedAt(place);
    expectWrongAt(place, check("3." + digits));
    expectWrongAt(place, check("3.\n" + inLines(digits, 50)));
    expectWrongAt(place, checkWith({.from = 1001}, digits.substr(1000)));
    expectWrongAt(place, checkWith({.from = place - 89}, digits.substr(place - 90, 100)));
  }
  for (const std::size_t early : {std::size_t{20}, 1 + drawn() % 320}) {
    expectWrongAt(early, check("3." + changedAt(early, changedAt(2000))));
    expectWrongAt(early, check(tableOf(changedAt(early), 20, 16)));
  }
}

TEST_F(Checking, LocatesAChangedDigitInAYcdBlock) {
  const std::string block = test::contentsOf("tests/data/pi-1.ycd");
  const formats::Span span = formats::readExpectedDigits("tests/data/pi-1.ycd").sequence->span();
  const std::size_t start = block.find('\0') + 1;
  for (int i = 0; i < 6; ++i) {
    // A word holds 16 digits, the last in its first byte.
    const std::size_t digit = drawn() % span.count();
    std::string changed = block;
    changed.at(start + digit / 16 * 8 + 7 - digit % 16 / 2) ^= digit % 2 == 0 ? '\x10' : '\x01';
    expectWrongAt(span.first + digit, check(changed));
  }
}

TEST_F(Checking, LocatesALostDigitAndDoesNotCallItAWayOfCounting) {
  const std::string text = check("3." + std::string(pi()).erase(1500, 1));
  expectWrongAt(pi().find_first_not_of(pi()[1500], 1500), text);
  EXPECT_THAT(text, Not(HasSubstr("as if")));
  EXPECT_THAT(checkWith({.from = 1000}, pi().substr(1000)), HasSubstr("as if counted from 0"));
}

TEST_F(Checking, FindsADigitOfAValidationFileWrongByItsHash) {
  EXPECT_THAT(check(validationFileOf(changedAt(1 + drawn() % 2000))),
              AllOf(HasSubstr("match: 50 digits"), HasSubstr("DIFFERS: the Hex Hash of 2,500")));
  EXPECT_EQ(status_, Status::kDiffers);
  expectWrongAt(2480, check(validationFileOf(changedAt(2480))));
  options_.common.method = Method::kTerm;
  EXPECT_THAT(check(validationFileOf(pi())), HasSubstr("all 2,500 digits match"));
}

TEST_F(Checking, LeavesALongSearchToTheOptionLocate) {
  secondsOfRun_ = 30;
  EXPECT_THAT(check(changedAt(1234)), EndsWith("would take up to 4 min 00 s: add --locate\n"));
  EXPECT_EQ(status_, Status::kDiffers);
  options_.locate = true;
  expectWrongAt(1234, check(changedAt(1234)));
}

TEST_F(Checking, DoesNotBlameTheFileForAFaultOfItsOwn) {
  spoil_ = [](const Request& request, Result& result) {
    if (request.hash && !request.second) spoilHashes(result);
  };
  for (const std::string& content : {pi(), validationFileOf(pi())}) {
    EXPECT_THAT(check(content), AllOf(HasSubstr("IN DOUBT"), Not(HasSubstr("DIFFERS"))));
    EXPECT_EQ(status_, Status::kInDoubt);
  }
}

TEST_F(Checking, GivesNoVerdictIfTheConfirmationIsStopped) {
  spoil_ = [](const Request& request, Result& result) { result.stopped = request.second; };
  for (const std::string& content : {changedAt(1234), tableOf(changedAt(9), 1, 16)}) {
    EXPECT_EQ(check(content), "");
    EXPECT_EQ(status_, Status::kUnfinished);
  }
}

TEST_F(Checking, CountsEveryDigitWhereTheSizeSuggestsTooMany) {
  options_.common.checkpoint = store_.file("c");
  for (const bool quickLook : {false, true}) {
    formats::ParsedFile parsed{formats::Kind::kDigitFile, "", {}};
    parsed.sequence = std::make_shared<formats::DigitSequence>(
        "file", std::make_unique<OnePiece>(), formats::Span{1, kDigits + 1, false},
        pi().substr(kDigits - kMaxCount), drawPrime());
    parsed.passages = {parsed.sequence->lastDigits(options_.common.count)};
    if (quickLook) options_.reading.count = options_.common.count;
    verdicts_ = {verify::Verdict::unfinished(verify::planChecks("file", parsed, options_, {}))};
    EXPECT_THAT(finish(), HasSubstr(quickLook ? "the last 32 match" : "all 2,500 digits"));
    options_.common.checkpoint.reset();
  }
}

TEST_F(Checking, GivesAdjacentOverlappingAndRepeatedRowsOneRun) {
  for (const std::size_t step : {16U, 5U}) {
    const std::string table = tableOf(pi(), 62, step) + "1,243F6A8885A308D3\n";
    EXPECT_THAT(check(table), EndsWith("63 of 63 match\n"));
    EXPECT_EQ(requests_.size(), 1U);
  }
  EXPECT_THAT(check(tableOf(pi(), 125, 16)), EndsWith("125 of 125 match\n"));
  EXPECT_EQ(requests_.size(), 3U);
}

TEST_F(Checking, KeepsCheckpointsOnlyOfWhatIsSlowToRepeat) {
  options_.common.checkpoint = store_.file("c");
  check(tableOf(changedAt(101), 5, 100) + "1000001,6C65E52CB4593\n");
  EXPECT_EQ(storedFiles(), 0);
  // Two rows are all that it may repeat at each start.
  secondsOfRun_ = 0.4;
  options_.common.checkpointSeconds = 1;
  check(tableOf(pi(), 3, 100));
  EXPECT_FALSE(std::filesystem::exists(store_.file("c.101+16")));
  EXPECT_TRUE(std::filesystem::exists(store_.file("c.201+16")));
}

// As release 0.1.0 left it, which had no hash.
TEST_F(Checking, GoesOnWithACheckpointOfTheLastDigitsAlone) {
  options_.common.checkpoint = store_.file("c");
  Request earlier = requestInSeries({}, kDigits - 49, 50, /*hash=*/false);
  earlier.checkpoint = options_.common.checkpoint;
  run(earlier);
  EXPECT_THAT(check(validationFileOf(pi())), HasSubstr("all 2,500 digits match"));
  EXPECT_EQ(requests_.front().checkpoint, earlier.checkpoint);
}

// `count` digits, with 1 added to the last.
std::string raised(std::size_t count) {
  std::string digits = pi().substr(0, count);
  const std::size_t last = digits.find_last_not_of('F');
  digits[last] = digits[last] == '9' ? 'A' : static_cast<char>(digits[last] + 1);
  return digits.replace(last + 1, count, count - last - 1, '0');
}

TEST_F(Checking, TakesAHexEndAsRoundedOnlyIfItIsRoundedCorrectly) {
  for (const std::size_t count : {20U, 21U, 22U, 23U, 2001U, 2002U, 2003U, 2004U, 2005U, 2006U}) {
    const std::size_t carryEnd = pi().find_last_not_of('F', count - 1) + 1;
    for (const std::uint64_t from : {1U, 11U}) {
      const std::string text = checkWith({.from = from}, raised(count).substr(from - 1));
      if (pi()[count] < '8') {
        expectWrongAt(carryEnd, text);
      } else {
        expectRight(text);
        EXPECT_THAT(text, HasSubstr("correctly rounded"));
      }
      EXPECT_EQ(verdicts_[0].rounded, pi()[count] >= '8');
    }
  }
}

TEST_F(Checking, FollowsTheCarryOfARoundedHexEnd) {
  const std::size_t count = pi().find("FF", 1100) + 1;
  const std::string digits = raised(count);
  ASSERT_TRUE(digits.ends_with('0'));
  expectRight(check(digits));
  EXPECT_EQ(requests_.size(), 1U);
  expectRight(checkWith({.count = 8}, digits));
  expectRight(checkWith({.upTo = count - 1}, digits));
  expectWrongAt(500, check(changedAt(500, digits)));
  // Only a file of digits can be rounded, and only where it ends.
  const std::size_t carryEnd = digits.find_last_not_of('0') + 1;
  expectWrongAt(carryEnd, checkWith({.upTo = count}, digits + pi().substr(count)));
  expectWrongAt(carryEnd, check(fmt::format("position,digits\n{},{}\n", count - 15,
                                            digits.substr(count - 16))));
}

TEST_F(Checking, FindsDamageInTheLastHundredHexDigitsWithNoSearch) {
  const std::string text = check(changedAt(kDigits - 99));
  expectWrongAt(kDigits - 99, text);
  EXPECT_THAT(text, EndsWith("right up to 2,400 of 2,500 digits\n"));
  EXPECT_EQ(requests_.size(), 2U);  // with the confirmation
}

TEST_F(Checking, DrawsAPrimeForEachCheckAndKeepsItInTheCheckpoint) {
  const auto primeOfCheck = [&] {
    const std::string text = check(pi());
    expectRight(text);
    EXPECT_EQ(verdicts_[0].hexHash(), formats::extendHash(3, pi(), kHashModulus));
    EXPECT_THAT(text, HasSubstr(fmt::format("modulo {}\n", verdicts_[0].plan.modulus.value())));
    return verdicts_[0].plan.modulus.value();
  };
  EXPECT_NE(primeOfCheck(), primeOfCheck());
  options_.common.checkpoint = store_.file("c");
  const std::uint64_t prime = primeOfCheck();
  EXPECT_EQ(loadState(store_.file("c")).state.drawnPrime, prime);
  EXPECT_EQ(primeOfCheck(), prime);
}

TEST_F(Checking, FindsItsPrimeInTheCheckpointsOfSeveralFiles) {
  options_.common.checkpoint = store_.file("c");
  options_.common.checkpointSeconds = 0.001;  // so that every run is kept
  const std::vector<std::string> files = {validationFileOf(pi()), pi(), pi()};
  expectRight(checkAll(files));
  const auto prime = verdicts_[1].plan.modulus;
  const auto stored = storedFiles();
  expectRight(checkAll(files));
  EXPECT_EQ(verdicts_[2].plan.modulus, prime);
  EXPECT_EQ(storedFiles(), stored);
}

// As release 0.2.0 left it. Its hash alone would pass this file.
TEST_F(Checking, FinishesAHashWithNoDrawnPrimeAndDoesNotTrustIt) {
  std::string swapped = pi();
  std::swap(swapped[999], swapped[999 + 61]);
  ASSERT_NE(swapped, pi());
  options_.common.checkpoint = store_.file("c");
  Request earlier = requestInSeries({}, kDigits - 63, 64, /*hash=*/true);
  earlier.checkpoint = options_.common.checkpoint;
  earlier.timeLimitSeconds = 0;
  ASSERT_TRUE(run(earlier).stopped);
  expectRight(check(pi()));
  EXPECT_TRUE(loadState(store_.file("c")).state.finished());
  expectWrongAt(1000, check(swapped));
}

TEST_F(Checking, RefusesALimitPastTheEndOfItsDigits) {
  expectRight(checkWith({.upTo = kDigits}, pi()));
  expectRefusal("end at position 2500, before --up-to 2501", checkWith({.upTo = 2501}, pi()));
  EXPECT_TRUE(requests_.empty());
}

TEST_F(Checking, ComparesTheLengthOfHexDigitsWithAValidationFile) {
  const std::string validation = validationFileOf(pi());
  const std::string fewer = pi().substr(0, 2000);
  expectRight(checkAll({validation, pi()}));
  expectRefusal("states 2,500 digits", checkAll({validation, fewer}));
  expectRefusal("states 2,500 digits", checkAll({fewer, validation}));
  expectRefusal("states 2,000 digits", checkAll({validationFileOf(fewer), pi()}));
  expectRight(checkAll({validation, pi(), validationFileOf(fewer), fewer}));
  const std::string sample = test::contentsOf("tests/data/validation-with-hash.txt");
  expectRight(checkAll({sample, test::contentsOf("tests/data/pi-1.ycd")}));
  std::string firstBlock = test::contentsOf("tests/data/pi-1.ycd");
  firstBlock[firstBlock.find('1', firstBlock.find("BlockID"))] = '0';
  EXPECT_THAT(checkAll({sample, firstBlock}), Not(HasSubstr("error")));
  options_.reading.upTo = 2000;
  expectRight(checkAll({sample, fewer}));
}

TEST_F(Checking, ChecksEveryStatedHash) {
  const auto resultOf = [](std::size_t position, std::uint64_t error) {
    return fmt::format(R"({{"schema":1,"position":"{}","up_to":"{}","digits":"{}","hash":"{}"}})",
                       position, position - 1, pi().substr(position - 1, 8),
                       formats::extendHash(3, pi().substr(0, position - 1), kHashModulus) + error) +
           "\n";
  };
  expectRight(check(resultOf(101, 0) + resultOf(2001, 0)));
  EXPECT_THAT(check(resultOf(101, 1) + resultOf(2001, 0)),
              HasSubstr("DIFFERS: the Hex Hash of 100 digits"));
  EXPECT_EQ(status_, Status::kDiffers);
}

TEST_F(Checking, TellsAHashThatIsCutOffFromAFalseOne) {
  std::string validation = validationFileOf(pi());
  validation.pop_back();
  expectRight(check(validation));
  expectRefusal("cut off", check(validation.substr(0, validation.size() - 3)));
  validation.back() = validation.back() == '1' ? '2' : '1';
  EXPECT_THAT(check(validation), HasSubstr("DIFFERS: the Hex Hash"));
}

TEST_F(Checking, RefusesARowThatAnotherReadingExplains) {
  const std::string table = "position,digits\n1,243F6A88\n25,3707344A409\n";
  expectRefusal("leading 0", check(table));
  expectWrongAt(16, check(table + "9,85A308D4\n"));
}

TEST_F(Checking, RaisesNoAlarmWhereTheWholePartReadsAsAPosition) {
  for (const std::string three : {"3,", "3 ", "3\t", "3: ", "3; ", "03 "}) {
    expectRefusal("whole part", check("Pi\n" + three + "243F6A8885A308D3\n"));
  }
  expectRight(check("Pi\n3.243F6A8885A308D3\n"));
  expectRight(check("Pi\n3,3F6A8885A308D313\n"));
  expectWrongAt(18, check("Pi\n3,3F6A8885A308D314\n"));
}

}  // namespace
}  // namespace bbp::app

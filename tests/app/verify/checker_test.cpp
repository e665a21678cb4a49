// The plans and verdicts of `verify`, on a CPU thread whose runs a test can watch and spoil.
#include "app/verify/checker.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "app/verify/report.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/run.h"
#include "bbp/verify/formats/detect.h"
#include "tests/bbp/reference.h"
#include "tests/support/scratch_folder.h"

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

class Checking : public testing::Test {
 protected:
  // Returns what the command would print.
  std::string check(const formats::ParsedFile& parsed) {
    requests_.clear();
    std::string text;
    Checker checker(options_, locate_, [this](const Request& request) { return run(request); },
                    {.verdict = [&](const std::string& lines) { text += lines; },
                     .note = [](const std::string&) {},
                     .reading = [](const ReadProgress&) { return true; }});
    Verification verification(planChecks("file", parsed, options_));
    checker.check(verification);
    status_ = verification.status();
    return text + closingLines(verification);
  }

  std::string check(const std::string& content, const formats::ReadOptions& reading = {}) {
    const test::ScratchFolder folder;
    test::writeFile(folder.file("file"), content);
    return check(formats::readExpectedDigits(folder.file("file"), reading));
  }

  Result run(const Request& request) {
    requests_.push_back(request);
    std::vector<std::unique_ptr<Backend>> backends;
    backends.push_back(makeCpuBackend(1));
    Result result = runLocally(request, std::move(backends));
    result.computeSeconds = secondsOfRun_;
    if (spoil_) spoil_(request, result);
    return result;
  }

  void expectWrongAt(std::size_t position, const std::string& text) const {
    EXPECT_EQ(status_, Status::kDiffers);
    EXPECT_THAT(text, HasSubstr(fmt::format("DIFFERS at position {}:", position)));
    EXPECT_EQ(text.find("DIFFERS at"), text.rfind("DIFFERS at")) << text;
  }

  [[nodiscard]] auto storedFiles() const {
    return std::distance(std::filesystem::directory_iterator(store_.file("")), {});
  }

  PlanOptions options_;
  bool locate_ = false;
  double secondsOfRun_ = 0.01;
  std::function<void(const Request&, Result&)> spoil_;
  std::vector<Request> requests_;
  Status status_{};
  test::ScratchFolder store_;
  std::mt19937 random_{13};
};

TEST_F(Checking, SaysWhatItCovered) {
  EXPECT_THAT(check("3." + pi()), EndsWith("\nall 2,500 digits match\n"));
  EXPECT_EQ(requests_.size(), 1U);
  EXPECT_THAT(check(pi().substr(1000), {.from = 1001}),
              EndsWith("\nall 1,500 digits match, at positions 1001 to 2500\n"));
  EXPECT_THAT(check(validationFileOf(pi())), HasSubstr("\nall 2,500 digits match"));
  EXPECT_EQ(requests_.size(), 1U);
  options_.upTo = 1233;
  EXPECT_THAT(check(changedAt(1234)),
              EndsWith("the first 1,233 match; the others were not checked\n"));
  options_.upTo.reset();
  options_.quickLook = true;
  EXPECT_THAT(check(changedAt(1234), {.count = 64}),
              EndsWith("\nthe last 64 match; the others were not checked\n"));
}

TEST_F(Checking, LocatesOneChangedDigitInEachKindOfFile) {
  std::vector<std::size_t> places = {1001, 1064, 1065, kDigits - 64, kDigits - 63, kDigits};
  for (int i = 0; i < 4; ++i) places.push_back(1001 + random_() % (kDigits - 1000));
  for (const std::size_t place : places) {
    const std::string digits = changedAt(place);
    expectWrongAt(place, check("3." + digits));
    expectWrongAt(place, check("3.\n" + inLines(digits, 50)));
    expectWrongAt(place, check(digits.substr(1000), {.from = 1001}));
    expectWrongAt(place, check(digits.substr(place - 90, 100), {.from = place - 89}));
  }
  for (const std::size_t early : {std::size_t{20}, 1 + random_() % 320}) {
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
    const std::size_t digit = random_() % span.count();
    std::string changed = block;
    changed.at(start + digit / 16 * 8 + 7 - digit % 16 / 2) ^= digit % 2 == 0 ? '\x10' : '\x01';
    expectWrongAt(span.first + digit, check(changed));
  }
}

TEST_F(Checking, LocatesALostDigitAndDoesNotCallItAWayOfCounting) {
  const std::string text = check("3." + std::string(pi()).erase(1500, 1));
  expectWrongAt(pi().find_first_not_of(pi()[1500], 1500), text);
  EXPECT_THAT(text, Not(HasSubstr("as if")));
  EXPECT_THAT(check(pi().substr(1000), {.from = 1000}), HasSubstr("as if counted from 0"));
}

TEST_F(Checking, FindsADigitOfAValidationFileWrongByItsHash) {
  EXPECT_THAT(check(validationFileOf(changedAt(1 + random_() % 2000))),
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
  locate_ = true;
  expectWrongAt(1234, check(changedAt(1234)));
}

TEST_F(Checking, DoesNotBlameTheFileForAFaultOfItsOwn) {
  spoil_ = [](const Request& request, Result& result) {
    if (request.hash && !request.second) result.hash = result.share.hash = 1;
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
    parsed.sequence = std::make_shared<formats::DigitSequence>("file", std::make_unique<OnePiece>(),
                                                               formats::Span{1, kDigits + 1, false},
                                                               pi().substr(kDigits - kMaxCount));
    parsed.passages = {parsed.sequence->lastDigits(options_.common.count)};
    options_.quickLook = quickLook;
    EXPECT_THAT(check(parsed), HasSubstr(quickLook ? "the last 32 match" : "all 2,500 digits"));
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
  Request earlier = requestFor({}, kDigits - 49, 50, /*hash=*/false);
  earlier.checkpoint = options_.common.checkpoint;
  run(earlier);
  EXPECT_THAT(check(validationFileOf(pi())), HasSubstr("all 2,500 digits match"));
  EXPECT_EQ(requests_.front().checkpoint, earlier.checkpoint);
}

}  // namespace
}  // namespace bbp::app

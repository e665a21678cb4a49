#include "bbp/decimal/check.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "bbp/decimal/gpu_power.h"
#include "tests/bbp/decimal/fraction.h"
#include "tests/bbp/devices.h"

namespace bbp::decimal {
namespace {

using test::Fraction;
using test::wholePower;
using Kind = Finding::Kind;

// Right to 5,000 digits, by Machin's formula.
const Fraction& pi() {
  static const Fraction kPi = [] {
    const mpz_class one = wholePower(10, 5020);
    const auto arccot = [&](int x) {
      mpz_class sum = 0;
      mpz_class term = one / x;
      for (int k = 1; term != 0; k += 2, term /= -x * x) sum += term / k;
      return sum;
    };
    return Fraction{16 * arccot(5) - 4 * arccot(239), one};
  }();
  return kPi;
}

Digits digitsOf(const std::string& text) {
  Digits digits;
  digits.append(text);
  return digits;
}

std::string plus(const std::string& digits, const mpz_class& units) {
  return mpz_class(mpz_class("1" + digits) + units).get_str().substr(1);
}

struct Outcome {
  Finding finding;
  std::vector<Query> queries;
};

Outcome outcomeOf(const Fraction& number, const std::string& text, End end = End::kOfFile) {
  Outcome outcome;
  decimal::Setup setup = number.setup();
  setup.pi = [&, answer = setup.pi](const Query& query) {
    outcome.queries.push_back(query);
    return answer(query);
  };
  const Digits digits = digitsOf(text);
  Check check(digits, setup);
  outcome.finding = check.locate(check.check(text.size(), end));
  return outcome;
}

// Compares the finding with what the digits themselves say.
Outcome expectTruth(const Fraction& number, const std::string& text, End end = End::kOfFile) {
  SCOPED_TRACE(std::to_string(text.size()) + " digits");
  const std::string longer = number.digits(text.size() + 1);
  const std::string right = longer.substr(0, text.size());
  const auto same = static_cast<u64>(std::ranges::mismatch(text, right).in1 - text.begin());
  const bool rounded = end == End::kOfFile && longer.back() >= '5' && text == plus(right, 1);
  Outcome outcome = outcomeOf(number, text, end);
  const Finding& finding = outcome.finding;
  EXPECT_EQ(finding.kind, text == right ? Kind::kRight : (rounded ? Kind::kRounded : Kind::kWrong));
  EXPECT_EQ(finding.rightUpTo, same);
  EXPECT_EQ(finding.firstWrong.has_value(), finding.kind == Kind::kWrong);
  EXPECT_EQ(outcome.queries.front(), queryFor(text.size()));
  if (const auto& wrong = finding.firstWrong) {
    EXPECT_EQ(wrong->position, same + 1);
    EXPECT_EQ(wrong->from, same + 1 - std::min<u64>(same, 10));
    const u64 shown = same + 12 - wrong->from;
    EXPECT_EQ(wrong->claimed, text.substr(wrong->from - 1, shown));
    EXPECT_EQ(wrong->right, right.substr(wrong->from - 1, shown));
    EXPECT_EQ(finding.evidence, outcome.queries.back());
  }
  return outcome;
}

auto throwsFault() {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("computes wrongly"));
}

TEST(DecimalCheck, TellsCutRoundedAndOffByOneAtEveryShortLength) {
  ASSERT_EQ(pi().digits(767).substr(755), "721134999999");
  for (u64 count = 1; count <= 770; count = count == 135 ? 758 : count + 1) {
    for (const int units : {-1, 0, 1, 2}) {
      for (const End end : {End::kOfFile, End::kCut}) {
        EXPECT_EQ(expectTruth(pi(), plus(pi().digits(count), units), end).queries.size(), 1);
      }
    }
  }
}

TEST(DecimalCheck, LocatesDamageInTheLastHundredDigitsWithOneRun) {
  for (u64 left = 1; left <= 100; ++left) {
    for (const char filler : {'0', '9'}) {
      const std::string text = pi().digits(2000 - left) + std::string(left, filler);
      EXPECT_EQ(expectTruth(pi(), text).queries.size(), 1);
    }
  }
}

TEST(DecimalCheck, FindsAnEarlierWrongDigitWithinItsEstimate) {
  const unsigned most =
      1 + costOfLocating({Kind::kWrong, 0, 3900, std::nullopt, {}}, Resources{}).runs;
  for (const u64 position : {1U, 2U, 15U, 16U, 762U, 999U, 1000U, 1001U, 2450U, 3880U, 3900U}) {
    std::string text = pi().digits(4000);
    text[position - 1] ^= 1;
    EXPECT_LE(expectTruth(pi(), text).queries.size(), most);
    expectTruth(pi(), pi().digits(4000).erase(position - 1, 1));
  }
}

TEST(DecimalCheck, FindsOneWrongBitOfABinaryComputation) {
  for (const u64 bit : {5U, 61U, 3000U, 9000U}) {
    const Fraction wrong{pi().numerator + pi().denominator / wholePower(2, bit), pi().denominator};
    EXPECT_EQ(expectTruth(pi(), wrong.digits(4500)).finding.kind, Kind::kWrong);
  }
}

TEST(DecimalCheck, WidensItsWindowAtALongRunOfOneDigit) {
  const std::string start = pi().digits(1500);
  for (const std::string& run : {std::string(300, '9'), std::string(300, '0'),
                                 "4" + std::string(300, '9'), "5" + std::string(300, '0')}) {
    const Fraction number = Fraction::repeating(start + run + start);
    EXPECT_GT(expectTruth(number, plus(start, 1)).queries.size(), 1);
    for (const u64 count : {1499U, 1500U, 1501U, 1650U, 1800U, 1801U, 1950U, 3000U}) {
      for (const int units : {-1, 0, 1}) expectTruth(number, plus(number.digits(count), units));
    }
    // A small error whose carry or borrow runs far, and a probe that ends inside the run.
    for (const int sign : {-1, 1}) {
      expectTruth(number, plus(number.digits(3100), sign * wholePower(10, 1310)));
    }
  }
}

TEST(DecimalCheck, RefusesToGuessWhereNoWindowDecides) {
  const Fraction number = Fraction::repeating("14" + std::string(2000, '0') + "1");
  EXPECT_THAT([&] { outcomeOf(number, "14"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("open")));
}

TEST(DecimalCheck, IgnoresTheDigitsAfterItsCount) {
  for (u64 count = 990; count <= 1006; ++count) {
    const Digits digits = digitsOf(pi().digits(count) + std::string(500, '7'));
    const u64 smallPrime = (u64{1} << 61) - 1;
    EXPECT_EQ(Check(digits, pi().setup({}, smallPrime)).check(count, End::kCut).kind, Kind::kRight);
  }
}

TEST(DecimalCheck, AStoppedSearchKeepsItsBounds) {
  std::string text = pi().digits(4000);
  text[2999] ^= 1;
  const Digits digits = digitsOf(text);
  decimal::Setup setup = pi().setup();
  int runs = 0;
  setup.pi = [&, answer = setup.pi](const Query& query) {
    return ++runs > 4 ? std::nullopt : answer(query);
  };
  Check check(digits, setup);
  const Finding finding = check.locate(check.check(4000, End::kOfFile));
  EXPECT_EQ(finding.kind, Kind::kWrong);
  EXPECT_FALSE(finding.firstWrong);
  EXPECT_EQ(finding.rightUpTo, 2450);
  EXPECT_EQ(finding.wrongBy, 3175);
  EXPECT_EQ(check.check(4000, End::kOfFile).kind, Kind::kStopped);
}

TEST(DecimalCheck, ReportsProgressOnTheCallersThreadAndStops) {
  const Digits digits = test::repeatedDigits(100'000);
  std::stop_source source;
  decimal::Setup setup = Fraction::repeating(test::longPeriod()).setup();
  setup.stop = source.get_token();
  setup.progress = [&, caller = std::this_thread::get_id()](u64 count, double) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(count, digits.size());
    source.request_stop();
  };
  EXPECT_EQ(Check(digits, setup).check(digits.size(), End::kOfFile).kind, Kind::kStopped);
}

TEST(DecimalCheck, OneWrongRunGivesNoWrongPosition) {
  const Digits digits = digitsOf(pi().digits(4000));
  decimal::Setup setup = pi().setup();
  setup.pi = [&](const Query& query) {
    Answer answer = pi().answer(query, test::kDrawnPrime);
    if (query == queryFor(4000)) answer.hash ^= 1024;
    return std::optional(answer);
  };
  Check check(digits, setup);
  EXPECT_THAT([&] { check.locate(check.check(4000, End::kOfFile)); }, throwsFault());
}

TEST(DecimalCheck, ABitThatChangesInMemoryIsNoFalseAlarm) {
  const Digits digits = digitsOf(pi().digits(4000));
  const_cast<u64&>(digits.limbs()[100]) ^= 4;
  EXPECT_THAT([&] { Check(digits, pi().setup()).check(4000, End::kOfFile); }, throwsFault());
}

// Long enough for several tasks of dot products.
TEST(DecimalCheck, ChecksMillionsOfDigitsOnSeveralThreads) {
  const u64 count = 4'100'000;
  const Digits digits = test::repeatedDigits(count, count - 40);
  Check check(digits, Fraction::repeating(test::longPeriod()).setup({3, std::nullopt}));
  const Finding finding = check.check(count, End::kOfFile);
  ASSERT_TRUE(finding.firstWrong);
  EXPECT_EQ(finding.firstWrong->position, count - 40);
}

TEST(DecimalCheck, SaysThatTheCpuStandsInForTheGpu) {
  constexpr int kAbsentGpu = 9'999;
  const Digits digits = test::repeatedDigits(kLeastDigitsForGpu);
  decimal::Setup setup = Fraction::repeating(test::longPeriod()).setup({1, kAbsentGpu});
  std::stop_source stop;
  std::vector<std::string> notes;
  setup.stop = stop.get_token();
  setup.note = [&](const std::string& text) {
    notes.push_back(text);
    stop.request_stop();
  };
  Check(digits, setup).check(digits.size(), End::kOfFile);
  EXPECT_THAT(notes, testing::ElementsAre(testing::ContainsRegex("cuFFT.*on the CPU")));
}

TEST(DecimalCheck, FindsAWrongDigitOnTheGpu) {
  BBP_SKIP_WITHOUT_GPU();
  const Digits digits = test::repeatedDigits(30'000'000, 21'234'567);
  Check check(digits, Fraction::repeating(test::longPeriod()).setup({4, 0}));
  EXPECT_EQ(check.check(21'234'566, End::kCut).kind, Kind::kRight);
  const Finding finding = check.locate(check.check(digits.size(), End::kOfFile));
  ASSERT_TRUE(finding.firstWrong);
  EXPECT_EQ(finding.firstWrong->position, 21'234'567);
}

}  // namespace
}  // namespace bbp::decimal

#include "app/cli/values.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <initializer_list>
#include <random>
#include <string>

#include "app/cli/arguments.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void expectValue(std::uint64_t value, std::initializer_list<std::string> spellings) {
  for (const std::string& text : spellings) EXPECT_EQ(parseNumber(text), value) << text;
}

std::string refusal(std::string_view text, Bounds bounds = {}) {
  try {
    return fmt::format("accepted as {}", parseNumber(text, bounds));
  } catch (const UsageError& error) {
    return error.what();
  }
}

void expectNumberRefused(const std::string& cause, std::initializer_list<std::string> spellings) {
  for (const std::string& text : spellings) {
    EXPECT_THAT(refusal(text), AllOf(HasSubstr("'" + text + "'"), HasSubstr(cause))) << text;
  }
}

std::string grouped(std::uint64_t value, char separator) {
  std::string text = std::to_string(value);
  for (std::size_t i = text.size(); i > 3; i -= 3) text.insert(i - 3, 1, separator);
  return text;
}

TEST(Number, ReadsExponentsAndPowers) {
  expectValue(10'000'000'000, {"1e10", "1E+10", "10^10", "0.1e11", ".1e11", "100000000000e-1"});
  expectValue(250'000'000'000'000'000, {"2.5e17", "2.500e17"});
  expectValue(1ULL << 40, {"2^40", "4 ^ 20"});
  expectValue(2'500'000, {"2.5*10^6", "25 * 10^5", "2.5\u00D710^6", "2.5 x 10^6", "2.5\u00B710^6"});
  expectValue(10, {"010", "+10", " 10 ", "10.0"});
}

TEST(Number, ReadsGroupsAndSuffixes) {
  expectValue(10'000'000, {"10_000_000", "10,000,000", "10.000.000", "10'000'000", "10 000 000",
                           "10M", "10m", "10_000k", "10000K", "0.01G"});
  expectValue(10'000'000, {"10\u00A0000\u00A0000", "10\u202F000\u2009000", "10\u2019000\u2019000"});
  expectValue(1000, {"1,000", "1k"});
  expectValue(2'500'000'000, {"2.5G", "2.5g", "2.5B", "2.5b"});
  expectValue(1'000'000'000'000, {"1T", "1t"});
}

TEST(Number, ReadsSums) {
  expectValue(1'000'000'000'001, {"1e12+1", "1e+12+1", "1T + 1", "1e12-3+4"});
  expectValue(999'999'999'997, {"1e12-3"});
  expectValue(200'001'000'000'000'000, {"2e17+1e12"});
}

TEST(Number, IsExactWhereADoubleIsNot) {
  expectValue(999'999'999'999'999'999, {"1e18-1", "9.99999999999999999e17"});
  expectValue(9'007'199'254'740'993, {"2^53+1", "9007199254740993"});
  expectValue(~0ULL, {"2^64-1", "18446744073709551615"});
}

TEST(Number, ReadsRandomValuesInEverySpelling) {
  std::mt19937_64 random(314159);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t value = (random() >> (trial % 44)) | 1U << 20;
    const std::string digits = std::to_string(value);
    const std::uint64_t part = random() % value;
    expectValue(value, {digits, grouped(value, "_,.' "[trial % 5]),
                        fmt::format("{}.{}e{}", digits[0], digits.substr(1), digits.size() - 1),
                        fmt::format("{}+{}", part, value - part)});
  }
}

TEST(Number, RefusesFractions) {
  expectNumberRefused("not a whole number",
                      {"1.5", "0.001", "1e-1", "1.2345k", "2^-1", "1e12+0.5",
                       "1.0000000000000000001e18", "1e-99999999999999999999"});
}

TEST(Number, RefusesWhatCouldBeReadTwoWays) {
  expectNumberRefused("ambiguous", {"1.000", "123.456", "1,5e3", "1,5", "1,500k", "1,500e3"});
}

TEST(Number, RefusesIrregularGroups) {
  expectNumberRefused("badly grouped", {"10_00", "1,00,000", "1_000,000", "1__000", "_100", "100_",
                                        "1000 000", "1.2.3", "0_100"});
}

TEST(Number, RefusesOtherText) {
  expectNumberRefused("not a number",
                      {"", " ", "abc", "0x10", "1e", "e5", "1e5k", "1e1.5", "1kk", "1+", "1++1",
                       "-", "2^", "^2", "2^3^4", "1.", ".", "inf", "1e10x"});
}

TEST(Number, RefusesWhatWouldOverflow) {
  expectNumberRefused(
      "out of range: it must be from 0 to 2^64-1",
      {"2^64", "18446744073709551616", "2^64+1", "2^128+1", "-1", "1-2", "1e4294967297",
       "1e99999999999999999999999999999999999999999", "9^99999999999", "1e40-1e41+5"});
}

TEST(Number, AllowsBothEndsOfItsBounds) {
  const Bounds bounds{1, 1'000'000'000'000'000'000};
  EXPECT_EQ(parseNumber("1", bounds), bounds.least);
  EXPECT_EQ(parseNumber("1e18", bounds), bounds.most);
  EXPECT_EQ(refusal("0", bounds), "'0' is out of range: it must be from 1 to 1e18");
  EXPECT_EQ(refusal("1e18+1", bounds), "'1e18+1' is out of range: it must be from 1 to 1e18");
}

TEST(Number, KeepsItsMessageToOneShortLine) {
  EXPECT_THAT(refusal(std::string(1'000'000, '1')),
              AllOf(HasSubstr("too long"), testing::SizeIs(testing::Lt(200))));
  EXPECT_THAT(refusal("1\n2"), HasSubstr("'1?2'"));
}

}  // namespace
}  // namespace bbp::app

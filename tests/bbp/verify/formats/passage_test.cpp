// The one rule for files of digits: layouts, the text around them, and damage.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <stop_token>
#include <string>
#include <vector>

#include "tests/bbp/verify/formats/reading.h"

namespace bbp::formats {
namespace {

const std::string kFifty = "14159265358979323846264338327950288419716939937510";
const std::string kHexFifty = "243F6A8885A308D313198A2E03707344A4093822299F31D008";

template <class Item>
Item anyOf(const std::vector<Item>& items, std::mt19937& random) {
  return items[random() % items.size()];
}

// A file, as some program might write it.
struct Written {
  std::string digits;
  std::string above;  // up to the first digit
  std::string body;
  std::string below;

  [[nodiscard]] std::string text() const { return above + body + below; }
};

Written randomFile(std::size_t count, std::mt19937& random) {
  const auto pick = [&](const std::vector<std::string>& texts) { return anyOf(texts, random); };
  Written file;
  file.digits = random() % 2 == 0 ? randomDigits(count, random) : randomDecimals(count, random);
  const std::string lineEnd = pick({"\n", "\r\n", "\n\n", " \n"});
  file.above = pick({"", "", "Run 2 of 2024-03-14, 8 threads\n\n", "# Pi is 3.14159\n```\n"}) +
               pick({"3.", "3.", "3,", "Pi = 3.", "3." + lineEnd});
  file.below = pick({"", "\n", "\nTook 0.031245946884155273 s\n", "\n```\n",
                     "\n\nreal\t0m0.003s\nuser\t0m0.001s\n", "\n=====\n2024-03-14 15:09:26\n"});
  const auto group = anyOf<std::size_t>({5, 8, 10, 64}, random);
  const std::size_t width = group * anyOf<std::size_t>({4, 5, 10, 20}, random);
  const std::string gap = pick({"", " ", " ", "\u00A0"});
  const std::string before = pick({"", "", "", "  ", "{}: ", "[{}] ", "{:>8}  ", "> "});
  const std::string after =
      before.size() > 2 ? "" : pick({"", "", "\\", "  : {}", "\t:{}", " ({} digits)", "   {}"});
  for (std::size_t at = 0; at < count; at += width) {
    const std::size_t end = std::min(count, at + width);
    if (at > 0) file.body += lineEnd + fmt::format(fmt::runtime(before), at + 1);
    for (std::size_t i = at; i < end; i += group) {
      file.body += (i > at ? gap : "") + file.digits.substr(i, group);
    }
    file.body += fmt::format(fmt::runtime(after), end);
  }
  return file;
}

TEST(Passage, IsFoundInAnyLayout) {
  std::mt19937 random(20);
  for (int trial = 0; trial < 200; ++trial) {
    const Written file = randomFile(5200 + random() % (trial % 8 == 0 ? 200'000 : 3000), random);
    SCOPED_TRACE(file.text().substr(0, 400) + "\n...\n" +
                 file.text().substr(file.text().size() - 200));
    ParsedFile parsed;
    ASSERT_NO_THROW(parsed = parsedOf(file.text()));
    ASSERT_TRUE(digitsOf(parsed) == file.digits) << parsed.description;
    EXPECT_EQ(parsed.warnings, std::vector<std::string>{});
    if (parsed.sequence && trial % 8 == 0) expectSequence(*parsed.sequence, 1, file.digits, random);
  }
}

TEST(Passage, TakesNoGroupForALabel) {
  const std::string digits = kHexFifty + "2EFA98EC4E6C89452821E638D01377BE5466CF34E90C6CC0AC";
  for (const std::size_t group : {1U, 2U, 3U}) {
    for (std::size_t width = 8 * group; width < 60; width += group) {
      std::string text = "3.";
      for (std::size_t i = 0; i < 83; ++i) {
        if (i > 0 && i % group == 0) text += i % width == 0 ? '\n' : ' ';
        text += digits[i];
      }
      EXPECT_EQ(digitsOf(parsedOf(text)), digits.substr(0, 83)) << text;
    }
  }
}

TEST(Passage, IsNeverCutShortByDamage) {
  std::mt19937 random(21);
  for (int trial = 0; trial < 600; ++trial) {
    Written file = randomFile(5200 + random() % (trial % 50 == 0 ? 200'000 : 300), random);
    std::string garbage;
    while (garbage.size() < 20) garbage += static_cast<char>(random());
    const auto damage = anyOf<std::string>(
        {std::string(1, anyOf<char>({'x', 'O', '.', ':', '"', '#', '(', '-', 'p', '\xFF'}, random)),
         garbage, std::string(1 + random() % 5000, '\0'), "\nstep 7 of 9 done\n",
         "Warning: low memory\n", "\n\n-----\n\n"},
        random);
    // Most often near either end, where it is hardest to see.
    const std::size_t size = file.body.size();
    const auto at = anyOf<std::size_t>(
        {random() % size, size - 1 - random() % 70, size - 1 - random() % 15, random() % 30},
        random);
    file.body.insert(at, damage);
    SCOPED_TRACE(file.text().substr(0, 200) + "\n...\n" +
                 file.body.substr(at - std::min<std::size_t>(at, 99), 200));
    ParsedFile parsed;
    try {
      parsed = parsedOf(file.text());
    } catch (const std::runtime_error&) {
      continue;
    }
    const std::string digits = digitsOf(parsed);
    EXPECT_TRUE(digits == file.digits || !file.digits.starts_with(digits)) << parsed.description;
  }
}

TEST(Passage, MayBeWrittenInManyWays) {
  const std::string rest = kFifty.substr(10);
  for (const std::string& text : std::vector<std::string>{
           "3" + kFifty,
           kFifty,
           "." + kFifty,
           "03" + kFifty,
           "0.3" + kFifty + "e1",
           "pi(0,3)=\n0.3" + kFifty + "E+01\n",
           "3." + kFifty + "\ne0\n",
           "3." + kFifty + "D+00",
           "(%o1) 3." + kFifty + "b0",
           "3." + kFifty + "...",
           "\u03C0 \u2248 3." + kFifty + "\u2026",
           "<pre>3." + kFifty + "</pre>",
           "#define PI 3." + kFifty + "L\n",
           "3." + kFifty + " (50 digits)",
           R"({"short": "3.14", "pi": "3.)" + kFifty + R"(", "places": 50})",
           "{\n \"pi\": \"3." + kFifty + "\",\n \"runs\": [\n  1\n ]\n}",
           "{\n\"pi\": 3." + kFifty + ",\n\"n\": 7\n}",
           "Constant: Pi\nDecimal Digits: 50\n3." + kFifty,
           "3." + kFifty.substr(0, 20) + '\n' + kFifty.substr(20, 20) + "  40\n" +
               kFifty.substr(40),
           "3." + kFifty.substr(0, 40) + "\n40\n" + kFifty.substr(40),
           R"({"pi": "3.1415926535\n)" + rest + "\"}",
           "3.1415926535<br>" + rest,
           "3.14159,26535,89793,23846,26433,83279,50288,41971,69399,37510",
           "3.\n 1: 1415926535\n11: 8979323846\n21: " + kFifty.substr(20),
           "3.\n1  1415926535 8979323846\n21  2643383279 5028841971\n41  6939937510",
           "Line 1: 1415926535\nLine 2: 8979323846\nLine 3: " + kFifty.substr(20),
           ("3141592653\t:10\n5897932384\t:20\n6264338327\t:30\n9502884197\t:40\n"
            "1693993751\t:50\n0\t:51\n"),
           "3.1415926535\nDigits 11-50\n" + rest,
           "3." + kFifty + "\n50 digits in 3 ms\n"}) {
    SCOPED_TRACE(text);
    ParsedFile parsed;
    EXPECT_NO_THROW(parsed = parsedOf(text));
    EXPECT_EQ(digitsOf(parsed), kFifty);
    EXPECT_EQ(parsed.warnings, std::vector<std::string>{});
  }
  EXPECT_EQ(digitsOf(parsedOf("3.141 592 653 589 793 238 462 643 383 27")), kFifty.substr(0, 29));
  EXPECT_EQ(digitsOf(parsedOf("[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]")), "1415926535");
  EXPECT_EQ(digitsOf(parsedOf("1 3\n2 1\n3 4\n4 1\n5 5\n")), "1415");
  EXPECT_EQ(digitsOf(parsedOf("0x3." + kHexFifty + "p+0\n")), kHexFifty);
  EXPECT_EQ(digitsOf(parsedOf("3243F6A888 : 10\n5A308D3131 : 20\n")), kHexFifty.substr(0, 19));
}

TEST(Passage, NamesItsLines) {
  EXPECT_EQ(parsedOf("\n3.14159\n26535\n\n").lines, "");
  EXPECT_EQ(parsedOf("Pi\r\n\r\n3.\r\n14159\r\n26535\r\n\r\nDone\r\n").lines, "lines 3 to 5");
  EXPECT_EQ(parsedOf("Pi in hex\n3.243F6A88").lines, "line 2");
  std::string text = "3." + kFifty;
  for (int line = 2; line <= 5000; ++line) text += '\n' + kFifty;
  EXPECT_EQ(parsedOf(text + "\n\nDone").lines, "lines 1 to 5000");
}

TEST(Passage, NamesTheDigitsThatItLeavesOut) {
  const std::string pi = "3." + kFifty + kFifty + '\n';
  expectWarning(parsedOf("M_PI is 3.141592653589793116\n" + pi), "line 1: 'M_PI");
  expectWarning(parsedOf(pi + "SHA-1: " + kHexFifty.substr(10)), "line 2: 'SHA-1");
  expectWarning(parsedOf(pi + "100\n"), "line 2: '100' comes after");
  expectWarning(parsedOf("3." + kFifty + " : 50\n" + kFifty + " : 150\n"),
                "line 2: ': 150' is not");
  expectRefusals({{pi + "And then\n" + kFifty, "line 3 has more digits"},
                  {pi + "In hex: 3." + kHexFifty + kHexFifty + kHexFifty, "line 1"},
                  {pi + "12\n", "'12' may be a number"},
                  {pi + std::string(100, '\0'), "byte 0x00, after digit 100"},
                  {"3." + kFifty + "e7", "'e', after digit 50, is not a decimal digit"}});
}

TEST(Passage, DoesNotSkipWrongDigitsAtTheStart) {
  const std::string wrong = "5241442974328338599664856366355221867119";
  EXPECT_EQ(digitsOf(parsedOf("3." + wrong + '\n' + kFifty)), wrong + kFifty);
  EXPECT_EQ(digitsOf(parsedOf("3.\n3" + kFifty)), '3' + kFifty);
  EXPECT_EQ(digitsOf(parsedOf("3." + kFifty.substr(1))), kFifty.substr(1));
  for (const std::string& start :
       std::vector<std::string>{"4.", "4.\n", "4. ", "13.", "-3.", "0.", "4", "4\n", "2.3", "0.03",
                                "x = 4.\n", wrong + wrong + "\n3."}) {
    EXPECT_THROW(parsedOf(start + kFifty), std::runtime_error) << start;
  }
  EXPECT_THROW(parsedOf("3." + wrong + wrong + "\nIt should be 3." + kFifty), std::runtime_error);
}

TEST(Passage, KeepsItsBaseAndStartWithADigitLostOrInserted) {
  for (const std::string& pi : {kFifty, kHexFifty}) {
    for (std::size_t at = 1; at < 10; ++at) {
      for (const std::string& digits :
           {std::string(pi).erase(at, 1), std::string(pi).insert(at, 1, '7')}) {
        for (const std::string& text : {'3' + digits, "3." + digits + "\\\n"}) {
          const ParsedFile parsed = parsedOf(text);
          EXPECT_EQ(digitsOf(parsed), digits) << text;
          EXPECT_EQ(parsed.decimal != nullptr, pi == kFifty) << text;
        }
      }
    }
  }
  EXPECT_TRUE(parsedOf("3.000\\\n" + kFifty).decimal);
}

TEST(Passage, OfOneDigitAnItemIsNotEndedByAStrayItem) {
  for (const std::string& pi : {kFifty, kHexFifty}) {
    const auto listWith = [&](std::string_view stray, std::size_t at) {
      return fmt::format("[3, {}, {}, {}]", fmt::join(pi.substr(0, at), ", "), stray,
                         fmt::join(pi.substr(at), ", "));
    };
    expectRefusals({{listWith("l", 20), "after digit 20"},
                    {listWith("x", 48), "after digit 48"},
                    {listWith("null", 20), "after digit 20"}});
  }
}

TEST(Passage, MayBeATableOfOneDigitARow) {
  EXPECT_EQ(digitsOf(parsedOf("position,digit\r\n1,1\r\n2,4\r\n3,1\r\n4,5\r\n5,9\r\n")), "14159");
  EXPECT_EQ(digitsOf(parsedOf("0;3\n1;1\n2;4\n3;1\n4;5\n")), "1415");
  EXPECT_EQ(parsedOf("position,hex digits\n7,1\n8,4\n9,1\n10,5\n11,9\n").kind, Kind::kTable);
  expectRefusals({{"1,1\n2,4\n3,1\n4,5\n5,9\n7,6\n", "index 7 does not follow 5"}});
}

TEST(Passage, OfNumberedLinesIsRefusedIfOneIsDamaged) {
  expectRefusals(
      {{fmt::format("3.\n{0} : 50\n,{1} : 100\n{0} : 150\n", kHexFifty, kHexFifty.substr(1)),
        "line 3"}});
}

TEST(Passage, LeavesTablesAndResultsToTheirReaders) {
  EXPECT_EQ(parsedOf("Digits of 3.14159\nposition,digits\n9,85A308D3\n").kind, Kind::kTable);
  EXPECT_EQ(parsedOf("5," + kHexFifty + '\n').passages.at(0).position, 5U);
  EXPECT_EQ(parsedOf(R"({"position":5,"digits":")" + kHexFifty + "\"}").kind, Kind::kResult);
  expectRefusals({{"Digits of 3.14159\nposition,digits\n9,85A3O8D3\n", "85A3O8D3"}});
}

TEST(OtherDigits, AreRefusedByName) {
  expectRefusals({{kFifty.substr(5), "only with all those before them"},
                  {"11.\n00100100 00111111 01101010 10001000\n", "binary"},
                  {"   110010010000111111011010\n   1010001000100001011010001\n", "binary"},
                  {"pi = 11.001001000011111101101010", "binary"},
                  {"0x1.921fb54442d18p+1", "hex float"},
                  {"\3\1\4\1\5\11\2", "in each byte"}});
  for (const std::string& text : {"3." + kFifty, kFifty, kFifty.substr(5)}) {
    try {
      ADD_FAILURE() << parsedOf(text, {.from = 6}).description;
    } catch (const std::runtime_error& error) {
      expectMention(error.what(), "only with all those before them");
    }
  }
}

TEST(DecimalFile, IsReadUpToWhereTheUserSays) {
  const ParsedFile cut = parsedOf("3." + kFifty, {.upTo = 49});
  EXPECT_EQ(digitsOf(cut), kFifty.substr(0, 49));
  EXPECT_TRUE(cut.goesOn);
  EXPECT_FALSE(parsedOf("3." + kFifty + '\n', {.upTo = 50}).goesOn);
}

TEST(DecimalFile, AsksForRoomBeforeItIsReadAndCanBeStopped) {
  std::string text = "3.";
  for (int line = 0; line < 20'000; ++line) text += kFifty + "\r\n";
  std::vector<std::uint64_t> asked;
  std::stop_source stop;
  ReadOptions options{.control = {{}, [&](std::uint64_t) { EXPECT_FALSE(asked.empty()); }},
                      .requireRoom = [&](std::uint64_t count) { asked.push_back(count); }};
  parsedOf(text, options);
  EXPECT_NEAR(static_cast<double>(asked.front()), 1e6, 1e3);
  EXPECT_EQ(asked.back(), 1'000'000U);
  options.control = {stop.get_token(), [&](std::uint64_t) { stop.request_stop(); }};
  EXPECT_THROW(parsedOf(text, options), std::runtime_error);
}

}  // namespace
}  // namespace bbp::formats

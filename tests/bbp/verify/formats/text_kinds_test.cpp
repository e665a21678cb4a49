#include "bbp/verify/formats/other_reading.h"
#include "tests/bbp/verify/formats/reading.h"

namespace bbp::formats {
namespace {

const std::string kDecimalLine = "1415926535 8979323846 2643383279 5028841971 6939937510  :  50\n";
const std::string kHexLine = "243f6a8885 a308d31319 8a2e037073 44a4093822 299f31d008  :  50\n";
const std::string kLaterLine = "2efa98ec4e 6c89452821 e638d01377 be5466cf34 e90c6cc0ac  :  100\n";
const std::string kFirstDigits = "243F6A8885A308D313198A2E03707344A4093822299F31D008";
const ExpectedDigits kSample{8251, "FB8A8C01C36AE4D6EBE1F990D4F869A65CDEA03F09252DC208E69FB", ""};

std::string sample() { return test::contentsOf("tests/data/validation.txt"); }

std::string sampleWith(const std::string& old, const std::string& instead) {
  std::string content = sample();
  return content.replace(content.find(old), old.size(), instead);
}

void expectDigits(const ExpectedDigits& expected, std::initializer_list<std::string> contents) {
  for (const std::string& content : contents) {
    SCOPED_TRACE(content);
    EXPECT_NO_THROW({
      const ParsedFile parsed = parsedOf(content);
      EXPECT_EQ(parsed.passages, Passages{expected});
      EXPECT_EQ(parsed.warnings, std::vector<std::string>{});
    });
  }
}

TEST(ValidationFile, GivesItsLastHexDigits) {
  EXPECT_EQ(parsedOf(sample()).kind, Kind::kValidationFile);
  expectDigits(kSample, {sample(), sampleWith("  Pi", "  Custom - Pi"),
                         sampleWith("8,300", "8 300"), sampleWith("8,300", "8\u00A0300")});
  EXPECT_EQ(parsedOf(sample(), {.count = 4}).passages, (Passages{{8251, "FB8A", ""}}));
  expectWarning(parsedOf(sampleWith("8,300", "8,301")), "end at position 8306");
}

const std::string kHexHash = "Hex Hash: Floor(|x| * 16^hex) mod (2^61 - 1) = 12345";
const std::string kDecHash = "Dec Hash: Floor(|x| * 10^dec) mod (2^61 - 1) = 678";

using Hashes = std::vector<StatedHash>;

TEST(ValidationFile, GivesEveryHexHash) {
  for (const std::string mark : {"", "> ", "# "}) {
    EXPECT_EQ(parsedOf(sample() + mark + kHexHash + "\r\n").hashes,
              (Hashes{{8305, 12345, "line 25"}}));
  }
  EXPECT_EQ(parsedOf(sample() + kHexHash).hashes, (Hashes{{8305, 12345, "line 25", true}}));
  EXPECT_EQ(parsedOf(sample() + kHexHash + "67890123456789").hashes,
            (Hashes{{8305, 1234567890123456789, "line 25"}}));
  EXPECT_EQ(
      parsedOf(sample() + kHexHash + "\nHexadecimal Digits: 50\n" + kHexLine + kHexHash + "6\n")
          .hashes,
      (Hashes{{8305, 12345, "line 25"}, {50, 123456, "line 28"}}));
  EXPECT_EQ(parsedOf(sample() + "Hex Hash: Disabled\nthe hex hash is in mail 2\n").hashes,
            Hashes{});
}

TEST(StatedHashes, AreRefusedIfTheyCannotBeChecked) {
  expectRefusals(
      {{sample() + "Hex Hash: 12345\n", "line 25: the Hex Hash cannot be checked"},
       {sample() + "Hex Hash: Floor(|x| * 16^hex) mod (2^31 - 1) = 5\n", "2^61 - 1"},
       {sample() + "Hex Hash: Floor(|x| * 16^hex) mod (2^61 - 1) =\n12345\n", "no value"},
       {sample() + "Hex Hash:", "no value"},
       {kHexLine + kHexHash, "without its length"},
       {"3." + kFirstDigits + kFirstDigits + '\n' + kHexHash,
        "line 2: this hash cannot be checked"},
       {kDecHash + "\n3.14159265358979323846\n", "hash"},
       {sample() + kHexHash + '\n' + kHexLine + kHexHash, "without its length"},
       {kHexHash + "\n1,243F\n", "line 1: a hash is checked only with"},
       {"position,digits,hash\n1,243F,920225203990485972\n", "'hash' cannot be checked"},
       {R"({"position":"1","digits":"24","hash":"5"})", "without its length"},
       {R"({"position":"2","digits":"43","up_to":"1","hash":5.0})", "not an exact"},
       {R"({"position":"2","digits":"43","up_to":"1","hash":"5","modulus":"7"})", "modulus"}});
}

TEST(StatedHashes, OfPastedLinesEndWithTheLastDigits) {
  const std::string hashes = kDecHash + '\n' + kHexHash + '\n';
  for (const auto& [lines, count] : std::vector<std::pair<std::string, std::uint64_t>>{
           {"Last Hexadecimal Digits:\n" + kHexLine, 50},
           {kHexLine + "2efa9\n", 55},
           {kHexLine + "2efa9 : 100\n", 55},
           {"Hexadecimal Digits: 70\n" + kHexLine, 70}}) {
    const ParsedFile parsed = parsedOf(lines + hashes);
    EXPECT_EQ(parsed.hashes, (Hashes{{count, 12345, "line 4"}})) << lines;
    expectMention(parsed.stated.unreadHash, "line 3: the Dec Hash cannot be checked");
  }
}

TEST(StatedHashes, OfResultsAreRead) {
  const std::string result = R"({"position":"2","digits":"43","up_to":"1","hash":"50"})";
  const std::string plain = R"({"position":"2","digits":"43","up_to":null,"hash":null})";
  EXPECT_EQ(parsedOf(result).hashes, (Hashes{{1, 50, ""}}));
  EXPECT_EQ(parsedOf(result + plain + result).hashes,
            (Hashes{{1, 50, "result 1"}, {1, 50, "result 3"}}));
}

TEST(ValidationFile, GivesItsDecimalClaims) {
  const std::string withoutHex = sample().substr(0, sample().find("Last Hex"));
  EXPECT_EQ(parsedOf(withoutHex).passages, Passages{});
  for (const std::string& content : {sample(), withoutHex}) {
    const StatedDigits stated = parsedOf(content + kDecHash + '\n').stated;
    EXPECT_EQ(stated.hexCount, 8305U);
    EXPECT_EQ(stated.decimalCount, 10'000U);
    ASSERT_EQ(stated.decimalPassages.size(), 1U);
    EXPECT_EQ(stated.decimalPassages[0].position, 9901U);
    EXPECT_EQ(stated.decimalPassages[0].digits.substr(90), "5256375678");
    EXPECT_EQ(stated.decimalHash.value().digits, 10'000U);
    EXPECT_EQ(stated.decimalHash.value().value, 678U);
  }
}

TEST(ValidationFile, OfVersion8NumbersAShortLineAsIfItWereFull) {
  expectDigits(kSample, {sampleWith("\ne69fb", "\ne69fb : 8,350")});
  expectDigits({8301, "E69FB", ""},
               {"Last Hexadecimal Digits:\ne69fb" + std::string(51, ' ') + ":  8,350\n"});
  expectDigits({1, kFirstDigits + "2EFA98EC4E", ""}, {kHexLine + "2efa98ec4e : 100\n"});
  expectRefusals({{"2efa98ec4e : 100\n", "position 51, as in y-cruncher 0.8, or at 91"}});
}

TEST(ValidationFile, IsRefusedWithoutDigitsOfPi) {
  expectRefusals({{sampleWith("  Pi", "  Custom - 1 / Pi"), "'Custom - 1 / Pi', not pi"},
                  {sample().substr(0, sample().find("Last Dec")), "has no lines of digits"},
                  {sampleWith("fb8a", "fb8g"), "'g' is not one of"}});
}

TEST(ValidationFile, IsNeverMisreadWhenCutOff) {
  const std::string whole = sampleWith("8,300", "8300");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    ParsedFile parsed;
    try {
      parsed = parsedOf(whole.substr(0, size));
    } catch (const std::runtime_error&) {
      continue;
    }
    for (const ExpectedDigits& decimal : parsed.stated.decimalPassages) {
      EXPECT_EQ(decimal.position, 9901U) << size;
    }
    if (parsed.passages.empty()) continue;
    const ExpectedDigits& expected = parsed.passages.at(0);
    EXPECT_EQ(expected.position, kSample.position) << size;
    EXPECT_TRUE(kSample.digits.starts_with(expected.digits)) << size;
    EXPECT_EQ(parsed.warnings.empty(), expected == kSample) << size;
  }
}

TEST(DigitLines, AreReadWithOrWithoutTheirSurroundings) {
  expectDigits({1, kFirstDigits, ""},
               {kHexLine, "3.\n" + kHexLine, "> " + kHexLine, kDecimalLine + "\n" + kHexLine,
                "Last Hexadecimal Digits:  Pi\n" + kHexLine + kDecimalLine,
                "Last Decimal Digits:\n" + kDecimalLine + "58209\n" + kHexLine + "Thanks, Ann"});
  expectDigits({1, "243F", ""}, {"Last Hexadecimal Digits:\n243f : 4"});
  expectDigits({1, kFirstDigits + "2EFA98EC4E6C", ""},
               {kHexLine + "2efa98ec4e 6c", kHexLine + "2efa98ec4e : 60\r6c\r"});
  EXPECT_EQ(parsedOf(kHexLine + "26c65e52cb : 1,000,009").passages,
            (Passages{{1, kFirstDigits, "line 1"}, {1'000'000, "26C65E52CB", "line 2"}}));
}

TEST(DigitLines, AreRefusedInDoubt) {
  expectRefusals({{kDecimalLine, "decimal"},
                  {"Last Hexadecimal Digits: e\n" + kLaterLine, "'e', not pi"},
                  {"Last Hexadecimal Digits: e\n" + kHexLine, "'e', not pi"},
                  {kHexLine + "2efa98ec4e\n6c89452821\n", "line 3: '6c89452821' has no"},
                  {"243f6a8885 : 9", "count from 1"},
                  {"243f6a8885 : 1.000", "ambiguous"},
                  {kHexLine + "2efa98ec4e : 1", "cut off"},
                  {kLaterLine + "29b7c97c50\ndd3f84d5b5\n", "line 3: 'dd3f84d5b5' has no"}});
}

TEST(DigitLines, NeverSkipADamagedFirstLine) {
  for (const std::string head : {"", "Pi\n3.\n", "Constant: Pi\nDecimal Digits: 120\n"}) {
    for (const std::size_t at : {std::size_t{3}, std::size_t{25}, kHexLine.find(':')}) {
      for (const std::string stray : {",", ";", "|", "#", "::", "\u00E9"}) {
        const std::string text = head + std::string(kHexLine).replace(at, 1, stray) + kLaterLine;
        if (kHexLine[at] == ':' && head.ends_with("3.\n")) {
          EXPECT_EQ(digitsOf(parsedOf(text)).size(), 100U) << text;
        } else {
          EXPECT_THROW(parsedOf(text), std::runtime_error) << text;
        }
      }
    }
  }
  expectWarning(parsedOf("# " + kHexLine + kLaterLine), "as a note");
}

TEST(Results, KeepTheirFormula) {
  const std::string result = R"({"schema":1,"position":"2","digits":"43F6","formula":"bellard"})";
  expectDigits({2, "43F6", "", Formula::kBellard}, {result, "[\n" + result + "\n]\n"});
  const Passages two{{2, "43F6", "result 1", Formula::kBellard}, {1, "24", "result 2"}};
  const std::string other = "{\n  \"position\": 1,\n  \"digits\": \"24\"\n}";
  EXPECT_EQ(parsedOf(result + '\n' + other).passages, two);
  EXPECT_EQ(parsedOf('[' + result + ',' + other + ']').passages, two);
}

TEST(Results, AreRefusedWithoutExactDigits) {
  expectRefusals({{R"({"position":"9","digits":null,"stopped":true})", "stopped"},
                  {R"({"position":"9","digits":null,"part":{"index":1}})", "only a part"},
                  {R"({"position":1e17,"digits":"A9"})", "not an exact whole number"},
                  {R"({"schema":2,"position":"1","digits":"24"})", "schema 2 is newer"},
                  {"{\n\"position\":\"9\",\n\"dig", "line 3: the JSON is damaged"},
                  {"[{},1]", "result 1: this JSON is not the result"},
                  {"[]", "no result"}});
}

TEST(Table, ReadsThePublishedDigits) {
  const ParsedFile parsed = readExpectedDigits("tests/data/published-digits.tsv");
  ASSERT_EQ(parsed.passages.size(), 23U);
  EXPECT_EQ(parsed.passages[2], (ExpectedDigits{1'000'000, "26C65E52CB4593", "line 4"}));
  EXPECT_TRUE(parsed.warnings.empty());
}

TEST(Table, ReadsEveryLayout) {
  expectDigits({1'000'000, "26C65E52CB4593", ""},
               {"1e6\t26c65e52cb4593",
                "1000000 26C65E52CB4593\n",
                "1,000,000 26C65E52CB4593 Bailey\n",
                "1 000 000   26C65E52 CB4593   Bailey, Borwein\n",
                "1,000,000;0x26C65E52CB4593;Bailey;1997",
                "1,000,000,26C65E52CB4593",
                "\"1,000,000\",\"26C65 E52CB 4593\",\"a \"\"b\"\", c\"",
                "26C65E52CB4593,1000000",
                "1000000\t26C65E52CB4593\tref: 1997",
                "1000000  26C65E52CB4593  ref: 1997",
                "Digits, last position checked\nposition,digits\n1000000,26C65E52CB4593",
                "Bailey,1000000.0,26C65E52CB4593,2020-06-16 18:52",
                "Position;Digits\r1000000,00;26C65E52CB4593;\r",
                "sep=;\n2024 results;;\n;;\nHex digits;Source;Position\n26C65E52CB4593;x;1M\n",
                "# position\tdigits\n# a note\n\n1000000\t26C65E52CB4593\t\n",
                "1000000: 26c6 5e52 cb45 93",
                "1,000,000: 26C6 5E52 CB45 93",
                "1e6 | 26C65E52CB4593  // by Ann",
                "1e6,26C65E52CB4593 # by Ann",
                "1 \u00D7 10^6\t26C65E52CB4593...",
                "$1 \\times 10^{6}$;26C65E52CB4593 (ok)",
                "row,position,count,digits\n1,1000000,14,26C65E52CB4593",
                "| Position | Digits |\n|---:|---|\n| 10^6 | `26C65E52CB4593` |\n"});
  expectDigits({65'537, "30043414", ""}, {"position,digits\n65,537,30043414"});
  expectDigits({1'000'000'000'000, "5B4466E8D215", ""}, {"1000000000000: 5B4466E8D215"});
  expectDigits({1, "243", ""}, {"position,digits\n1,243"});
}

TEST(Table, WarnsOfWhatItSkipsOrCannotBeSureOf) {
  expectWarning(parsedOf("1,243F\nTotal,1\n"), "line 2: 'Total,1' was skipped");
  expectWarning(parsedOf("1,243F\n###,26C65E52CB4593\n"), "line 2");
  expectWarning(parsedOf("1000000;26C65E52CB4593;1997"), "'1997' may be digits");
  expectWarning(parsedOf("1,243F // then 6A8885A3"), "6A8885A3' may be digits");
  expectWarning(parsedOf("# 1000 349F1C09\n1 243F\n"), "line 1");
  expectWarning(parsedOf("First 243F6A88\nposition,digits\n1,243F\n"), "line 1");
  expectWarning(parsedOf("1,243F,6A8885A3", {.columns = {{0, 1}}}), "'6A8885A3' may be digits");
  const ParsedFile rounded = parsedOf("1,00E+06;26C65E52CB4593");
  EXPECT_EQ(rounded.passages.at(0).position, 1'000'000U);
  expectWarning(rounded, "may have rounded");
}

TEST(Table, NeverDropsARow) {
  for (const std::string start : {"position,digits\n1,243F\n", "\n1,243F\n"}) {
    expectRefusals({{start + "0,243F", "line 3: there is no position 0"},
                    {start + "4.15241E+13,717A7A8D", "line 3: position '4.15241E+13' looks round"},
                    {start + "1000,2.6E+13", "line 3: a spreadsheet has turned"},
                    {start + "1000,349F1CO9", "line 3: '349F1CO9' is not hex"},
                    {start + "1000,", "line 3: the digits are missing"},
                    {start + ",349F1C09", "line 3: the position is missing"},
                    {start + "#DIV/0!,349F1C09", "line 3: '#DIV/0!' is not a number"},
                    {start + "2020-06-16,349F1C09", "line 3: '2020-06-16' is a date"},
                    {start + "1000;349F1C09\n2,43F6", "line 3: '1000;349F1C09' is not a position"},
                    {start + "1000,\x1B[2J349F1C09", "'?[2J349F1C09'"}});
  }
}

TEST(Table, RefusesToGuess) {
  expectRefusals({{"1,100,29B7C97C", "'1,100' may be one position or several cells"},
                  {"1,349F1C09B075\n2,26C65E52CB45\n", "count the rows"},
                  {"bit offset,digits\n4,43F6", "first digit"},
                  {"349F1C09B075372C,16", "'16' may not be a position"},
                  {"1.000\t349F1C09", "ambiguous"},
                  {"\t349F1C09\n9\t85A308D3", "position is missing"},
                  {"1000,32\n2000,32\n", "no row has a letter"},
                  {"position,digits\n1,141592653589793238462643383279", "look decimal"},
                  {"last position,digits\n4,243F", "first digit"},
                  {"position,digits\n", "no rows"}});
}

TEST(Table, IsSettledByTheColumnsThatItsRefusalNames) {
  struct Case {
    const char* content;
    const char* advice;
    Columns columns;
  };
  for (const auto& [content, advice, columns] : std::vector<Case>{
           {"1000 349F1C09B0 75372C Bailey", "--columns 1,2-3 ", {0, 1, 2}},
           {"1000,349F,1C09,B075,372C", "--columns 1,2-5 ", {0, 1, 4}},
           {"1000 349F 1C09 B075 372C", "--columns 1,2-5 ", {0, 1, 4}},
           {"position,digits,more\n1,000,349F1C09,B075372C", "--columns 1,2-3 ", {0, 1, 2}},
           {"| 7 | 1000 | 349F1C09B075372C |", "--columns 2,3 ", {1, 2}},
           {"7,349F1C09B075372C,1000", "--columns 3,2 ", {2, 1}},
           {"2024\t349F1C09B075372C\tAnn\t1000", "--columns 4,2 ", {3, 1}},
           {"old position;new position;hex\n999;1000;349F1C09B075372C", "--columns 2,3 ", {1, 2}},
           {"from 1000 349F1C09B075372C", "--columns 2,3 ", {1, 2}},
           {"349F1C09B075372C: 1000", "--columns 2,1 ", {1, 0}}}) {
    expectRefusals({{content, advice}});
    const ParsedFile parsed = parsedOf(content, {.columns = {columns}});
    EXPECT_EQ(parsed.passages, (Passages{{1000, "349F1C09B075372C", ""}})) << content;
    EXPECT_TRUE(parsed.warnings.empty()) << content;
  }
  EXPECT_EQ(parsedOf("A,B,C,D\n1,243F,5,6A88\n,,9,85A3", {.columns = {{0, 1}, {2, 3}}}).passages,
            (Passages{{1, "243F", "line 2"}, {5, "6A88", "line 2"}, {9, "85A3", "line 3"}}));
}

// Why the only row of `table` is refused if pi has `computed` in its place; or "differs".
std::string readingOf(const std::string& table, std::string_view computed,
                      const ReadOptions& options = {}) {
  return otherReadingOf(parsedOf(table, options).passages.at(0), computed).value_or("differs");
}

TEST(Headings, OfOtherThingsAreRefusedByName) {
  for (const std::string name : {"final position", "Position of the last digit", "end", "end_pos",
                                 "byte offset", "position (0-based)", "decimal place"}) {
    expectRefusals({{name + ",digits\n4,243F\n", "the column '" + name + "' will not do"}});
  }
  for (const std::string name : {"decimal digits", "Digits (base 10)", "decimals", "bits"}) {
    expectRefusals({{"position," + name + "\n1,1001\n", "the column '" + name + "' will not do"}});
  }
  expectMention(readingOf("final position,digits\n4,243F", "F6A8", {.columns = {{0, 1}}}),
                "'final position' will not do");
}

TEST(Headings, ThatAreKnownSettleTheMeaning) {
  for (const std::string header : {"starting position,hex digits", "Start,Hex_Digits", "pos,value",
                                   "Position (1-based),Hex digits starting at this position",
                                   "# Some rows, by Ann, from her run"}) {
    expectDigits({4, "243F", ""}, {header + "\n4,243F\n"});
  }
  expectDigits({1, "243F", ""}, {"final position,first position,digits\n4,1,243F\n"});
}

TEST(Headings, ThatAreUnknownExplainOnlyARowThatIsOutOfPlace) {
  for (const std::string header :
       {"arbitrary position,digits", "Endstelle,Ziffern", "# n,x", "position,reversed digits"}) {
    const std::string table = header + "\n8,243F6A88\n";
    EXPECT_EQ(parsedOf(table).passages.at(0).position, 8U);
    expectMention(readingOf(table, "885A308D"), "not a known name");
    EXPECT_EQ(readingOf(table, "343F6A88"), "differs");
    EXPECT_EQ(readingOf(table, "885A308D", {.columns = {{0, 1}}}), "differs");
  }
}

TEST(OtherReading, NamesWhatHappenedToRightDigits) {
  const std::string head = "position;digits\n";
  expectMention(readingOf(head + "1818;9577059", "0957705"), "a leading 0,");
  expectMention(readingOf(head + "7;2AE4D", "002AE"), "a leading 00,");
  expectMention(readingOf(head + "7;12345678901234600", "12345678901234567"), "15 figures");
  expectMention(readingOf(head + "1,23E+06;349F1C09", "26C65E52"), "a multiple of 10000:");
  expectMention(readingOf(head + "1;243F6A88 8", "243F6A885"), "the final 8,");
  expectMention(readingOf(head + "1;243F6A8885A3 12", "243F6A8885A318"), "the final 12,");
  expectMention(readingOf(head + "1;3243F6A8", "243F6A88"), "the leading 3");
  expectMention(readingOf(head + "1;1415926535", "243F6A8885"), "may be decimal");
  expectMention(otherReadingOf({92'997, "6FFE93000", ""}, "6FFE1A0C4").value(), "the final 93000,");
}

TEST(OtherReading, NeverExplainsOneWrongDigit) {
  for (const std::string right : {"0957", "243F6A885", "00A4093822299F"}) {
    for (std::size_t i = 0; i < right.size(); ++i) {
      for (const char digit : std::string_view("0123456789ABCDEF")) {
        ExpectedDigits row{
            .position = 1, .digits = right, .origin = "", .roundedTo = 10, .doubt = "?"};
        row.digits[i] = digit;
        if (digit == right[i]) continue;
        EXPECT_EQ(otherReadingOf(row, right), std::nullopt) << row.digits;
      }
    }
  }
  EXPECT_EQ(readingOf("1230000,349F1C09", "26C65E52"), "differs");
  EXPECT_EQ(readingOf("position,digits\n1,0000000000", "243F6A8885"), "differs");
}

TEST(Table, CutsALongRow) {
  const std::string most(kMaxCount, 'A');
  EXPECT_EQ(parsedOf("5\t" + most + "BC").passages,
            (Passages{{5, most, "line 1"}, {5 + kMaxCount, "BC", "line 1"}}));
}

}  // namespace
}  // namespace bbp::formats

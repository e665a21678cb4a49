#include <fmt/format.h>
#include <sys/stat.h>

#include <cctype>
#include <filesystem>
#include <random>
#include <thread>

#include "tests/bbp/verify/formats/reading.h"

namespace bbp::formats {
namespace {

using namespace std::string_literals;

const std::string kStart = "243F6A8885A308D3";
constexpr std::uint64_t kTerabyte = 1'000'000'000'000;

Passages lastOf(const std::string& digits, std::size_t count = kLastDigits) {
  const std::size_t skipped = digits.size() - std::min(count, digits.size());
  return {{skipped + 1, digits.substr(skipped), ""}};
}

std::u16string laidOut(const std::string& digits, std::mt19937& random) {
  const std::vector<std::u16string> gaps{u"", u" ", u"\n", u"\r\n", u"\r", u"\t", u"\u202F"};
  const std::u16string& gap = gaps[random() % gaps.size()];
  const std::size_t width = 1 + random() % 100;
  const bool lower = random() % 2 == 0;
  std::u16string text = u"3.";
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i % width == 0) text += gap;
    text += static_cast<char16_t>(lower ? std::tolower(digits[i]) : digits[i]);
  }
  return text + gaps[random() % gaps.size()];
}

std::string encoded(const std::u16string& text, std::mt19937& random) {
  const auto encoding = random() % 6;
  std::string bytes = encoding == 1 ? "\uFEFF" : "";
  for (const char16_t c : encoding < 2 ? text : u'\uFEFF' + text) {
    const auto low = static_cast<char>(c), high = static_cast<char>(c >> 8);
    if (encoding < 2) bytes += high != 0 ? "\u202F"s : std::string{low};
    if (encoding == 2) bytes += {low, high};
    if (encoding == 3) bytes += {high, low};
    if (encoding == 4) bytes += {low, high, '\0', '\0'};
    if (encoding == 5) bytes += {'\0', '\0', high, low};
  }
  return bytes;
}

void writeSparse(const std::string& path, const std::string& end) {
  std::ofstream file(path, std::ios::binary);
  file << "3." << kStart;
  file.seekp(static_cast<std::streamoff>(kTerabyte)) << end;
}

TEST(DigitFile, GivesTheSameDigitsInEveryLayoutAndEncoding) {
  std::mt19937 random(314159);
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t size = trial % 30 == 0 ? 1'100'000 : random() % (trial % 2 ? 100 : 100'000);
    const std::string digits = randomDigits(size, random);
    const auto count = 1 + random() % kMaxCount;
    const ParsedFile parsed =
        parsedOf(encoded(laidOut(digits, random), random), {.count = static_cast<int>(count)});
    ASSERT_EQ(parsed.passages, lastOf(digits, count)) << "trial " << trial;
    EXPECT_TRUE(parsed.warnings.empty());
    if (trial % 4 == 1 || trial % 10 == 2) expectSequence(*parsed.sequence, 1, digits, random);
  }
}

TEST(DigitFile, ReadsAWideSpaceThatSpansTwoPieces) {
  std::mt19937 random(2);
  for (std::size_t size = 65'530; size < 65'536; ++size) {
    const std::string digits = randomDigits(size, random);
    EXPECT_EQ(parsedOf("3." + digits + "\u202FAB").passages, lastOf(digits + "AB"));
    expectRefusals({{"3." + digits + "\u20ACAB", "0xE2, after digit " + std::to_string(size)}});
  }
}

TEST(DigitFile, SizeAndCountingAgreeOnALargePlainFile) {
  std::mt19937 random(1);
  const std::string digits = randomDigits(1'200'000, random);
  const std::string content = "\uFEFF3." + digits + "\r\n";
  const ParsedFile bySize = parsedOf(content);
  EXPECT_EQ(bySize.passages, lastOf(digits));
  expectMention(bySize.description, "by its size");

  const test::ScratchFolder folder;
  ASSERT_EQ(mkfifo(folder.file("pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { test::writeFile(folder.file("pipe"), content); });
  EXPECT_EQ(readExpectedDigits(folder.file("pipe")).passages, lastOf(digits));
}

TEST(DigitFile, DoesNotReadThroughATerabyte) {
  const test::ScratchFolder folder;
  const std::string last(kMaxCount, 'A');
  writeSparse(folder.file("huge"), last + '\n');
  const ParsedFile parsed = readExpectedDigits(folder.file("huge"), {.count = kMaxCount});
  EXPECT_EQ(parsed.passages, (Passages{{kTerabyte - 1, last, ""}}));
  expectWarning(parsed, "byte 0x00");

  writeSparse(folder.file("huge"), "ABC");
  expectMention(refusalOfPath(folder.file("huge")), "unfinished or damaged");
}

TEST(DigitFile, CountingCorrectsTheSizeOfAFileWithOneStrayLineEnd) {
  std::mt19937 random(3);
  const std::string digits = randomDigits(6'000'000, random);
  const ParsedFile parsed = parsedOf("3." + std::string(digits).insert(4'400'000, "\n"));
  DigitSequence& sequence = *parsed.sequence;
  ASSERT_EQ(sequence.span(), (Span{1, digits.size() + 1, false}));

  std::stop_source stop;
  const auto stopHalfway = [&](std::uint64_t last) {
    if (2 * last > digits.size()) stop.request_stop();
  };
  EXPECT_FALSE(sequence.readAll({stop.get_token(), stopHalfway}));
  EXPECT_FALSE(sequence.span().exact);
  EXPECT_TRUE(
      sequence.readAll({{}, [&](std::uint64_t last) { EXPECT_GT(2 * last, digits.size()); }}));
  EXPECT_EQ(sequence.span(), (Span{1, digits.size(), true}));
  EXPECT_EQ(Passages{sequence.lastDigits(kMaxCount)}, lastOf(digits, kMaxCount));
  EXPECT_EQ(sequence.hash(1, digits.size()), slowHash(digits));
}

// Ten digits at a time.
class SmallPieces final : public DigitStream {
 public:
  SmallPieces(std::string_view digits, bool isPipe) : digits_(digits), isPipe_(isPipe) {}

  std::string_view next(std::uint64_t /*position*/) override {
    const std::string_view piece = digits_.substr(read_, 10);
    read_ += piece.size();
    return piece;
  }
  [[nodiscard]] std::optional<Bookmark> bookmark() const override { return Bookmark{read_}; }
  [[nodiscard]] bool canGoBack() const override { return !isPipe_; }
  void goTo(Bookmark bookmark) override { read_ = bookmark.offset; }

 private:
  std::string_view digits_;
  bool isPipe_;
  std::size_t read_ = 0;
};

TEST(DigitSequence, NarrowsDownAWrongDigitWithASmallIndex) {
  constexpr std::size_t kMarks = 16;
  std::mt19937 random(4);
  const std::string digits = randomDigits(5003, random);
  for (int trial = 0; trial < 20; ++trial) {
    const bool isPipe = trial % 2 == 1;
    const std::uint64_t wrong = 1 + random() % digits.size();
    std::string changed = digits;
    changed[wrong - 1] = changed[wrong - 1] == '0' ? '1' : '0';
    DigitSequence sequence("pieces", std::make_unique<SmallPieces>(changed, isPipe), {1, 0, false},
                           "", kHashModulus, kMarks);
    ASSERT_TRUE(sequence.readAll());
    std::uint64_t from = 1, to = digits.size();
    while (const std::optional<std::uint64_t> split = sequence.splitPoint(from, to)) {
      if (sequence.hash(from, *split) == slowHash(digits.substr(from - 1, *split + 1 - from))) {
        from = *split + 1;
      } else {
        to = *split;
      }
    }
    EXPECT_TRUE(from <= wrong && wrong <= to) << trial;
    EXPECT_LE(to - from, isPipe ? 3 * digits.size() / kMarks : 0) << trial;
  }
}

TEST(DigitSequence, HashesModuloAnyModulus) {
  std::mt19937 random(10);
  const std::string digits = randomDigits(70'000, random) + std::string(1000, 'F');
  for (const std::uint64_t modulus :
       {3ULL, 1'000'000'007ULL, (1ULL << 62) - 57, (1ULL << 62) - 1}) {
    const auto sequence = parsedOf("3." + digits, {.modulus = modulus}).sequence;
    EXPECT_EQ(sequence->modulus(), modulus);
    EXPECT_EQ(sequence->hash(1, digits.size()), slowHash(digits, modulus));
    EXPECT_EQ(sequence->hash(78, 69'000), slowHash(digits.substr(77, 69'000 - 77), modulus));
    EXPECT_EQ(extendHash(2, "abcdefABCDEF", modulus), slowHash("2ABCDEFABCDEF", modulus));
  }
}

TEST(DigitFile, IsKnownByItsFirstDigits) {
  constexpr const char* kNumbered =
      "# A062964\n1 3\n2 2\n3 4\n4 3\n5 15\n6 6\n7 10\n8 8\n9 8\n10 8\n11 5\n12 10\n13 3\n14 0\n"
      "15 8\n16 13\n17 3\n";
  for (const char* content : {"243f6a88 85a308d3\n", "3243F6A8885A308D3", "0x3.243F6A8885A308D3",
                              "0x243F6A8885A308D3", "{0x243F6A88UL,\n 0x85a308d3UL};", kNumbered}) {
    EXPECT_EQ(parsedOf(content).passages, lastOf(kStart)) << content;
  }
  expectRefusals({{"0x243F6A88 0x3707344", "leading zeros"},
                  {"0x85A308D3 0x13198A2E", "--from POS"},
                  {"1 3\n2 2\n3 4\n4 3\n5 15\n7 10\n", "line 6: index 7 does not follow 5"},
                  {"243F6A8885A308D3 1\n", "'1' may be a number"}});
  EXPECT_EQ(digitsOf(parsedOf("3.243F6A88 85A308D3 16\n13198A2E 03707344 32\n")),
            kStart + "13198A2E03707344");
  expectRefusals({{"3.243F6A88\n85A308D3\n\n16\n", "'16' may be a number"}});
}

TEST(DigitFile, StartsWhereTheUserSays) {
  for (const char* content : {"349F1C09 B075\n372c", "0x349F1C09, 0xB075372C"}) {
    EXPECT_EQ(parsedOf(content, {.from = 1000}).passages,
              (Passages{{1000, "349F1C09B075372C", ""}}));
  }
  for (const char* content : {"3.243F6A88", "1000\t349F1C09", "1000,349F1C09"}) {
    EXPECT_THROW(parsedOf(content, {.from = 1000}), std::runtime_error) << content;
  }
}

// As the file `id` of a set, with filler after the last digit.
std::string ycdBlock(const std::string& digits, std::size_t size, std::size_t id, int radix = 16) {
  std::string part = digits.substr(id * size, size);
  std::string bytes =
      fmt::format(
          "#Compressed Digit "
          "File\r\n\r\nFileVersion:\t1.1.0\r\n\r\nBase:\t{}\r\n\r\nFirstDigits:\t3.243f6a88"
          "\r\n\r\nTotalDigits:\t{}\r\n\r\nBlocksize:\t{}\r\nBlockID:\t{}\r\n\r\nEndHeader\r\n\r\n",
          radix, part.size() < size ? digits.size() : 0, size, id) +
      '\0';
  const std::size_t width = radix == 10 ? 19 : 16;
  part.append((width - part.size() % width) % width, '7');
  for (std::size_t at = 0; at < part.size(); at += width) {
    const std::uint64_t word = std::stoull(part.substr(at, width), nullptr, radix);
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

class YcdSet : public testing::Test {
 protected:
  static constexpr std::size_t kBlock = 70'001;

  void SetUp() override {
    for (std::size_t id = 0; id < 3; ++id) test::writeFile(file(id), ycdBlock(digits_, kBlock, id));
  }

  // The names are not in the order of the blocks.
  std::string file(std::size_t id) { return folder_.file(fmt::format("Pi - {}.ycd", 9 + id)); }
  std::string set() { return folder_.file(""); }

  std::mt19937 random_{5};
  const std::string digits_ = randomDigits(2 * kBlock + 300, random_);
  test::ScratchFolder folder_;
};

TEST_F(YcdSet, IsReadAsAFolderOrBlockByBlock) {
  const ParsedFile whole = readExpectedDigits(set());
  EXPECT_EQ(whole.kind, Kind::kYcd);
  EXPECT_EQ(whole.passages, lastOf(digits_));
  EXPECT_EQ(Passages{whole.sequence->lastDigits(kMaxCount)}, lastOf(digits_, kMaxCount));
  expectSequence(*whole.sequence, 1, digits_, random_);
  for (std::size_t id = 0; id < 3; ++id) {
    expectSequence(*readExpectedDigits(file(id)).sequence, id * kBlock + 1,
                   digits_.substr(id * kBlock, kBlock), random_);
  }
  std::filesystem::remove(file(0));
  expectWarning(readExpectedDigits(set()), "block 0 is missing");
}

TEST_F(YcdSet, HasItsMissingShortOrUnfinishedBlockNamed) {
  const std::string block = test::contentsOf(file(1));
  test::writeFile(file(1), block.substr(0, block.size() - 1));
  expectMention(refusalOfPath(set()), "'Pi - 10.ycd': block 1 is short");
  test::writeFile(file(1), ycdBlock(digits_.substr(0, kBlock + 5), kBlock, 1));
  expectMention(refusalOfPath(set()), "block 1 is short");
  test::writeFile(file(1), ycdBlock(digits_, kBlock, 0));
  expectMention(refusalOfPath(set()), "not of one set");
  std::filesystem::remove(file(1));
  expectMention(refusalOfPath(set()), "block 1 is missing");
  test::writeFile(folder_.file("Pi - 1 (incomplete).ycd"), block);
  expectMention(refusalOfPath(set()), "block 1 is unfinished");
}

TEST_F(YcdSet, OfDecimalDigitsIsReadFromItsFirstBlock) {
  constexpr std::size_t kSize = 100'003;
  const std::string digits = randomDecimals(2 * kSize + 300, random_);
  test::writeFile(file(0), ycdBlock(digits_, kSize, 0));
  for (std::size_t id = 1; id < 3; ++id) test::writeFile(file(id), ycdBlock(digits, kSize, id, 10));
  expectMention(refusalOfPath(set()), "not of one set");
  std::string first = ycdBlock(digits, kSize, 0, 10);
  test::writeFile(file(0), first);
  EXPECT_TRUE(digitsOf(readExpectedDigits(set())) == digits);
  EXPECT_TRUE(digitsOf(readExpectedDigits(file(0))) == digits.substr(0, kSize));
  EXPECT_TRUE(readExpectedDigits(set(), {.upTo = kSize}).goesOn);
  expectMention(refusalOfPath(file(1)), "only with all those before them");
  first[first.find('\0') + 16] = '\xFF';
  expectRefusals({{first, "the word after digit 19 is not 19 decimal digits"}});
}

TEST(Ycd, IsRefusedByItsHeader) {
  const auto with = [](const std::string& old, const std::string& instead) {
    std::string block = ycdBlock(kStart, 100, 0);
    return block.replace(block.find(old), old.size(), instead);
  };
  // The first word of pi, as the Digit Viewer writes it.
  ASSERT_TRUE(ycdBlock(kStart, 100, 0).ends_with("\xD3\x08\xA3\x85\x88\x6A\x3F\x24"));
  expectRefusals(
      {{with("Base:\t16", "Base:\t8"), "its base is '8'"},
       {with("1.1.0", "2.0.0"), "version '2.0.0'"},
       {with("3.243f6a88", "2.b7e15162"), "not pi"},
       {with("size:\t100", "size:\t0"), "Blocksize: '0' is out of range"},
       {with("ID:\t0", "ID:\t9999999999999999999"), "absurd"},
       {with("ID:\t0", "ID:\t1"), "absurd"},
       {with("16\r\n\r\nBlocksize:\t100", "0\nBlocksize:\t1000000000000000000"), "short"},
       {with("BlockID", "Block"), "no BlockID"},
       {with("EndHeader", ""), "damaged or cut off"}});
}

TEST(DigitFile, ForgivesAWrongDigitAtTheStart) {
  const std::string digits = "343F6A8885A308D313198A2E";
  EXPECT_EQ(parsedOf("3." + digits).passages, lastOf(digits));
}

TEST(DigitFile, RefusesStrayCharacters) {
  expectRefusals({{"3.\r\n243F6A88\r\n85A3O8D3", "line 3: 'O', after digit 12"},
                  {"3.243F6A88\xE2\x80", "byte 0xE2"}});
}

TEST(OtherKinds, AreNamed) {
  expectRefusals({{"", "empty"},
                  {"\uFEFF \r\n", "empty"},
                  {"2.B7E151628AED2A6A", "not pi"},
                  {"26C65E52CB4593\n", "--from POS"},
                  {"85895585 A0428B\n", "--from POS"},
                  {"#Compressed Digit File\r\n\0"s, ".ycd"},
                  {"y-cruncher Checkpoint File\n", "holds no digits"},
                  {"\x1F\x8B\x08", "gzip"},
                  {"PK\x03\x04", "zip"},
                  {"3\0.\0002\0"s, "not text"},
                  {"\xFF\xFE\x33\0."s, "UTF-16LE, but is damaged"},
                  {"Dear Ann,\nno news.\n", "found no hex digits"},
                  {std::string(17 << 20, 'x'), "more than 16 MiB"}});
  expectMention(refusalOfPath("docs"), "docs: it is a folder with no .ycd");
  expectMention(refusalOfPath("tests/data/absent"), "No such file");
  expectMention(refusalOfPath("tests/data/version-1.ckpt"), "bbppi status");
  expectMention(refusalOfPath("tests/data/calibration-1.json"), "it is a calibration");
  expectMention(refusalOfPath("tests/data/range-shares.tsv"),
                "line 2: column 4 may hold digits too");
}

}  // namespace
}  // namespace bbp::formats

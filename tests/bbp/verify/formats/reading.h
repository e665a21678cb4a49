// Reads text as if it were a file.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <ostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "bbp/verify/formats/detect.h"
#include "tests/support/scratch_folder.h"

namespace bbp::formats {

using Passages = std::vector<ExpectedDigits>;

inline void PrintTo(const ExpectedDigits& expected, std::ostream* out) {
  *out << expected.digits << " at " << expected.position << " (" << expected.origin << ')';
}

inline ParsedFile parsedOf(const std::string& content, const ReadOptions& options = {}) {
  const test::ScratchFolder folder;
  test::writeFile(folder.file("digits"), content);
  return readExpectedDigits(folder.file("digits"), options);
}

inline std::string refusalOfPath(const std::string& path) {
  try {
    return "accepted as " + readExpectedDigits(path).description;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

// Digit by digit, and so independent of the code under test.
inline std::uint64_t slowHash(std::string_view digits, std::uint64_t modulus = (1ULL << 61) - 1) {
  unsigned __int128 hash = 0;
  for (const char digit : digits) {
    hash = (16 * hash + std::string_view("0123456789ABCDEF").find(digit)) % modulus;
  }
  return static_cast<std::uint64_t>(hash);
}

// They start as pi does.
inline std::string randomDigits(std::size_t count, std::mt19937& random) {
  std::string digits = "243F6A8885A308D3";
  while (digits.size() < count) digits += "0123456789ABCDEF"[random() % 16];
  return digits;
}

inline std::string randomDecimals(std::size_t count, std::mt19937& random) {
  std::string digits = "1415926535897932";
  while (digits.size() < count) digits += static_cast<char>('0' + random() % 10);
  return digits;
}

// All that were read, in either base.
inline std::string digitsOf(const ParsedFile& parsed) {
  if (parsed.decimal) return parsed.decimal->at(1, parsed.decimal->size());
  if (parsed.sequence) return parsed.sequence->digitsAt(1, parsed.sequence->span().count()).value();
  std::string digits;
  for (const ExpectedDigits& passage : parsed.passages) digits += passage.digits;
  return digits;
}

// Checks the whole and some passages, in an order that goes back and forth.
inline void expectSequence(DigitSequence& sequence, std::uint64_t first, const std::string& digits,
                           std::mt19937& random) {
  for (int trial = 0; trial < 3; ++trial) {
    const std::size_t start = random() % digits.size();
    const std::string passage = digits.substr(start, 1 + random() % 70'000);
    EXPECT_EQ(sequence.hash(first + start, first + start + passage.size() - 1), slowHash(passage));
    EXPECT_EQ(sequence.digitsAt(first + start, 100), digits.substr(start, 100));
  }
  const Span span{first, first + digits.size() - 1, true};
  EXPECT_TRUE(sequence.readAll());
  EXPECT_EQ(sequence.span(), span);
  EXPECT_EQ(sequence.hash(span.first, span.last), slowHash(digits));
  EXPECT_EQ(sequence.hash(span.first, span.last + 1), std::nullopt);
}

inline void expectMention(const std::string& message, const std::string& words) {
  EXPECT_NE(message.find(words), std::string::npos) << message << "\nshould say: " << words;
}

// Pairs of a file's content and words of its refusal.
inline void expectRefusals(std::initializer_list<std::pair<std::string, std::string>> cases) {
  const test::ScratchFolder folder;
  for (const auto& [content, cause] : cases) {
    SCOPED_TRACE(content.substr(0, 200));
    test::writeFile(folder.file("digits"), content);
    expectMention(refusalOfPath(folder.file("digits")), cause);
  }
}

inline void expectWarning(const ParsedFile& parsed, const std::string& words) {
  ASSERT_EQ(parsed.warnings.size(), 1U);
  expectMention(parsed.warnings[0], words);
}

}  // namespace bbp::formats

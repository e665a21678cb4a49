// What stands between the digits of a passage: gaps, and labels that give a position.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bbp/verify/formats/hex_text.h"

namespace bbp::formats {

// bc ends its lines with a backslash.
constexpr bool isGap(char c) { return isSpace(c) != (c == '\\'); }
inline constexpr std::string_view kGaps = " \t\n\v\f\r\\";

// These are gaps too if the first lines repeat them, as in a list, source code or a quoted mail.
inline constexpr std::string_view kGroupMarks = ",_'\"|>#/*+;";

// Labels are looked for only after so many digits.
inline constexpr std::uint64_t kShortestLine = 8;

// A number, or a range like 51-100, with only punctuation and words like "digits" around it.
struct Label {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  // Whether it can stand after `count` digits. It may count the 3 and the point, or name the next.
  [[nodiscard]] bool fits(std::uint64_t count) const {
    return first - count <= 3 || last - count <= 3;
  }
};

std::optional<Label> labelIn(std::string_view text);

// How the first lines of a passage are laid out. All its lines are read so.
struct Layout {
  int radix = 16;
  std::string separators = {};

  // A label before the digits of a line: "51: 58209", or "51  58209" if the mark is a space.
  std::optional<char> markBefore = {};
  std::string wordsBefore = {};  // its letters, as in "Line 2:"

  // A label after them: "37510 : 50", or "37510 50".
  std::optional<char> markAfter = {};
  std::uint64_t lineDigits = 0;  // of the first line, if the labels after the digits are positions

  // Not 0 if some lines end in their count, with no mark. Then a word of this length is digits.
  std::size_t groupDigits = 0;

  // `text` begins with the first digit.
  static Layout of(std::string_view text, int radix);

  [[nodiscard]] bool hasLabels() const { return markBefore || markAfter || groupDigits > 0; }
  [[nodiscard]] bool isDigit(char c) const { return radix == 10 ? isDecimal(c) : isHex(c); }
  [[nodiscard]] std::size_t digitsIn(std::string_view text) const;

  // The length of the digits and gaps at the start.
  [[nodiscard]] std::size_t runIn(std::string_view text) const;

  // With spaces for each byte of a separator, a wide space, "<br>" and the like.
  [[nodiscard]] std::string withPlainGaps(std::string_view text) const;

  // The line as it is, if it has no such label.
  [[nodiscard]] std::string_view withoutLabelBefore(std::string_view line) const;
};

std::string_view lastWordOf(std::string_view line);

}  // namespace bbp::formats

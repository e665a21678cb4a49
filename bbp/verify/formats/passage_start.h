// Finds the longest passage of a text that begins as pi does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bbp/verify/formats/passage_layout.h"

namespace bbp::formats {

// The most text that may stand before a passage, and after it.
inline constexpr std::size_t kMostTextAround = std::size_t{1} << 20;

struct PassageStart {
  std::size_t number = 0;  // the offset of "3.", or of whatever stands for it
  std::size_t digits = 0;  // the offset of the first digit after that
  Layout layout = {};
  int exponent = 0;              // 1 after "0.3"
  bool hasThree = false;         // otherwise it begins with position 1
  bool beginsText = true;        // only white space comes before it
  std::string firstDigits = {};  // a thousand or so, if there are as many
  bool isQuoted = false;         // as in JSON
};

// `head` is the start of the text.
std::optional<PassageStart> findPassage(std::string_view head);

// For text that is only digits, from anywhere in pi.
PassageStart startOfBareDigits(std::string_view head, int radix);

// Whether a number like 3.243F or 3.1415 begins as pi does, but for a few wrong digits.
bool startsLikePi(std::string_view number);

}  // namespace bbp::formats

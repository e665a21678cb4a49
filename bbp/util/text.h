// Helpers for reading users' text, and for writing messages.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bbp {

inline constexpr std::string_view kSpaces = " \t\n\v\f\r";

// What web pages and spreadsheets put between groups of digits: the no-break, figure, thin and
// narrow no-break spaces. Each is at most 3 bytes of UTF-8.
inline constexpr std::array<std::string_view, 4> kWideSpaces{"\u00A0", "\u2007", "\u2009",
                                                             "\u202F"};

std::string replaced(std::string_view text, std::string_view from, char to);

// With ' ' for each of kWideSpaces.
std::string withPlainSpaces(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view unwanted = kSpaces);

// "1 rank", "7 ranks"
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

// "830,482,066 digits"
std::string describeDigits(std::uint64_t count);

// "0.123 s", "12.3 s", "4 min 05 s", "2 h 03 min", "3 d 04 h"
std::string describeDuration(double seconds);

// "a, b and 7 more": long enough to act on, and short on a thousand hosts.
inline std::string listed(const std::vector<std::string>& names, std::size_t most = 8) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    text.append(i == 0 ? "" : ", ").append(names[i]);
  }
  if (names.size() <= most) return text;
  return text.append(" and ").append(std::to_string(names.size() - most)).append(" more");
}

// A mistake in what a user typed.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Makes text from a user or a file safe to show: each control character, and each byte that is not
// valid UTF-8, becomes '?'. The ASCII control characters in `kept` stay.
std::string printable(std::string_view text, std::string_view kept = "");

// printable(text) in single quotes, cut short if it is very long.
std::string quote(std::string_view text);

}  // namespace bbp

#include "bbp/util/text.h"

#include <fmt/format.h>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cmath>

namespace bbp {
namespace {

namespace utf = boost::locale::utf;

// C0, DEL and C1; then Unicode's line breaks, and the marks that reverse the text after them.
bool isControl(utf::code_point c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string replaced(std::string_view text, std::string_view from, char to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).push_back(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string withPlainSpaces(std::string_view text) {
  std::string result(text);
  for (const std::string_view space : kWideSpaces) result = replaced(result, space, ' ');
  return result;
}

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  const std::size_t first = text.find_first_not_of(unwanted);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(unwanted) + 1 - first);
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string result;
  while (!text.empty()) {
    auto end = text.begin();
    const utf::code_point c = utf::utf_traits<char>::decode(end, text.end());
    const bool valid = c != utf::illegal && c != utf::incomplete;
    const auto size = valid ? static_cast<std::size_t>(end - text.begin()) : 1;
    const bool safe = valid && (!isControl(c) || kept.find(text.front()) != std::string_view::npos);
    result += safe ? text.substr(0, size) : "?";
    text.remove_prefix(size);
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::size_t size = std::min(text.size(), kLongest);
  while (size > 0 && size < text.size() && utf::utf_traits<char>::is_trail(text[size])) --size;
  return '\'' + printable(text.substr(0, size)) + (size < text.size() ? "...'" : "'");
}

std::string describeDigits(std::uint64_t count) {
  return fmt::format("{} digit{}", fmt::group_digits(count), count == 1 ? "" : "s");
}

std::string describeDuration(double seconds) {
  constexpr long long kMinute = 60;
  constexpr long long kHour = 60 * kMinute;
  constexpr long long kDay = 24 * kHour;
  constexpr double kYear = 365.25 * kDay;

  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 2 * kYear) return fmt::format("{:.0f} years", seconds / kYear);
  const long long whole = std::llround(seconds);
  if (whole < kHour) return fmt::format("{} min {:02} s", whole / kMinute, whole % kMinute);
  if (whole < kDay) return fmt::format("{} h {:02} min", whole / kHour, whole % kHour / kMinute);
  return fmt::format("{} d {:02} h", whole / kDay, whole % kDay / kHour);
}

}  // namespace bbp

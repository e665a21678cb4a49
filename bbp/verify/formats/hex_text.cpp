#include "bbp/verify/formats/hex_text.h"

#include <algorithm>
#include <cctype>

#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

// Fewer than one in a million runs of so many hex digits have no letter.
constexpr std::ptrdiff_t kSurelyDecimal = 30;

}  // namespace

std::string squeezed(std::string_view digits) {
  std::string result;
  for (const char c : digits) {
    if (!isSpace(c)) result += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  }
  return result;
}

std::string_view withoutPrefix(std::string_view digits) {
  return digits.starts_with("0x") || digits.starts_with("0X") ? digits.substr(2) : digits;
}

bool isAllHex(std::string_view digits) {
  return std::ranges::none_of(digits, isStray) && std::ranges::any_of(digits, isHex);
}

bool isAllDecimal(std::string_view digits) {
  return isAllHex(digits) && std::ranges::none_of(digits, isHexLetter);
}

bool isMostlyHex(std::string_view digits) {
  return std::ranges::count_if(digits, isHex) > 4 * std::ranges::count_if(digits, isStray);
}

bool looksDecimal(std::string_view digits) {
  return isAllDecimal(digits) && std::ranges::count_if(digits, isDecimal) >= kSurelyDecimal &&
         digits.find_first_of("123456789") != std::string_view::npos;
}

std::string hexDigitsIn(std::string_view digits) {
  if (const auto stray = std::ranges::find_if(digits, isStray); stray != digits.end()) {
    refuse("{} is not hex: {} is not one of 0-9 and A-F", quote(digits), describeCharacter(*stray));
  }
  if (!isAllHex(digits)) refuse("the digits are missing: add them, or remove the entry");
  return squeezed(digits);
}

std::string describeCharacter(char c) {
  if (c >= ' ' && c <= '~') return fmt::format("'{}'", c);
  return fmt::format("byte 0x{:02X}", static_cast<unsigned char>(c));
}

}  // namespace bbp::formats

// Tells hex digits from other text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bbp/util/number.h"

namespace bbp::formats {

// For a position in a file. Adding the length of a passage to it cannot overflow.
inline constexpr Bounds kPositionBounds{0, 10'000'000'000'000'000'000U};

// These have no branches, so that loops over them become vector code.
constexpr bool isDecimal(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool isHexLetter(char c) { return static_cast<unsigned char>((c | ' ') - 'a') < 6; }
constexpr bool isHex(char c) { return isDecimal(c) != isHexLetter(c); }
constexpr bool isSpace(char c) { return (c == ' ') != (static_cast<unsigned char>(c - '\t') < 5); }
constexpr bool isLetter(char c) { return static_cast<unsigned char>((c | ' ') - 'a') < 26; }
constexpr bool isStray(char c) { return !isHex(c) && !isSpace(c); }

// Logs have backspaces and escapes, and DOS ended a file with 0x1A.
constexpr bool isControlByte(char c) {
  return static_cast<unsigned char>(c) < ' ' && !isSpace(c) && c != '\b' && c != 0x1A && c != 0x1B;
}

// In upper case, without white space.
std::string squeezed(std::string_view digits);

// Without a leading 0x.
std::string_view withoutPrefix(std::string_view digits);

// These three allow white space, and need at least one digit.
bool isAllHex(std::string_view digits);
bool isAllDecimal(std::string_view digits);
bool isMostlyHex(std::string_view digits);  // perhaps mistyped

// Too many digits without a letter to be hex. All zeros count as hex: a failed run leaves those.
bool looksDecimal(std::string_view digits);

// squeezed(), but it refuses any other character.
std::string hexDigitsIn(std::string_view digits);

// "'g'", or "byte 0x00"
std::string describeCharacter(char c);

}  // namespace bbp::formats

// What the heading of a column says. It is relied on only if it is wholly a known name.
#pragma once

#include <cstdint>
#include <string_view>

namespace bbp::formats {

enum class Meaning : std::uint8_t {
  kUsual,    // the position of the first hex digit, or hex digits
  kOther,    // like "final position", "bit offset" or "decimal digits"
  kUnknown,  // like "my position": it may be either
};

// All of these take a heading in lower case.
Meaning meaningAsPosition(std::string_view heading);
Meaning meaningAsDigits(std::string_view heading);

// For choosing among columns: the higher the likelier, and 0 is not at all.
int fitAsPosition(std::string_view heading);
int fitAsDigits(std::string_view heading);

}  // namespace bbp::formats

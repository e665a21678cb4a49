// A line in which y-cruncher states the hash of its digits:
//
//   Hex Hash: Floor(|x| * 16^hex) mod (2^61 - 1) = 920225203990485972
#pragma once

#include <cstdint>
#include <optional>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// 16 if the line states a Hex Hash, and 10 for a Dec Hash, however it is quoted or damaged.
std::optional<int> radixOfHashIn(const Line& line);

// Of a line that states one. Refuses a hash that cannot be checked.
StatedHash hashIn(const Line& line, std::optional<std::uint64_t> digits);

}  // namespace bbp::formats

// Right digits that only look wrong, because of what happened to their row on the way.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bbp/verify/formats/expected_digits.h"

namespace bbp::formats {

// `computed` are the digits of pi in the place of `row`, and differ from it. If another reading of
// the row explains that: the cause and the remedy, as a clause for a refusal.
std::optional<std::string> otherReadingOf(const ExpectedDigits& row, std::string_view computed);

}  // namespace bbp::formats

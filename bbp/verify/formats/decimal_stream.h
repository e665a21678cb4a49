// Reads a stream of decimal digits into memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "bbp/verify/formats/digit_stream.h"
#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"

namespace bbp::formats {

// Sets `decimal` and `goesOn`. `expected` is about how many digits there are, or 0 if unknown.
void readDecimal(DigitStream& stream, std::uint64_t expected, const ReadOptions& options,
                 ParsedFile& parsed);

// `cause` says how the digits are known to start after position 1.
[[noreturn]] void refuseDecimalFromMiddle(std::string_view cause);

}  // namespace bbp::formats

// Finds the digits, and their positions, in any kind of file that `verify` reads.
#pragma once

#include <string>

#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"

namespace bbp::formats {

// How many digits of a sequence make its passage, unless a count is given.
inline constexpr int kLastDigits = 64;

// "-" is standard input, and a folder is a set of .ycd files. Throws std::runtime_error, naming the
// file and the cause, if there is nothing in it to check, any of it is in doubt, or a full read
// was needed and stopped.
ParsedFile readExpectedDigits(const std::string& path, const ReadOptions& options = {});

}  // namespace bbp::formats

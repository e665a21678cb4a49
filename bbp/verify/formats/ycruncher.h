// Last digits as y-cruncher prints them. The number is the position of the line's last digit.
//
//   Last Hexadecimal Digits:  Pi
//   243f6a8885 a308d31319 8a2e037073 44a4093822 299f31d008  :  50
//   2efa98ec4e 6c89
//
// Version 0.8 pads a short last line, and numbers it as if it were full.
#pragma once

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

bool hasDigitLines(const Lines& lines);

// One passage for each group of hex lines with consecutive positions, and the hashes, counts and
// decimal lines. It refuses lines that say that the constant is not pi.
ParsedFile readDigitLines(const Lines& lines);

// The report that y-cruncher writes after a computation.
bool isValidationFile(const Lines& lines);
// It has no passages if hex output was disabled.
ParsedFile readValidationFile(const Lines& lines);

}  // namespace bbp::formats

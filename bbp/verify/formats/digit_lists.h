// Consecutive digits in a list: as words of source code, or one to a line as numbers.
#pragma once

#include <optional>
#include <string>

#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// The digits of "0x243F6A88, 0x85A308D3, ...", if the text is only such words.
std::optional<std::string> digitsOfWords(const Lines& lines);

// A b-file of the OEIS has an index and a digit on each line: "1 3", "2 2", "3 4" in hex.
// So has a CSV file of one digit a line, where decimal digits may lack the 3.
bool startsLikeBFile(const Lines& lines);

// 3.243F... or 3.1415..., if the text is such a file.
std::optional<std::string> digitsOfBFile(const Lines& lines);

}  // namespace bbp::formats

// Consecutive digits in a list: as words of source code, or one to a line as numbers.
#pragma once

#include <optional>
#include <string>

#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// The digits of "0x243F6A88, 0x85A308D3, ...", if the text is only such words.
std::optional<std::string> digitsOfWords(const Lines& lines);

// 3.243F... or 3.1415..., if the text is a b-file of the OEIS that starts so: "1 3", "2 2", "3 4".
std::optional<std::string> digitsOfBFile(const Lines& lines);

}  // namespace bbp::formats

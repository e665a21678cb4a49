// What this program prints with --json: one object, several in a row, or an array of them.
#pragma once

#include <string>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

bool isJson(const Lines& lines);
ParsedFile readResults(const std::string& content);

}  // namespace bbp::formats

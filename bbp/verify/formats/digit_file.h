// A text of any size with one passage of digits, like 3.243F... or 3.1415...
#pragma once

#include <string_view>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/passage_start.h"
#include "bbp/verify/formats/read_options.h"
#include "bbp/verify/formats/source.h"

namespace bbp::formats {

// Whether the text is only digits, perhaps in groups, and not a table with spaces between columns.
bool isBareDigits(std::string_view head);

// Gives a sequence or decimal digits, and no passages.
ParsedFile readDigitFile(Source source, const PassageStart& start, const ReadOptions& options);

}  // namespace bbp::formats

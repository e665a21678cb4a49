// Text that is only digits, like 3.243F..., of any size.
#pragma once

#include <string_view>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// Whether the text is only digits, perhaps in groups, and not a table with spaces between columns.
bool isBareDigits(std::string_view head);

// After 3. or 0x3. both allow a few wrong digits. Hex without the point must be bare digits that
// start 243F6A88 or 3243F6A88.
bool startsLikeHexPi(std::string_view head);
bool startsLikeDecimalPi(std::string_view head);

// Needs `options.from`, or a source whose piece startsLikeHexPi(). It gives no passages.
ParsedFile readDigitFile(Source source, const ReadOptions& options);

}  // namespace bbp::formats

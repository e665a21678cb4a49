// Tables with a position and its digits in each row.
#pragma once

#include <optional>
#include <vector>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// Nothing if no line looks like a row or a header. One that looks like a row is read or refused.
// `columns` are the user's; without any, the layout must be evident.
std::optional<ParsedFile> readTable(const Lines& lines, const std::vector<Columns>& columns);

}  // namespace bbp::formats

// y-cruncher's compressed digit files: a header of text, and then 16 hex or 19 decimal digits
// to a word.
#pragma once

#include <string>
#include <string_view>

#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"
#include "bbp/verify/formats/source.h"

namespace bbp::formats {

bool isYcd(std::string_view head);

// These give no passages. Of hex digits they read only the headers and the last digits, and the set
// may begin with any block. One that is missing after that, short or unfinished is refused.
ParsedFile readYcdFile(Source source, const ReadOptions& options);
ParsedFile readYcdFolder(const std::string& path, const ReadOptions& options);

}  // namespace bbp::formats

// Judges the text before and after a passage, so that no digits are left out in silence.
#pragma once

#include <cstdint>
#include <string_view>

#include "bbp/verify/formats/passage_reader.h"
#include "bbp/verify/formats/passage_start.h"
#include "bbp/verify/formats/remark.h"

namespace bbp::formats {

// Adds long numbers to `leftOut`. It refuses more digits than a checksum has.
void judgeTextAbove(std::string_view text, const PassageStart& start, Remark& leftOut);

// `text` follows the `count` digits of the passage. Adds long numbers to `leftOut`. It refuses what
// may be more of the passage, since then the passage has not ended but is damaged.
void judgeTextBelow(std::string_view text, const PassageStart& start, const PassageReader::End& end,
                    std::uint64_t count, Remark& leftOut);

}  // namespace bbp::formats

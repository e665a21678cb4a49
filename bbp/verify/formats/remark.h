// One warning for many lines.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "bbp/util/text.h"
#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// The first of the lines that get the same warning, and how many there are.
struct Remark {
  std::string first;
  std::size_t lines = 0;

  void add(const Line& line, std::string_view words) {
    if (lines++ == 0) first = fmt::format("{}: {}", line.name(), quote(words));
  }

  void warn(ParsedFile& parsed, std::string_view event) const {
    if (lines == 0) return;
    const std::string others = lines > 1 ? fmt::format(" (and {} more like it)", lines - 1) : "";
    parsed.warnings.push_back(fmt::format("{} {}{}", first, event, others));
  }
};

}  // namespace bbp::formats

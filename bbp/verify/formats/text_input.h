// Splits text into lines.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bbp::formats {

struct Line {
  std::size_t number = 1;
  std::string_view text;  // with its blanks, which may be empty cells
  bool ended = true;      // only the last line may lack its end

  // "line 7"
  [[nodiscard]] std::string name() const;

  // What follows the colon, in a line like "Constant:  Pi". `label` is in lower case.
  [[nodiscard]] std::optional<std::string_view> valueOf(std::string_view label) const;
};

using Lines = std::vector<Line>;

// The lines that are not blank. They end with LF, CRLF or CR, and point into `content`.
Lines linesOf(std::string_view content);

std::string lowered(std::string_view words);

}  // namespace bbp::formats

// The file of --positions: one position a line, or a table with a column of them under a heading.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bbp::formats {

// In the file's order, and never empty. "-" is standard input. Throws std::runtime_error, naming
// the file and the line, for a line that is bad or ambiguous, or whose position is past `last`.
std::vector<std::uint64_t> readPositionList(const std::string& path, std::uint64_t last);

}  // namespace bbp::formats

// Decides which cells of a table hold positions and digits. Where that is unclear it refuses, and
// says which --columns would settle it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/verify/formats/read_options.h"
#include "bbp/verify/formats/table_cells.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

// The one that makes the most lines look like rows: tab, ";", "|", ",", ":", two spaces or one.
std::string_view separatorOf(const Lines& lines);

struct Header {
  Cells names;
  Columns columns;
};

// If `cells` name both the position and the digits.
std::optional<Header> headerIn(const Cells& cells);

// Rejoins a position like 1,000,000 that commas have split. If that is ambiguous it refuses, unless
// the user has `given` the columns.
void joinThousands(Cells& cells, const std::optional<Header>& header,
                   const std::vector<Columns>& given);

// Those of the header, or else the first number and the cell beside it. Refuses if another cell
// could as well be the position, or surely holds digits.
Columns evidentColumns(const Cells& cells, const std::optional<Header>& header,
                       std::string_view separator);

// Refuses `headings` that say that the columns hold something else, unless the user has given the
// columns. Returns ExpectedDigits::doubt, which is empty under known names.
std::string doubtOfHeadings(const Cells& headings, const Columns& columns, bool areGiven);

// A cell outside `used` that may hold digits.
std::optional<std::string_view> leftOutDigits(const Cells& cells, const std::vector<Columns>& used,
                                              const std::optional<Header>& header);

}  // namespace bbp::formats

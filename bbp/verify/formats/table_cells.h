// Splits the lines of a table into cells, and reads positions and digits from them, also after a
// spreadsheet has reformatted them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {

using Cells = std::vector<std::string>;

// Trimmed and unquoted, without empty cells at the end. A run of spaces is one separator. Quotes
// end with their line, so that a stray one cannot swallow rows.
Cells cellsOf(std::string_view line, std::string_view separator);

bool isComment(const Line& line);

// The comment that ends a row, with its // or #. It is no part of the cells.
std::string_view commentOf(std::string_view line);

// These test only the shape of a cell, so reading it may still fail.
bool looksLikePosition(std::string_view cell);
bool looksLikeDigits(std::string_view cell);

// Whether digitsIn() can read it.
bool readsAsDigits(std::string_view cell);

// Whether it has eight hex digits in a row that mix letters and numerals, unlike a word or number.
bool holdsHexRun(std::string_view cell);

// The place value of the last figure of a position like 1.23E+06, which is also how a spreadsheet
// shows 1234567. For any other it is 1.
std::uint64_t roundingOf(std::string_view cell);

// The length of the last word of a cell of digits, if that may be the count of the others, or 0.
std::size_t countFiguresIn(std::string_view cell);

// These refuse an ambiguous cell.
std::uint64_t positionIn(std::string_view cell);
std::string digitsIn(std::string_view cell);

// Empty past the end.
std::string_view cellAt(const Cells& cells, std::size_t column);

}  // namespace bbp::formats

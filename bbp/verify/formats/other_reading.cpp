#include "bbp/verify/formats/other_reading.h"

namespace bbp::formats {

std::optional<std::string> otherReadingOf(const ExpectedDigits& row, std::string_view computed) {
  if (computed.starts_with('0') && row.digits.starts_with(computed.substr(1))) {
    return "they match after a 0, which a spreadsheet may have dropped: save the column as text";
  }
  return std::nullopt;
}

}  // namespace bbp::formats

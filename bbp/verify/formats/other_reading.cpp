#include "bbp/verify/formats/other_reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "bbp/verify/formats/hex_text.h"

namespace bbp::formats {
namespace {

// A spreadsheet keeps this many figures of a number, and writes zeros for the rest.
constexpr std::size_t kSpreadsheetFigures = 15;

std::size_t lengthInCommon(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::size_t countDifferences(std::string_view a, std::string_view b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) count += a[i] != b[i] ? 1 : 0;
  return count;
}

// Whether so many digits agree that the row must be in its place, and the others are wrong.
bool isInItsPlace(std::string_view digits, std::string_view computed) {
  const std::size_t same = digits.size() - countDifferences(digits, computed);
  return lengthInCommon(digits, computed) >= 4 || (same >= 3 && 2 * same > digits.size());
}

// How many zeros the digits lack in front, or 0. Whatever takes them for a number drops them all.
std::size_t lostZeros(std::string_view digits, std::string_view computed) {
  const std::size_t zeros = std::min(computed.find_first_not_of('0'), computed.size());
  const bool fits = !digits.starts_with('0') && digits.starts_with(computed.substr(zeros));
  return fits && digits.size() > 1 ? zeros : 0;
}

bool lostLastFigures(std::string_view digits, std::string_view computed) {
  if (digits.size() <= kSpreadsheetFigures || !isAllDecimal(computed)) return false;
  // The last figure that was kept may be rounded.
  return isAllDecimal(digits) && lengthInCommon(digits, computed) + 1 >= kSpreadsheetFigures &&
         digits.find_first_not_of('0', kSpreadsheetFigures) == std::string_view::npos;
}

// The number that ends right digits, if it is their count or the position of their last.
std::optional<std::string_view> trailingCount(const ExpectedDigits& row,
                                              std::string_view computed) {
  const std::string_view digits = row.digits;
  for (std::size_t size = lengthInCommon(digits, computed); size > 0; --size) {
    const std::string_view number = digits.substr(size);
    if (!isAllDecimal(number)) break;
    // Unless a space sets it apart, one wrong digit is no sign of a number.
    const bool isApart = number.size() == row.countFigures;
    if (!isApart && countDifferences(number, computed.substr(size)) < 2) continue;
    const std::uint64_t last = row.position + size - 1;
    // The count of a whole file may include the 3.
    for (const std::uint64_t count : {std::uint64_t{size}, last, last + 1}) {
      if (number == std::to_string(count)) return number;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> otherReadingOf(const ExpectedDigits& row, std::string_view computed) {
  const std::string_view digits = row.digits;
  computed = computed.substr(0, digits.size());
  if (const std::size_t zeros = lostZeros(digits, computed)) {
    return fmt::format(
        "they match after a leading {}, which a spreadsheet or a number format may have dropped: "
        "keep the digits as text",
        std::string(zeros, '0'));
  }
  if (lostLastFigures(digits, computed)) {
    return "they match up to the zeros that a spreadsheet writes after 15 figures: keep the digits "
           "as text";
  }
  if (const auto count = trailingCount(row, computed)) {
    return fmt::format("they match up to the final {}, which seems to be their count: remove it",
                       *count);
  }
  if (row.position == 3 && digits.starts_with("243F")) {
    return "they begin as pi does, so the 3 may be its whole part and no position: write 3.243F, "
           "or position 1";
  }
  if (isInItsPlace(digits, computed)) return std::nullopt;
  if (row.position == 1 && digits.starts_with("324") && computed.starts_with(digits.substr(1))) {
    return "they match without the leading 3: remove it, since position 1 is the 2 of 3.243F";
  }
  if (row.roundedTo > 1) {
    return fmt::format(
        "a spreadsheet may have rounded the position to a multiple of {}: write it in full",
        row.roundedTo);
  }
  if (!row.doubt.empty()) return row.doubt;
  return std::nullopt;
}

}  // namespace bbp::formats

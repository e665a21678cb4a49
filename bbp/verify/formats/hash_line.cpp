#include "bbp/verify/formats/hash_line.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "bbp/util/number.h"
#include "bbp/util/text.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

constexpr std::size_t kMostHashFigures = 19;

// What follows `label`, squeezed. Nothing if that is a sentence, or a word like "Disabled".
std::optional<std::string> statementAfter(const Line& line, std::string_view label) {
  const std::string text = squeezed(line.text);
  const std::size_t at = text.find(label);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view(text).substr(at + label.size());
  const std::string_view statement = trimmed(rest, ":=*`\"");
  const bool isMarked = rest.find_first_of(":=") < rest.find_first_not_of(":=*`\"");
  const bool isValue = statement.starts_with("FLOOR") ||
                       (!statement.empty() && isDecimal(statement.front())) ||
                       (isMarked && (statement.empty() || std::ranges::any_of(rest, isDecimal)));
  return isValue ? std::optional(std::string(statement)) : std::nullopt;
}

}  // namespace

std::optional<int> radixOfHashIn(const Line& line) {
  if (statementAfter(line, "HEXHASH")) return 16;
  if (statementAfter(line, "DECHASH")) return 10;
  return std::nullopt;
}

StatedHash hashIn(const Line& line, std::optional<std::uint64_t> digits) {
  const bool ofHex = radixOfHashIn(line) == 16;
  const std::string_view name = ofHex ? "Hex Hash" : "Dec Hash";
  const std::string_view formula =
      ofHex ? "Floor(|x| * 16^hex) mod (2^61 - 1) =" : "Floor(|x| * 10^dec) mod (2^61 - 1) =";
  const std::string start = squeezed(formula);
  const std::string statement = statementAfter(line, squeezed(name)).value();
  if (start.starts_with(statement)) {
    refuse("the {} has no value: is the text cut off, or wrapped?", name);
  }
  if (!statement.starts_with(start)) {
    refuse("the {} cannot be checked, since it is not given as '{} N': mend or remove the line",
           name, formula);
  }
  if (!digits) {
    refuse("the {} cannot be checked without its length: put the line '{} Digits: N' above it",
           name, ofHex ? "Hexadecimal" : "Decimal");
  }
  const std::string figures = statement.substr(start.size());
  return {*digits, parseNumber(figures), line.name(),
          !line.ended && figures.size() < kMostHashFigures && line.text.ends_with(figures)};
}

}  // namespace bbp::formats

#include "bbp/verify/formats/table_cells.h"

#include <algorithm>
#include <optional>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::size_t kHexRun = 8;

// Besides quotes: how spreadsheets and Markdown keep a cell as text.
constexpr std::string_view kWrapping = " \t\"'=`*";

// People choose positions like 1.25E+15. More figures than that are left over from rounding.
constexpr std::size_t kMostChosenFigures = 3;

// 4.15241E+13, or 4,15241E+13
struct Scientific {
  std::string figures;  // 415241
  std::size_t exponent = 0;

  [[nodiscard]] bool omitsFigures() const { return figures.size() <= exponent; }
};

std::optional<Scientific> scientificIn(std::string_view cell) {
  const std::string number = squeezed(cell);
  const std::size_t mark = number.find("E+");
  if (mark == kNowhere) return std::nullopt;
  std::string figures = number.substr(0, mark);
  if (figures.size() > 1 && figures.find_first_of(".,") != 1) return std::nullopt;
  if (figures.size() > 1) figures.erase(1, 1);
  const std::string exponent = number.substr(mark + 2);
  if (!isAllDecimal(figures) || !isAllDecimal(exponent) || exponent.size() > 3) return std::nullopt;
  return Scientific{figures, std::stoul(exponent)};
}

// With a point for a comma that cannot be one of thousands: 1,00E+06 or 1000000,0.
std::string withDecimalPoint(std::string_view cell) {
  std::string number(cell);
  if (std::ranges::count(number, ',') != 1) return number;
  const std::size_t comma = number.find(',');
  if (scientificIn(number)) number[comma] = '.';
  if (comma > 3 && (number.ends_with(",0") || number.ends_with(",00"))) number.erase(comma);
  return number;
}

bool isDate(std::string_view cell) {
  return std::ranges::count(cell, '-') == 2 && cell.find_first_not_of("0123456789-") == kNowhere;
}

// 2 * 10^15, from the LaTeX $2 \times 10^{15}$ or the HTML 2 * 10<sup>15</sup>.
std::string withoutMarkup(std::string_view cell) {
  std::string number = replaced(replaced(trimmed(cell, "$ "), "\\times", '*'), "\\cdot", '*');
  if (number.find("^{") != kNowhere) number = replaced(replaced(number, "^{", '^'), "}", ' ');
  return std::string(trimmed(replaced(replaced(number, "<sup>", '^'), "</sup>", ' ')));
}

// Without what may end a cell of digits: dots, or a remark in brackets that is not more digits.
std::string_view withoutEnding(std::string_view cell) {
  if (const std::size_t open = cell.find('('); open != kNowhere && cell.ends_with(')')) {
    const std::string_view remark = trimmed(cell.substr(open), "()");
    if (!isMostlyHex(remark) && !holdsHexRun(remark))
      cell = trimmed(cell.substr(0, open), kWrapping);
  }
  if (cell.ends_with("\u2026")) cell.remove_suffix(std::string_view("\u2026").size());
  return cell.ends_with("..") ? cell.substr(0, cell.find_last_not_of('.') + 1) : cell;
}

// Where the quotes that open `rest` close, or 0 if there are none.
std::size_t endOfQuotes(std::string_view rest) {
  const std::size_t open = rest.find_first_not_of(" =");
  if (open == std::string_view::npos || rest[open] != '"') return 0;
  std::size_t close = rest.find('"', open + 1);
  while (close < rest.size() && rest.substr(close).starts_with("\"\"")) {
    close = rest.find('"', close + 2);
  }
  return close < rest.size() ? close : 0;
}

// A spreadsheet writes #REF!, #NAME? or #N/A, in its own language, for a value that it has lost.
bool startsWithLostValue(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t,;|\""));
  return word.ends_with('!') || word.ends_with('?') || word == "#N/A";
}

}  // namespace

Cells cellsOf(std::string_view line, std::string_view separator) {
  line.remove_suffix(commentOf(line).size());
  if (separator == "|" && trimmed(line).starts_with('|')) line = trimmed(line).substr(1);
  Cells cells;
  while (!line.empty()) {
    if (separator.starts_with(' ')) line = trimmed(line);
    const std::string_view cell = line.substr(0, line.find(separator, endOfQuotes(line)));
    cells.emplace_back(trimmed(cell, kWrapping));
    line.remove_prefix(std::min(line.size(), cell.size() + separator.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool isComment(const Line& line) {
  const std::string_view words = trimmed(line.text, " \t\"");
  return (words.starts_with('#') && !startsWithLostValue(words)) || words.starts_with("//");
}

std::string_view commentOf(std::string_view line) {
  std::size_t start = std::min(line.find(" //"), line.find("\t//"));
  // Before the digits, # may name a column or a row.
  if (const std::size_t hash = line.find(" # "); hash < start && holdsHexRun(line.substr(0, hash)))
    start = hash;
  return line.substr(std::min(start, line.size()));
}

bool looksLikePosition(std::string_view cell) {
  std::string plain = replaced(withoutMarkup(cell), "\u2019", '\'');
  if (plain.find("10^") != kNowhere) {
    for (const std::string_view times : kTimesSigns) plain = replaced(plain, times, '^');
  }
  const std::string_view number = trimmed(plain, "+-kKmMgGbBtT");
  if (number.empty() || !isDecimal(number.front()) || !isDecimal(number.back())) return false;
  return number.find_first_not_of("0123456789_,.' ^+-eE") == kNowhere && !isDate(cell) &&
         !isHexLetter(cell.front());
}

bool looksLikeDigits(std::string_view cell) {
  // No later group is longer than the first. In "000 26C65E52" that is the end of a position.
  const std::string_view digits = withoutPrefix(withoutEnding(cell));
  const std::size_t first = std::min(digits.find(' '), digits.size());
  const std::string_view rest = trimmed(digits.substr(first));
  return isMostlyHex(digits) && std::min(rest.find(' '), rest.size()) <= first;
}

bool readsAsDigits(std::string_view cell) { return isAllHex(withoutPrefix(withoutEnding(cell))); }

bool holdsHexRun(std::string_view cell) {
  for (auto end = cell.begin(); end != cell.end();) {
    const auto start = std::find_if(end, cell.end(), isHex);
    end = std::find_if_not(start, cell.end(), isHex);
    const std::string_view run(start, end);
    if (run.size() >= kHexRun && !isAllDecimal(run) && std::ranges::any_of(run, isDecimal)) {
      return true;
    }
  }
  return false;
}

std::uint64_t roundingOf(std::string_view cell) {
  constexpr std::size_t kMostPlaces = 19;
  const std::optional<Scientific> number = scientificIn(cell);
  if (!number || !number->omitsFigures()) return 1;
  const std::size_t places = std::min(number->exponent + 1 - number->figures.size(), kMostPlaces);
  std::uint64_t unit = 1;
  for (std::size_t i = 0; i < places; ++i) unit *= 10;
  return unit;
}

std::size_t countFiguresIn(std::string_view cell) {
  const std::string_view digits = trimmed(withoutPrefix(withoutEnding(cell)));
  const std::size_t space = digits.find_last_of(kSpaces);
  if (space == kNowhere) return 0;
  const std::string count = std::to_string(squeezed(digits.substr(0, space)).size());
  return digits.substr(space + 1) == count ? count.size() : 0;
}

std::uint64_t positionIn(std::string_view cell) {
  if (cell.empty()) refuse("the position is missing: add it, or remove the entry");
  if (isDate(cell)) refuse("{} is a date, not a position", quote(cell));
  if (roundingOf(cell) > 1 &&
      trimmed(scientificIn(cell)->figures, "0").size() > kMostChosenFigures) {
    refuse(
        "position {} looks rounded by a spreadsheet: write it in full, in a column formatted "
        "as text",
        quote(cell));
  }
  const std::uint64_t position =
      parseNumber(withDecimalPoint(withoutMarkup(cell)), kPositionBounds);
  if (position == 0) {
    refuse(
        "there is no position 0: positions count from 1, the 2 of 3.243F; if these count from "
        "0, add 1 to each");
  }
  return position;
}

std::string digitsIn(std::string_view cell) {
  if (scientificIn(cell)) {
    refuse(
        "a spreadsheet has turned the digits into the number {}: enter them again, in a column "
        "formatted as text",
        quote(cell));
  }
  return hexDigitsIn(withoutPrefix(withoutEnding(cell)));
}

std::string_view cellAt(const Cells& cells, std::size_t column) {
  return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
}

}  // namespace bbp::formats

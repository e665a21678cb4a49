#include "bbp/verify/formats/table.h"

#include <algorithm>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hash_line.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/remark.h"
#include "bbp/verify/formats/table_cells.h"
#include "bbp/verify/formats/table_layout.h"

namespace bbp::formats {
namespace {

bool startsWithNumeral(std::string_view cell) { return !cell.empty() && isDecimal(cell.front()); }

bool hasWords(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"-=+:_`") != std::string_view::npos;
}

class TableReader {
 public:
  TableReader(const Lines& lines, std::vector<Columns> given)
      : separator_(separatorOf(lines)), given_(std::move(given)) {
    headerIsAhead_ = std::ranges::any_of(lines, [&](const Line& line) {
      return headerIn(cellsOf(line.text, separator_)).has_value();
    });
  }

  void read(const Line& line) {
    if (radixOfHashIn(line)) {
      refuse("a hash is checked only with y-cruncher's last hex digits: add those, or remove it");
    }
    Cells cells = cellsOf(line.text, separator_);
    std::optional<Header> header = headerIn(cells);
    if (header && (!isComment(line) || parsed_.passages.empty())) {
      header_ = std::move(header);
    } else if (!isComment(line) && hasWords(line.text) && looksLikeData(cells)) {
      readRow(line, std::move(cells));
    } else if (holdsHexRun(line.text) || (!isComment(line) && hasWords(line.text) &&
                                          (header_ || !parsed_.passages.empty()))) {
      skipped_.add(line, line.text);
    } else if (parsed_.passages.empty() && hasWords(line.text) && cells.size() > 1) {
      above_ = std::move(cells);
      aboveMayBeText_ = isComment(line) || separator_ == " ";
    }
  }

  std::optional<ParsedFile> finish() {
    const std::size_t rows = parsed_.passages.size();
    if (rows == 0 && header_) refuse("the table has a header, but no rows of digits");
    if (rows == 0) return std::nullopt;
    requireHex();
    if (!header_ && given_.empty()) refuseRowNumbers();
    if (header_ && given_.empty()) doubtDecimalRows(*header_);
    parsed_.description =
        fmt::format("a table of positions and digits, with {}", counted(rows, "row"));
    skipped_.warn(parsed_, "was skipped, as a note or a comment");
    leftOut_.warn(parsed_, "may be digits, but is not checked");
    rounded_.warn(parsed_, "is taken as exact, though a spreadsheet may have rounded it");
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] bool looksLikeData(const Cells& cells) const {
    const bool hasRun = std::ranges::any_of(cells, holdsHexRun);
    const auto fits = [&](const Columns& columns) {
      const std::string_view position = cellAt(cells, columns.position);
      const std::string_view digits = cellAt(cells, columns.digits);
      if (!header_ && parsed_.passages.empty())
        return looksLikePosition(position) && !digits.empty();
      return startsWithNumeral(position) || looksLikePosition(position) ||
             (digits.size() > 3 && looksLikeDigits(digits));
    };
    if (header_ && given_.empty()) return hasRun || fits(header_->columns);
    const auto number = std::ranges::find_if(cells, looksLikePosition);
    // Titles hold years and versions, so a line above the header needs a stricter test.
    if (headerIsAhead_ && !header_ && parsed_.passages.empty())
      return hasRun && number != cells.end();
    if (!given_.empty()) return hasRun || std::ranges::any_of(given_, fits);
    const auto first = std::ranges::find_if_not(cells, &std::string::empty);
    if (hasRun || first == cells.end()) return hasRun;
    if (number == first || (startsWithNumeral(*first) && first + 1 != cells.end())) return true;
    return number != cells.end() && number + 1 != cells.end() && looksLikeDigits(number[1]) &&
           separator_ != " ";
  }

  void readRow(const Line& line, Cells cells) {
    // A first cell in quotes is whole.
    if (separator_ == "," && !trimmed(line.text).starts_with('"'))
      joinThousands(cells, header_, given_);
    if (cells.size() == 1 && !looksLikePosition(cells[0])) {
      refuse(
          "{} is not a position and digits: write both on one line, with the same tab or comma "
          "between them in every row, or put # before a comment",
          quote(cells[0]));
    }
    const std::vector<Columns> pairs =
        given_.empty() ? std::vector{evidentColumns(cells, header_, separator_)} : given_;
    const std::size_t before = parsed_.passages.size();
    for (const Columns& columns : pairs) {
      const std::string_view position = cellAt(cells, columns.position);
      // Tables side by side need not be of one length.
      const bool isBlank = position.empty() && cellAt(cells, columns.digits).empty();
      if (isBlank && pairs.size() > 1) continue;
      std::string doubt = doubtOfHeadings(headingsOf(cells), columns, !given_.empty());
      parsed_.passages.push_back({.position = positionIn(position),
                                  .digits = digitsOf(cells, columns),
                                  .origin = line.name(),
                                  .roundedTo = roundingOf(position),
                                  .countFigures = countFiguresIn(textOf(cells, columns)),
                                  .doubt = std::move(doubt)});
      if (roundingOf(position) > 1) rounded_.add(line, position);
    }
    if (parsed_.passages.size() == before) refuse("it has nothing where --columns says");
    if (const auto cell = leftOutDigits(cells, pairs, header_)) {
      leftOut_.add(line, *cell);
    } else if (const std::string_view comment = commentOf(line.text); holdsHexRun(comment)) {
      leftOut_.add(line, comment);
    }
  }

  // Without a header, the words above the rows may be headings that name nothing known.
  [[nodiscard]] Cells headingsOf(const Cells& row) const {
    if (header_) return header_->names;
    return aboveMayBeText_ && above_.size() != row.size() ? Cells() : above_;
  }

  static std::string textOf(const Cells& cells, const Columns& columns) {
    std::string text;
    for (std::size_t i = columns.digits; i < cells.size() && i < columns.digits + columns.groups;
         ++i)
      text.append(i == columns.digits ? "" : " ").append(cells[i]);
    return text;
  }

  static std::string digitsOf(const Cells& cells, const Columns& columns) {
    std::string digits = digitsIn(cellAt(cells, columns.digits));
    std::size_t end = std::min(cells.size(), columns.digits + columns.groups);
    while (cells[end - 1].empty()) --end;
    for (std::size_t i = columns.digits + 1; i < end; ++i) digits += digitsIn(cells[i]);
    return digits;
  }

  [[nodiscard]] std::string allDigits() const {
    std::string all;
    for (const ExpectedDigits& expected : parsed_.passages) all += expected.digits;
    return all;
  }

  // A heading like "digits" names no base, and ten hex digits lack a letter once in 110 times.
  void doubtDecimalRows(const Header& header) {
    constexpr std::size_t kLikelyDecimal = 10;
    const std::string all = allDigits();
    const bool isLikely = all.size() >= kLikelyDecimal || all.find("1415") <= 1;
    const bool isZero = all.find_first_not_of('0') == std::string::npos;
    const bool saysHex = lowered(header.names[header.columns.digits]).find("hex") != all.npos;
    if (!isAllDecimal(all) || !isLikely || isZero || saysHex) return;
    for (ExpectedDigits& row : parsed_.passages) {
      if (!row.doubt.empty()) continue;
      row.doubt =
          "no row has a letter from A to F, so the digits may be decimal: if they are hex, head "
          "their column 'hex digits'";
    }
  }

  // Two columns of plain numbers could be anything.
  void requireHex() const {
    const std::string all = allDigits();
    if (looksDecimal(all)) {
      refuse("the digits in this table look decimal, and only hex digits can be checked");
    }
    if (!header_ && given_.empty() && isAllDecimal(all)) {
      refuse(
          "no row has a letter from A to F: if these are hex digits, name the columns of position "
          "and digits, as in --columns 1,2");
    }
  }

  // Rows at positions 1, 2, 3 overlap. If they mostly disagree there, the numbers only count them.
  void refuseRowNumbers() const {
    const std::vector<ExpectedDigits>& rows = parsed_.passages;
    std::size_t shared = 0, same = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i].position != rows[i - 1].position + 1) return;
      const std::size_t size = std::min(rows[i].digits.size(), rows[i - 1].digits.size() - 1);
      shared += size;
      for (std::size_t k = 0; k < size; ++k)
        same += rows[i].digits[k] == rows[i - 1].digits[k + 1] ? 1 : 0;
    }
    if (2 * same >= shared) return;
    refuse(
        "the numbers {} to {} seem to count the rows: give each row the position of its first "
        "digit, or --columns P,D if they are that",
        rows.front().position, rows.back().position);
  }

  std::string_view separator_;
  std::vector<Columns> given_;
  bool headerIsAhead_ = false;
  std::optional<Header> header_;  // the latest, since a title may look like one
  Cells above_;                   // the last words above the first row
  bool aboveMayBeText_ = false;
  ParsedFile parsed_;
  Remark skipped_;
  Remark leftOut_;
  Remark rounded_;
};

}  // namespace

std::optional<ParsedFile> readTable(const Lines& lines, const std::vector<Columns>& columns) {
  TableReader reader(lines, columns);
  for (const Line& line : lines) within(line.name(), [&] { reader.read(line); });
  return reader.finish();
}

}  // namespace bbp::formats

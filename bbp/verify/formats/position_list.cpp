#include "bbp/verify/formats/position_list.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/source.h"
#include "bbp/verify/formats/table_cells.h"
#include "bbp/verify/formats/table_headings.h"

namespace bbp::formats {
namespace {

// Without a heading, or under a single one, a comma can only be one of thousands.
struct ListLayout {
  std::string_view separator = "\t";
  std::size_t column = 0;
  std::size_t columns = 1;
  bool maybeSpaced = false;  // its one heading may be several, parted by spaces
};

constexpr std::string_view kEmptyCells = " \t,;\"";

// A mistyped first position must not pass for a heading.
bool isHeading(std::string_view line) {
  const std::string_view start = trimmed(line, kEmptyCells);
  if (start.starts_with('#') || lowered(start) == "nan" || lowered(start) == "n/a") return false;
  const bool hasNumeral = std::ranges::any_of(start, isDecimal);
  const auto isLetter = [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; };
  return !hasNumeral || (start.size() > 2 && std::ranges::all_of(start.substr(0, 2), isLetter));
}

std::string_view separatorIn(std::string_view heading) {
  for (const std::string_view separator : {"\t", ";", ","}) {
    if (heading.find(separator) != std::string_view::npos) return separator;
  }
  return "\t";
}

// Text above a known heading is a title. Without one, any text may be a bad position. The heading
// may begin with #, as the name of a column of row numbers or as NumPy writes it.
std::optional<Line> takeKnownHeading(Lines& lines) {
  const auto isKnown = [](const std::string& name) {
    return meaningAsPosition(lowered(name)) != Meaning::kUnknown;
  };
  std::optional<Lines::iterator> found;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!isComment(*line) && !isHeading(line->text)) break;
    const Cells names =
        within(line->name(), [&] { return cellsOf(line->text, separatorIn(line->text)); });
    if (std::ranges::none_of(names, isKnown)) continue;
    found = line;
    if (!isComment(*line)) break;
  }
  if (!found) return std::nullopt;
  const Line heading = **found;
  lines.erase(lines.begin(), *found + 1);
  return heading;
}

ListLayout layoutUnder(std::string_view heading) {
  ListLayout layout{separatorIn(heading)};
  const Cells names = cellsOf(heading, layout.separator);
  std::vector<int> fits;
  for (const std::string& name : names)
    fits.push_back(name.empty() ? -1 : fitAsPosition(lowered(name)));
  const auto best = std::ranges::max_element(fits);
  if (best == fits.end() || std::ranges::count(fits, *best) > 1) {
    refuse("it is unclear which column holds the positions: head that one 'position'");
  }
  layout.column = static_cast<std::size_t>(best - fits.begin());
  layout.columns = names.size();
  const std::string& name = names[layout.column];
  if (meaningAsPosition(lowered(name)) == Meaning::kOther) {
    refuse("the column {} will not do: give the position of each first digit, in hex digits from 1",
           quote(name));
  }
  if (*best == 0 && std::ranges::any_of(name, isDecimal)) {
    refuse("{} is neither a position nor a known heading", quote(name));
  }
  if (names.size() == 1) layout.separator = "\t";
  layout.maybeSpaced = names.size() == 1 && name.find(' ') != std::string::npos &&
                       meaningAsPosition(lowered(name)) == Meaning::kUnknown;
  return layout;
}

std::uint64_t positionOnLine(std::string_view line, const ListLayout& layout) {
  if (layout.columns == 1) line = trimmed(line, " \t,;");
  const Cells cells = cellsOf(line, layout.separator);
  if (layout.maybeSpaced && line.find(' ') != std::string_view::npos) {
    refuse("its spaces may part columns or thousands: use tabs or commas between columns");
  }
  if (cells.size() > layout.columns) {
    refuse(
        "it has more cells than there are headings: head the column of positions 'position', and "
        "put a number with commas in quotes");
  }
  if (std::ranges::any_of(cells, [](const std::string& cell) { return lowered(cell) == "total"; }))
    refuse("a total is no position: remove that row");
  return positionIn(withPlainSpaces(cellAt(cells, layout.column)));
}

// Such as "#1,100", whose first cell may be a name.
bool mayBeRow(std::string_view comment, const ListLayout& layout) {
  if (layout.column == 0) return false;
  const Cells cells = cellsOf(comment, layout.separator);
  return cells.size() == layout.columns && looksLikePosition(cells[layout.column]);
}

std::vector<std::uint64_t> positionsIn(std::string_view content, std::uint64_t last) {
  std::vector<std::uint64_t> positions;
  std::optional<ListLayout> layout;
  Lines lines = linesOf(content);
  if (const std::optional<Line> heading = takeKnownHeading(lines)) {
    layout = within(heading->name(), [&] { return layoutUnder(heading->text); });
  }
  for (const Line& line : lines) {
    const bool hintsAtSeparator = !layout && line.text.starts_with("sep=");  // for Excel
    if (trimmed(line.text, kEmptyCells).empty() || hintsAtSeparator) continue;
    within(line.name(), [&] {
      if (isComment(line)) {
        if (layout && mayBeRow(line.text, *layout))
          refuse("it may be a row or a comment: remove the # or the line");
        return;
      }
      if (!layout && isHeading(line.text)) return void(layout = layoutUnder(line.text));
      if (!layout) layout.emplace();
      positions.push_back(positionOnLine(line.text, *layout));
      if (positions.back() > last)
        refuse("the digits from position {} pass 1e18", positions.back());
    });
  }
  if (positions.empty()) refuse("it holds no position");
  return positions;
}

}  // namespace

std::vector<std::uint64_t> readPositionList(const std::string& path, std::uint64_t last) {
  return within(nameOfInput(path), [&] {
    constexpr std::size_t kMostBytes = kMostMebibytes << 20;
    Source source = Source::open(path);
    const std::string_view content = source.view(0, kMostBytes + 1);
    if (content.size() > kMostBytes) refuse("it is larger than {} MiB", kMostMebibytes);
    return positionsIn(content, last);
  });
}

}  // namespace bbp::formats

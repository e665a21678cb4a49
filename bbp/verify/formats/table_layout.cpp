#include "bbp/verify/formats/table_layout.h"

#include <algorithm>
#include <array>
#include <string>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/table_headings.h"

namespace bbp::formats {
namespace {

// The first cell with the highest score, other than `taken`.
std::optional<std::size_t> bestFit(const Cells& cells, int (*fit)(std::string_view),
                                   std::optional<std::size_t> taken = std::nullopt) {
  std::optional<std::size_t> best;
  int most = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int here = i == taken ? 0 : fit(lowered(trimmed(cells[i], "# ")));
    if (here > most) best = i;
    most = std::max(most, here);
  }
  return best;
}

std::size_t firstNumber(const Cells& cells) {
  return static_cast<std::size_t>(std::ranges::find_if(cells, looksLikePosition) - cells.begin());
}

bool isThousands(std::string_view cell) { return cell.size() == 3 && isAllDecimal(cell); }

bool isLongDigits(std::string_view cell) { return cell.size() > 3 && looksLikeDigits(cell); }

// In a tie the earlier wins, since the later ones also occur inside cells.
constexpr std::array<std::string_view, 7> kSeparators{"\t", ";", "|", ",", ":", "  ", " "};

constexpr std::size_t kSampledLines = 1000;

// How much `cells` look like a row. A cell of up to three digits scores less, since it may be a
// group of the position.
int rowScore(const Cells& cells) {
  if (headerIn(cells)) return 1;
  const auto position = std::ranges::find_if(cells, looksLikePosition);
  int score = 0;
  for (auto cell = cells.begin(); position != cells.end() && cell != cells.end(); ++cell) {
    if (cell == position || !looksLikeDigits(*cell)) continue;
    score = std::max(score, (cell->size() > 3 ? 4 : 2) + (readsAsDigits(*cell) ? 1 : 0));
  }
  return score;
}

std::string nameAt(const std::optional<Header>& header, std::size_t column) {
  return header ? lowered(trimmed(cellAt(header->names, column), "# ")) : "";
}

std::optional<std::uint64_t> wholeNumberIn(std::string_view cell) {
  try {
    return looksLikePosition(cell) ? std::optional(positionIn(cell)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// As --columns takes them.
std::string spelled(const Columns& columns) {
  return fmt::format("{},{}{}", columns.position + 1, columns.digits + 1,
                     columns.groups > 1 ? fmt::format("-{}", columns.digits + columns.groups) : "");
}

// Whether a cell other than the chosen ones is more than a word, a year or a count.
bool surelyHoldsDigits(const Cells& cells, std::size_t column, const Columns& chosen,
                       const std::optional<Header>& header) {
  constexpr std::size_t kLongNumber = 8;
  const std::string_view cell = withoutPrefix(cells[column]);
  const std::string_view word = cell.substr(0, cell.find(' '));
  if (holdsHexRun(word) && isMostlyHex(word)) return true;
  if (!isAllHex(cell)) return false;
  if (holdsHexRun(squeezed(cell))) return true;
  const bool follows = column == chosen.digits + 1;
  const bool isLikeGroup = follows && cell.size() == cellAt(cells, chosen.digits).size();
  if (header && column >= header->names.size()) return true;
  const std::string name = nameAt(header, column);
  if (!name.empty()) {
    return (fitAsDigits(name) > 0 && cell.size() > 3) ||
           (isLikeGroup && cell.size() >= kLongNumber);
  }
  const bool isMixed = !isAllDecimal(cell) && std::ranges::any_of(cell, isDecimal);
  return isLikeGroup || cell.size() >= kLongNumber || (isMixed && (follows || cell.size() > 3));
}

[[noreturn]] void refuseMoreDigits(const Cells& cells, std::size_t column, const Columns& chosen) {
  const std::string_view digits = cellAt(cells, chosen.digits);
  const std::string_view before = column > 0 ? cellAt(cells, column - 1) : "";
  std::string advice;
  if (column == chosen.digits + 1 && wholeNumberIn(digits) &&
      digits.size() != cells[column].size()) {
    advice =
        fmt::format("{} if {} is their position", spelled({chosen.digits, column}), quote(digits));
  } else if (column == chosen.digits + 1) {
    std::size_t end = column + 1;
    while (end != chosen.position && isAllHex(withoutPrefix(cellAt(cells, end)))) ++end;
    advice = spelled({chosen.position, chosen.digits, end - chosen.digits}) +
             " if they are groups of one passage";
  } else if (column > std::max(chosen.position, chosen.digits) + 1 && wholeNumberIn(before)) {
    advice = fmt::format("{},{} if {} is their position", spelled(chosen),
                         spelled({column - 1, column}), quote(before));
  } else {
    advice = spelled({chosen.position, column}) + " to check them instead";
  }
  refuse(
      "column {} may hold digits too, {}: give --columns {}, or --columns {} if {} is all the "
      "digits",
      column + 1, quote(cells[column]), advice, spelled(chosen), quote(digits));
}

[[noreturn]] void refuseTwoPositions(const Cells& cells, std::size_t other, const Columns& chosen) {
  refuse(
      "the position may be {} or {}: give --columns {} for the one, or --columns {} for the other",
      quote(cellAt(cells, chosen.position)), quote(cells[other]), spelled(chosen),
      spelled({other, chosen.digits}));
}

// Without a header, only a year or the count of the digits cannot be meant as the position.
void refuseOtherPositions(const Cells& cells, const Columns& chosen) {
  constexpr Bounds kYears{1900, 2099};
  const std::optional<std::uint64_t> position = wholeNumberIn(cellAt(cells, chosen.position));
  const std::size_t count = squeezed(withoutPrefix(cellAt(cells, chosen.digits))).size();
  for (std::size_t i = 0; position && i < cells.size(); ++i) {
    const std::optional<std::uint64_t> other = wholeNumberIn(cells[i]);
    if (!other || i == chosen.position || i == chosen.digits) continue;
    const bool isYear = kYears.least <= *other && *other <= kYears.most && *position > kYears.most;
    if (isYear || (*other == count && *position > count)) continue;
    refuseTwoPositions(cells, i, chosen);
  }
}

// Unlike the hash of a commit, y-cruncher's is a long decimal number.
void refuseHashes(const Cells& cells, const Header& header) {
  constexpr std::size_t kFewestFigures = 12;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!nameAt(header, i).ends_with("hash") || cells[i].size() < kFewestFigures ||
        !isAllDecimal(cells[i]))
      continue;
    refuse(
        "the column {} cannot be checked in a table: give --columns {} to check the digits alone",
        quote(header.names[i]), spelled(header.columns));
  }
}

// Of two columns that are named alike, like "old position" and "new position", neither is chosen.
void refuseEqualNames(const Cells& cells, const Header& header) {
  const Columns& chosen = header.columns;
  const int fit = fitAsPosition(nameAt(header, chosen.position));
  for (std::size_t i = chosen.position + 1; i < cells.size(); ++i) {
    if (i == chosen.digits || fitAsPosition(nameAt(header, i)) < fit || !wholeNumberIn(cells[i]))
      continue;
    refuseTwoPositions(cells, i, chosen);
  }
}

Columns columnsWithoutHeader(const Cells& cells, std::string_view separator) {
  const std::size_t position = firstNumber(cells);
  if (position == cells.size()) {
    if (separator != " " && separator != ":")
      return {};  // the first two cells are then the ones refused
    refuse(
        "it has digits, but no position beside them: write both on one line, or put the digits "
        "alone in a file and give --from POS");
  }
  const bool digitsLead = position > 0 && isAllHex(withoutPrefix(cells[position - 1])) &&
                          !looksLikeDigits(cellAt(cells, position + 1));
  const Columns columns{position, digitsLead ? position - 1 : position + 1};
  // In running text a number may be anything, and after digits it may be their count.
  const bool isText = separator == " " || separator == ":";
  const bool mayBeCount =
      digitsLead && wholeNumberIn(cells[position]).value_or(0) <= cells[columns.digits].size();
  if ((isText && position > 0) || mayBeCount) {
    refuse(
        "{} may not be a position: give --columns {} if it is that of the first digit, or put the "
        "digits alone in a file and give --from POS",
        quote(cells[position]), spelled(columns));
  }
  return columns;
}

}  // namespace

std::string_view separatorOf(const Lines& lines) {
  const auto score = [&](std::string_view separator) {
    int total = 0;
    for (std::size_t i = 0; i < std::min(lines.size(), kSampledLines); ++i) {
      if (!isComment(lines[i])) total += rowScore(cellsOf(lines[i].text, separator));
    }
    return total;
  };
  return *std::ranges::max_element(kSeparators, {}, score);
}

std::optional<Header> headerIn(const Cells& cells) {
  if (std::ranges::any_of(cells, looksLikePosition) || std::ranges::any_of(cells, holdsHexRun)) {
    return std::nullopt;
  }
  const auto position = bestFit(cells, fitAsPosition);
  const auto digits = bestFit(cells, fitAsDigits, position);
  if (!position || !digits) return std::nullopt;
  return Header{cells, {*position, *digits}};
}

void joinThousands(Cells& cells, const std::optional<Header>& header,
                   const std::vector<Columns>& given) {
  const std::size_t first = firstNumber(cells);
  const Columns evident = header ? header->columns : Columns{first, first + 1};
  const Columns columns = given.empty() ? evident : given.front();
  const std::size_t width = header ? header->names.size() : first + 2;
  const std::string_view lead = cellAt(cells, columns.position);
  if (lead.size() > 3 || !isAllDecimal(lead)) return;
  const auto from = cells.begin() + static_cast<std::ptrdiff_t>(columns.position) + 1;
  const auto to = std::find_if_not(from, cells.end(), isThousands);
  const auto groups = static_cast<std::size_t>(to - from);
  if (groups == 0) return;

  const bool digitsFollow = columns.digits > columns.position;
  const bool readsJoined =
      isLongDigits(cellAt(cells, columns.digits + (digitsFollow ? groups : 0)));
  const bool readsApart = cells.size() <= width && (!readsJoined || !digitsFollow);
  if (readsApart) return;

  std::string joined(lead);
  for (auto group = from; group != to; ++group) joined.append(",").append(*group);
  // A cell that begins with 0 must be a group of a longer number.
  const bool isSure =
      joined.find(",0") != std::string::npos || (header && cells.size() == width + groups);
  if (readsJoined && isSure) {
    cells[columns.position] = joined;
    cells.erase(from, to);
  } else if (given.empty()) {
    refuse(
        "{} may be one position or several cells: put it in quotes, or name the columns with "
        "--columns P,D",
        quote(joined));
  }
}

Columns evidentColumns(const Cells& cells, const std::optional<Header>& header,
                       std::string_view separator) {
  const Columns chosen = header ? header->columns : columnsWithoutHeader(cells, separator);
  if (!looksLikePosition(cellAt(cells, chosen.position)) && !header) return chosen;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i == chosen.position || i == chosen.digits) continue;
    // Single spaces also stand between groups, of any length.
    const bool mayBeGroup = separator == " " && i == chosen.digits + 1 && isAllHex(cells[i]);
    if (mayBeGroup || surelyHoldsDigits(cells, i, chosen, header))
      refuseMoreDigits(cells, i, chosen);
  }
  if (header) {
    refuseEqualNames(cells, *header);
    refuseHashes(cells, *header);
  } else {
    refuseOtherPositions(cells, chosen);
  }
  return chosen;
}

std::string doubtOfHeadings(const Cells& headings, const Columns& columns, bool areGiven) {
  const std::string_view position = cellAt(headings, columns.position);
  const std::string_view digits = cellAt(headings, columns.digits);
  const Meaning ofPosition = meaningAsPosition(lowered(trimmed(position, "#/ ")));
  const Meaning ofDigits = meaningAsDigits(lowered(digits));
  std::string objection;
  if (ofPosition == Meaning::kOther) {
    objection = fmt::format(
        "the column {} will not do: give the position of each row's first digit, counted in hex "
        "digits from 1",
        quote(position));
  }
  if (ofDigits == Meaning::kOther) {
    objection = fmt::format("the column {} will not do: only hex digits can be checked in a table",
                            quote(digits));
  }
  if (areGiven) return objection;
  if (!objection.empty()) refuse("{}", objection);
  const bool doubtsPosition = ofPosition == Meaning::kUnknown && !position.empty();
  if (!doubtsPosition && (ofDigits == Meaning::kUsual || digits.empty())) return "";
  return fmt::format(
      "the heading {} is not a known name: if the rows hold hex digits and the position of the "
      "first, counted from 1, give --columns {}",
      quote(doubtsPosition ? position : digits), spelled(columns));
}

std::optional<std::string_view> leftOutDigits(const Cells& cells, const std::vector<Columns>& used,
                                              const std::optional<Header>& header) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    bool isUsed = false, follows = false;
    for (const Columns& columns : used) {
      const std::size_t end = columns.digits + columns.groups;
      isUsed = isUsed || i == columns.position || (columns.digits <= i && i < end);
      follows = follows || i == end;
    }
    const bool mayBeGroup = follows && isAllHex(cells[i]) && nameAt(header, i).empty();
    if (!isUsed && (mayBeGroup || holdsHexRun(cells[i]))) return cells[i];
  }
  return std::nullopt;
}

}  // namespace bbp::formats

#include "bbp/verify/formats/digit_lists.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/table_cells.h"

namespace bbp::formats {
namespace {

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view gaps) {
  std::vector<std::string_view> words;
  while (!(text = trimmed(text, gaps)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(gaps)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

constexpr std::string_view kCellGaps = " \t\r\v\f,;\"";

// Without comments, or a first line of headings.
Lines rowsOfBFile(Lines lines) {
  std::erase_if(lines, isComment);
  if (!lines.empty() && std::ranges::none_of(lines.front().text, isDecimal)) {
    lines.erase(lines.begin());
  }
  return lines;
}

// The digits of the first rows, like "3 1 4 1 5 ".
std::string startOfBFile(const Lines& rows) {
  constexpr std::size_t kTellingRows = 5;
  std::string start;
  for (std::size_t i = 0; i < std::min(rows.size(), kTellingRows); ++i) {
    const auto words = wordsOf(rows[i].text, kCellGaps);
    // Rows that begin elsewhere are a table of hex digits.
    if (words.size() != 2 || (i == 0 && words[0] != "0" && words[0] != "1")) break;
    start.append(words[1]).append(" ");
  }
  return start;
}

}  // namespace

std::optional<std::string> digitsOfWords(const Lines& lines) {
  std::vector<std::pair<const Line*, std::string_view>> words;
  for (const Line& line : lines) {
    for (const std::string_view word : wordsOf(line.text, " \t,;{}[]")) {
      if (!word.starts_with("0x") && !word.starts_with("0X")) return std::nullopt;
      if (word.find('.') != std::string_view::npos) return std::nullopt;
      words.emplace_back(&line, trimmed(word.substr(2), "uUlL"));
    }
  }
  if (words.empty()) return std::nullopt;
  std::string digits;
  for (const auto& [line, word] : words) {
    if (word.size() != words.front().second.size()) {
      refuse("{}: {} is not as long as the first word: write each with its leading zeros",
             line->name(), quote(word));
    }
    digits += within(line->name(), [text = word] { return hexDigitsIn(text); });
  }
  return digits;
}

bool startsLikeBFile(const Lines& lines) {
  const std::string start = startOfBFile(rowsOfBFile(lines));
  return start == "3 2 4 3 15 " || start == "3 1 4 1 5 " || start == "1 4 1 5 9 ";
}

std::optional<std::string> digitsOfBFile(const Lines& lines) {
  if (!startsLikeBFile(lines)) return std::nullopt;
  const Lines rows = rowsOfBFile(lines);
  std::string digits;
  std::optional<std::uint64_t> above;
  for (const Line& row : rows) {
    within(row.name(), [&] {
      const auto words = wordsOf(row.text, kCellGaps);
      if (words.size() != 2) refuse("{} is not an index and a digit", quote(row.text));
      const std::uint64_t index = parseNumber(words[0]);
      if (above && index != *above + 1) refuse("index {} does not follow {}", index, *above);
      above = index;
      digits += fmt::format("{:X}", parseNumber(words[1], {0, 15}));
    });
  }
  return fmt::format("3.{}", digits.substr(digits.starts_with('3') ? 1 : 0));
}

}  // namespace bbp::formats

#include "bbp/verify/formats/passage_layout.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {
namespace {

constexpr std::size_t kLongestLabel = 60;
constexpr std::size_t kMostLabelDigits = 18;
constexpr std::size_t kLayoutBytes = 4096;

// After fewer digits, a short group may well equal their count.
constexpr std::uint64_t kTellingCount = 40;

// The counts of a block fit in a byte, which gives vector code the most lanes.
constexpr std::size_t kBlockBytes = 240;

template <class Test>
std::size_t lengthWhile(std::string_view text, Test test) {
  constexpr std::size_t kStep = 32;
  std::size_t at = 0;
  for (const std::size_t step : {8 * kStep, kStep}) {
    for (; at + step <= text.size(); at += step) {
      std::uint8_t failed = 0;
      for (std::size_t i = 0; i < step; ++i)
        failed |= static_cast<std::uint8_t>(!test(text[at + i]));
      if (failed != 0) break;
    }
  }
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

// Takes a number like 1,000 or 1 000 from the start of `text`.
std::optional<std::uint64_t> takeNumber(std::string_view& text) {
  const auto isGroup = [&] {
    return std::string_view(",.' _").find(text[0]) != std::string_view::npos &&
           lengthWhile(text.substr(1, 4), isDecimal) == 3;
  };
  std::uint64_t value = 0;
  std::size_t digits = 0;
  for (; !text.empty() && (isDecimal(text[0]) || isGroup()); text.remove_prefix(1)) {
    if (!isDecimal(text[0])) continue;
    value = 10 * value + static_cast<std::uint64_t>(text[0] - '0');
    ++digits;
  }
  return digits <= kMostLabelDigits ? std::optional(value) : std::nullopt;
}

std::string_view fromDecimal(std::string_view text) {
  return {std::ranges::find_if(text, isDecimal), text.end()};
}

std::string lettersOf(std::string_view text) {
  std::string letters;
  std::ranges::copy_if(text, std::back_inserter(letters), isLetter);
  return letters;
}

// Other words may be damage, or hex digits. Those of other scripts can be neither.
bool hasOnlyWordsOfLabel(std::string_view text) {
  constexpr std::string_view kWords =
      " block decimal decimals digit digits first from hex line next of offset pi place places "
      "pos position row th to total ";
  if (std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0 || isControlByte(c); }) &&
      printable(text, kSpaces) != text) {
    return false;
  }
  for (const char* at = text.begin();
       (at = std::find_if(at, text.end(), isLetter)) != text.end();) {
    const std::string_view word(at, std::find_if_not(at, text.end(), isLetter));
    if (kWords.find(' ' + lowered(word) + ' ') == std::string_view::npos) return false;
    at = word.end();
  }
  return true;
}

// What may be a label at the start of a line, without its mark.
std::string_view beforeMark(std::string_view line, char mark) {
  const std::string_view start = line.substr(0, kLongestLabel);
  const auto number = static_cast<std::size_t>(fromDecimal(start).data() - start.data());
  const std::size_t end =
      start.find_first_of(mark == ' ' ? kGaps : std::string_view(&mark, 1), number);
  return start.substr(0, end == std::string_view::npos ? 0 : end);
}

std::string separatorsIn(std::string_view text, const Layout& layout) {
  constexpr std::ptrdiff_t kRepeats = 3;
  const Lines lines = linesOf(text);
  const auto beginsLines = [&](char c) {
    return lines.size() > 2 && trimmed(lines[1].text)[0] == c && trimmed(lines[2].text)[0] == c &&
           layout.digitsIn(lines[1].text) > lines[1].text.size() / 2;
  };
  text = text.substr(0, lengthWhile(text, [&](char c) {
                       return layout.isDigit(c) || isGap(c) ||
                              kGroupMarks.find(c) != std::string_view::npos;
                     }));
  while (!text.empty() && !layout.isDigit(text.back())) text.remove_suffix(1);
  std::string separators;
  std::ranges::copy_if(kGroupMarks, std::back_inserter(separators), [&](char c) {
    return std::ranges::count(text, c) >= kRepeats || beginsLines(c);
  });
  return separators;
}

// A label must give the position on the second and third lines, or count them.
bool hasLabelsBefore(const Layout& layout, const Lines& lines) {
  std::uint64_t count = layout.digitsIn(lines[0].text.substr(0, layout.runIn(lines[0].text)));
  if (count < kShortestLine) return false;
  bool arePositions = true;
  bool areSetApart = true;
  bool areLong = true;
  std::vector<std::uint64_t> numbers;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view digits = layout.withoutLabelBefore(lines[i].text);
    const std::size_t more = layout.digitsIn(digits.substr(0, layout.runIn(digits)));
    if (digits.size() == lines[i].text.size() || more == 0) break;
    const std::string_view word = trimmed(beforeMark(lines[i].text, *layout.markBefore));
    const Label label = labelIn(word).value();
    const bool isLikeGroup = layout.markBefore == ' ' &&
                             lines[i].text[lines[i].text.size() - digits.size() - 1] == ' ' &&
                             !isGap(digits[0]) &&
                             std::min(digits.find_first_of(kGaps), digits.size()) <= word.size();
    areSetApart = areSetApart && !isLikeGroup;
    areLong = areLong && word.size() > 3;
    arePositions = arePositions && (label.fits(count) || label.fits(count + more));
    count += more;
    numbers.push_back(label.first);
  }
  // A group of digits may fit by chance, but hardly a long one, twice.
  if (numbers.size() < 2) return !numbers.empty() && arePositions && areSetApart;
  return arePositions ? areSetApart || areLong : areSetApart && numbers[1] == numbers[0] + 1;
}

void findLabelsBefore(Layout& layout, const Lines& lines) {
  for (const char mark : std::string_view(":|)] ")) {
    layout.markBefore = mark;
    layout.wordsBefore = mark == ' ' ? "" : lettersOf(beforeMark(lines[1].text, mark));
    if (hasLabelsBefore(layout, lines)) return;
  }
  layout.markBefore.reset();
}

void findLabelsAfter(Layout& layout, const Lines& lines) {
  std::array<char, 2> marks{};
  std::array<bool, 2> fit{};
  std::uint64_t count = 0;
  std::uint64_t firstCount = 0;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const std::string_view line = i == 0 ? lines[i].text : layout.withoutLabelBefore(lines[i].text);
    const std::string_view rest = line.substr(layout.runIn(line));
    const std::string_view text = rest.empty() ? lastWordOf(line) : rest;
    const std::optional<Label> label = labelIn(text);
    if (!label || (!rest.empty() && isLetter(rest[0]))) break;
    count += layout.digitsIn({line.data(), text.data()});
    if (count < kShortestLine) break;
    if (i == 0) firstCount = count;
    marks[i] = rest.empty() ? ' ' : rest[0];
    fit[i] = label->fits(count);
  }
  const bool repeats = marks[0] != '\0' && marks[0] == marks[1];
  const bool isMarked = std::string_view(":|#/([<;").find(marks[0]) != std::string_view::npos;
  if (isMarked ? repeats || fit[0] : repeats && fit[0] && fit[1]) {
    layout.markAfter = marks[0];
    if (fit[0]) layout.lineDigits = firstCount;
  }
}

// As after each thousand digits.
void findOccasionalCounts(Layout& layout, const Lines& lines) {
  std::uint64_t count = 0;
  std::size_t group = 0;
  for (const Line& line : lines) {
    if (!line.ended || layout.runIn(line.text) < line.text.size()) return;
    const std::string_view word = lastWordOf(line.text);
    count += layout.digitsIn({line.text.data(), word.data()});
    const bool isCount = word == std::to_string(count) || word == std::to_string(count + 1);
    if (isCount && count >= kTellingCount && word.size() != group && &line != &lines.back()) {
      layout.groupDigits = group;
      return;
    }
    count += word.size();
    group = word.size();
  }
}

}  // namespace

std::optional<Label> labelIn(std::string_view text) {
  text = trimmed(text);
  if (text.size() > kLongestLabel) return std::nullopt;
  if (!hasOnlyWordsOfLabel(text)) return std::nullopt;
  text = fromDecimal(text);
  if (text.empty()) return std::nullopt;
  const std::optional<std::uint64_t> first = takeNumber(text);
  std::optional<std::uint64_t> last = first;
  if (const std::string_view rest = fromDecimal(text); !rest.empty()) {
    const std::string_view between = trimmed({text.data(), rest.data()});
    if (between != "-" && between != "\u2013" && between != ".." && between != "to") {
      return std::nullopt;
    }
    text = rest;
    last = takeNumber(text);
  }
  if (!first || !last || *last < *first || !fromDecimal(text).empty()) return std::nullopt;
  return Label{*first, *last};
}

Layout Layout::of(std::string_view text, int radix) {
  Layout layout{radix};
  layout.separators = separatorsIn(layout.withPlainGaps(text.substr(0, kLayoutBytes)), layout);
  const std::string plain = layout.withPlainGaps(text.substr(0, kLayoutBytes));
  const Lines lines = linesOf(plain);
  if (lines.size() < 2) return layout;
  const Lines firstLines(lines.begin(),
                         lines.begin() + std::min<std::ptrdiff_t>(std::ssize(lines), 3));
  findLabelsBefore(layout, firstLines);
  findLabelsAfter(layout, firstLines);
  if (!layout.hasLabels()) findOccasionalCounts(layout, lines);
  return layout;
}

std::size_t Layout::digitsIn(std::string_view text) const {
  std::size_t digits = 0;
  const unsigned char letters = radix == 10 ? 0 : 6;
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    std::uint8_t inBlock = 0;
    for (const char c : text.substr(at, kBlockBytes)) {
      const bool isLetterDigit = static_cast<unsigned char>((c | ' ') - 'a') < letters;
      inBlock = static_cast<std::uint8_t>(inBlock + (isDecimal(c) != isLetterDigit ? 1 : 0));
    }
    digits += inBlock;
  }
  return digits;
}

std::size_t Layout::runIn(std::string_view text) const {
  if (radix == 10) return lengthWhile(text, [](char c) { return isDecimal(c) != isGap(c); });
  return lengthWhile(text, [](char c) { return isHex(c) != isGap(c); });
}

std::string Layout::withPlainGaps(std::string_view text) const {
  std::string plain(text);
  const auto blank = [&](std::string_view gap) {
    for (std::size_t at = 0; (at = plain.find(gap, at)) != std::string::npos;) {
      plain.replace(at, gap.size(), gap.size(), ' ');
    }
  };
  for (const std::string_view gap : kWideSpaces) blank(gap);
  for (const std::string_view gap : {"\uFEFF", "\\n", "<br>", "<br/>", "<br />", "&nbsp;"})
    blank(gap);
  for (const char separator : separators) std::ranges::replace(plain, separator, ' ');
  return plain;
}

std::string_view Layout::withoutLabelBefore(std::string_view line) const {
  if (!markBefore) return line;
  const std::string_view label = beforeMark(line, *markBefore);
  if (!labelIn(label) || lettersOf(label) != wordsBefore) return line;
  const std::string_view rest = line.substr(label.size() + 1);
  return trimmed(rest).empty() ? line : rest;
}

std::string_view lastWordOf(std::string_view line) {
  line = trimmed(line, kGaps);
  return line.substr(line.find_last_of(kGaps) + 1);
}

}  // namespace bbp::formats

#include "bbp/verify/formats/surroundings.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>

#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hash_line.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

// In digits. A shorter number is a count, a date or a version.
constexpr std::size_t kLongNumber = 10;
constexpr std::size_t kMachineNumber = 20;  // the most that a double or an integer prints
constexpr std::size_t kLongestChecksum = 128;

// Hex or decimal digits, perhaps in groups.
struct Run {
  std::string_view before;  // the line up to it
  std::string digits;

  [[nodiscard]] bool isFraction() const {
    return before.size() > 1 && (before.back() == '.' || before.back() == ',') &&
           isDecimal(before[before.size() - 2]);
  }

  [[nodiscard]] bool beginsAsPi() const {
    return isFraction() && startsLikePi(std::string(before.substr(before.size() - 2)) + digits);
  }

  // Such as 0.0312459468 seconds.
  [[nodiscard]] bool isMeasurement() const {
    return isFraction() && digits.size() <= kMachineNumber && isAllDecimal(digits) && !beginsAsPi();
  }

  // Its last digit may be rounded.
  [[nodiscard]] bool repeats(const PassageStart& start) const {
    return isFraction() && start.firstDigits.starts_with(digits.substr(0, digits.size() - 1));
  }
};

std::vector<Run> longRunsIn(std::string_view line) {
  std::vector<Run> runs;
  std::string_view last;  // the last group of the last run
  for (const char* at = line.begin(); (at = std::find_if(at, line.end(), isHex)) != line.end();) {
    const std::string_view group(at, std::find_if_not(at, line.end(), isHex));
    const bool isInWord = (at != line.begin() && isLetter(at[-1])) ||
                          (group.end() != line.end() && isLetter(*group.end()));
    const std::string_view gap(runs.empty() ? at : last.end(), at);
    const bool isNextOfList = group.size() == last.size() && std::ranges::all_of(gap, isGap);
    if (group.size() >= kLongNumber ||
        (!isInWord && (isNextOfList || std::ranges::any_of(group, isDecimal)))) {
      if (gap != " " && !isNextOfList) runs.push_back({{line.begin(), at}, ""});
      runs.back().digits += squeezed(group);
      last = group;
    }
    at = group.end();
  }
  // Eight hex digits are a passage in a table.
  std::erase_if(runs, [](const Run& run) {
    return run.digits.size() < (isAllDecimal(run.digits) ? kLongNumber : 8);
  });
  return runs;
}

bool namesChecksum(std::string_view text) {
  const std::string words = lowered(text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"sha", "md5", "hash", "sum", "crc", "last"},
      [&](std::string_view word) { return words.find(word) != std::string::npos; });
}

// Digits with only a label, punctuation or an exponent around them, or with one stray letter.
bool looksLikeMoreDigits(std::string_view line, const Layout& layout) {
  line = layout.withoutLabelBefore(line);
  const std::string_view run = line.substr(0, layout.runIn(line));
  if (layout.digitsIn(run) > 0 && isGap(run.back()) && labelIn(line.substr(run.size())))
    return true;
  std::size_t others = 0;
  std::size_t letters = 0;
  for (const char c : line) {
    if (layout.isDigit(c) || isGap(c) || (c & 0xC0) == 0x80) continue;
    ++others;
    if ((isLetter(c) && (c | ' ') != 'e' && (c | ' ') != 'p') || (c & 0x80) != 0) ++letters;
  }
  if (std::ranges::none_of(line, isDecimal)) return letters == 0 && layout.digitsIn(line) > 0;
  const bool isDate = std::ranges::any_of(std::string_view("-/:"), [&](char mark) {
    return std::ranges::count(line, mark) == 2 && longRunsIn(line).empty();
  });
  return others <= 1 || (letters == 0 && !isDate) ||
         (letters == 1 && std::ranges::adjacent_find(line, [](char c, char next) {
                            return isLetter(c) && isDecimal(next);
                          }) != line.end());
}

// The first line after the digits may be a short last line of them, and damaged.
bool looksLikeLastLine(std::string_view line, const Layout& layout, std::uint64_t count) {
  const auto areLetters = [](char c, char next) {
    return isLetter(c) && isLetter(next) && !isHex(next);
  };
  const bool hasWord = std::ranges::adjacent_find(line, areLetters) != line.end();
  if (layout.markBefore && !hasWord) {
    const char* const number = std::ranges::find_if(line, isDecimal);
    const auto label = labelIn({number, std::find_if_not(number, line.end(), isDecimal)});
    if (label && label->fits(count)) return true;
  }
  line = trimmed(layout.withoutLabelBefore(line));
  const std::string_view word = line.substr(0, line.find_first_of(kGaps));
  const std::string_view rest = trimmed(line.substr(word.size()));
  const std::size_t run = layout.runIn(word);
  if (run < word.size()) {
    const bool isMistyped = word.size() > 1 && layout.digitsIn(word) + 1 == word.size();
    return (isMistyped && layout.markAfter && labelIn(rest)) ||
           (isDecimal(word[0]) && word[run] >= 'A' && word[run] <= 'Z');
  }
  if (const auto label = labelIn(word); label && label->fits(count)) return false;
  if (std::ranges::none_of(word, isDecimal) && !rest.empty() && isLetter(rest[0])) return false;
  return layout.hasLabels() || !isAllDecimal(word) || rest.empty() || !isLetter(rest[0]);
}

// A letter or two of another encoding is still text.
bool isGarbage(std::string_view line) {
  return std::ranges::count(printable(line, "\t\b\x1B"), '?') > std::ranges::count(line, '?') + 2;
}

// Like 85A3O8D3.
bool hasMistypedDigits(std::string_view line) {
  const auto isInWord = [](char c) { return isDecimal(c) || isLetter(c); };
  for (const char* at = line.begin();
       (at = std::find_if(at, line.end(), isInWord)) != line.end();) {
    const std::string_view word(at, std::find_if_not(at, line.end(), isInWord));
    if (word.size() >= 8 && isMostlyHex(word) && !isAllHex(word) &&
        std::ranges::count_if(word, isDecimal) > 1)
      return true;
    at = word.end();
  }
  return false;
}

// In text after the passage, where the rest of a damaged one would be.
bool isNumberOfItsOwn(const Run& run, int radix) {
  if (run.digits.size() > kLongestChecksum) return false;
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(run.digits, isHexLetter));
  if (namesChecksum(run.before) || (radix == 10 && 5 * letters > run.digits.size())) return true;
  return run.digits.size() <= kMachineNumber && std::ranges::count_if(run.before, isLetter) > 1 &&
         (run.isFraction() ||
          std::string_view(" \t\"=:").find(run.before.back()) != std::string::npos);
}

// Other checksums are only named in a warning, but this one is a claim about pi.
void refuseStatedHash(const Line& line) {
  if (!radixOfHashIn(line)) return;
  refuse(
      "{}: this hash cannot be checked in a file of digits: remove it, or give its validation file "
      "beside them",
      line.name());
}

}  // namespace

void judgeTextAbove(std::string_view text, const PassageStart& start, Remark& leftOut) {
  std::size_t total = 0;
  for (const Line& line : linesOf(text)) {
    refuseStatedHash(line);
    for (const Run& run : longRunsIn(line.text)) {
      if (run.isMeasurement() || run.repeats(start)) continue;
      leftOut.add(line, trimmed(line.text));
      if (run.digits.size() <= kMachineNumber && !trimmed(run.before).empty()) continue;
      if (!namesChecksum(run.before) || run.digits.size() > kLongestChecksum) {
        total += run.digits.size();
      }
      if (total > std::min(run.beginsAsPi() ? kLongestChecksum / 2 : kLongestChecksum,
                           start.firstDigits.size())) {
        refuse("{}: {} has digits before those that begin as pi does: give each passage a file",
               line.name(), quote(trimmed(line.text)));
      }
    }
  }
}

void judgeTextBelow(std::string_view text, const PassageStart& start, const PassageReader::End& end,
                    std::uint64_t count, Remark& leftOut) {
  const int radix = start.layout.radix;
  const auto refuseAsDamaged = [&](const std::string& sign) {
    refuse("line {}: {}, after digit {}, is not {}{}: is the file unfinished or damaged?", end.line,
           describeCharacter(end.stray), end.count, radix == 10 ? "a decimal digit" : "hex", sign);
  };
  if (end.isDamage || isControlByte(end.stray)) refuseAsDamaged("");
  if (text.size() > kMostTextAround) refuseAsDamaged(", and much more follows");
  const std::string plain = start.layout.withPlainGaps(text);
  Lines lines = linesOf(plain);
  for (Line& line : lines) line.number += end.line - 1;
  for (const Line& line : lines) {
    refuseStatedHash(line);
    const std::string_view words = trimmed(line.text);
    const auto where = [&](std::string_view what) {
      return line.number == end.line ? "" : fmt::format(", and {} has {}", line.name(), what);
    };
    const bool isFirst = &line == lines.data();
    if (std::ranges::any_of(words, isControlByte) || (isFirst && isGarbage(words)))
      refuseAsDamaged(where("bytes that are not text"));
    const std::optional<Label> label = labelIn(words);
    if (label && label->fits(count)) {
      if (isAllDecimal(words)) leftOut.add(line, words);
      continue;
    }
    const bool isPastString = start.isQuoted && end.stray == '"' && line.text.starts_with(' ');
    if (!isPastString && looksLikeMoreDigits(words, start.layout))
      refuseAsDamaged(where("more digits"));
    if (isFirst && looksLikeLastLine(words, start.layout, count))
      refuseAsDamaged(where("more digits"));
    const std::string_view word = words.substr(0, words.find_first_of(kGaps));
    const bool mayBeLastDigits =
        isFirst && isAllDecimal(word) && !labelIn(word).value_or(Label{}).fits(count);
    bool isNamed = mayBeLastDigits || hasMistypedDigits(words);
    for (const Run& run : longRunsIn(words)) {
      if (run.isMeasurement() || run.repeats(start)) continue;
      if (!isNumberOfItsOwn(run, radix)) refuseAsDamaged(where("more digits"));
      isNamed = true;
    }
    if (isNamed) leftOut.add(line, words);
  }
}

}  // namespace bbp::formats

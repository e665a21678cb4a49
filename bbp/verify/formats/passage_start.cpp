#include "bbp/verify/formats/passage_start.h"

#include <algorithm>
#include <array>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/passage_reader.h"

namespace bbp::formats {
namespace {

constexpr std::string_view kHexStart = "243F6A8885A308D3";
constexpr std::string_view kDecimalStart = "1415926535897932";

// Passages are compared by this much of their text. The first to fill it is taken.
constexpr std::size_t kMeasuredBytes = 2048;

// After "3.", so many digits are meant as pi, however wrong they are.
constexpr std::size_t kMeantAsPi = 30;

// What may stand for the whole part and the point.
struct Opening {
  std::string_view text;
  bool hasPoint;
  int exponent = 0;
};

constexpr std::array<Opening, 15> kOpenings{{{"3.", true},
                                             {"3,", true},
                                             {"03.", true},
                                             {"0x3.", true},
                                             {"0X3.", true},
                                             {"3 .", true},
                                             {"0.3", false, 1},
                                             {"0,3", false, 1},
                                             {".3", false, 1},
                                             {"3", false},
                                             {"03", false},
                                             {"0x3", false},
                                             {".", false},
                                             {"0x", false},
                                             {"", false}}};

std::size_t afterGaps(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(kGaps, at), text.size());
}

// Where the digits begin, if `at` is a label of the first line like "0001:". Otherwise `at`.
std::size_t afterFirstLabel(std::string_view head, std::size_t at) {
  const std::string_view text = head.substr(at, 4 * kHexStart.size());
  const std::string_view word = text.substr(0, text.find_first_of(" \t:|"));
  const std::size_t digits = text.find_first_not_of(" \t:|", word.size());
  const std::optional<Label> label = labelIn(word);
  if (digits == std::string_view::npos || !label || label->first > 1) return at;
  return Layout::of(head.substr(at + digits), 16).markBefore ? at + digits : at;
}

// A quick look, which knows no labels.
std::string leadingDigits(std::string_view text) {
  std::string digits;
  for (const char c : text.substr(0, 8 * kHexStart.size())) {
    if (isHex(c)) digits += c;
    const bool mayBeGap = isGap(c) || (c & 0x80) != 0 || kGroupMarks.find(c) != std::string::npos;
    if (digits.size() == kHexStart.size() || (!isHex(c) && !mayBeGap)) break;
  }
  return squeezed(digits);
}

// Without the point, more must be right to show that the digits start at position 1.
bool resembles(std::string_view digits, std::string_view known, bool hasPoint) {
  digits = digits.substr(0, known.size());
  std::size_t same = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) same += digits[i] == known[i] ? 1 : 0;
  // One digit after the first may be lost or inserted, which moves these by one place.
  const std::size_t movedTo = digits.find(known.substr(8, 7));
  if ((movedTo == 7 || movedTo == 9) && digits[0] == known[0]) return true;
  if (hasPoint) return digits.starts_with(known.substr(0, 4)) || 2 * same > digits.size();
  return digits.starts_with(known.substr(0, 8)) || same + 2 >= known.size();
}

std::optional<int> radixOf(std::string_view digits, bool hasPoint) {
  if (resembles(digits, kHexStart, hasPoint)) return 16;
  if (resembles(digits, kDecimalStart, hasPoint)) return 10;
  return std::nullopt;
}

// Whether digits without "3." before them may be the rest of another number, like "4.\n14159".
bool mayContinueNumber(std::string_view before, const PassageStart& start) {
  const std::string_view text = before.substr(0, before.find_last_not_of(kGaps) + 1);
  const std::string_view line = trimmed(text.substr(text.find_last_of("\r\n") + 1));
  if (line.empty()) return false;
  const bool isSameLine = before.find_first_of("\r\n", text.size()) == std::string_view::npos;
  if (isSameLine && start.layout.markBefore) {
    const std::optional<Label> label = labelIn(line);
    if (label && line.find('.') == std::string_view::npos) return false;
  }
  const bool endsInPoint =
      line.size() > 1 && line.back() == '.' && isDecimal(line[line.size() - 2]);
  if (isSameLine) return endsInPoint || isDecimal(line.back());
  const std::string_view word = line.substr(line.find_last_of(" =:") + 1);
  if (endsInPoint && word.size() <= 3) return true;
  const auto isOfNumber = [](char c) { return isHex(c) || isGap(c) || c == '.'; };
  return std::ranges::all_of(line, isOfNumber) && std::ranges::any_of(line, isDecimal) &&
         (!start.hasThree || line.find('.') != std::string_view::npos);
}

// Fills in the first digits, and returns how many bytes they take.
std::size_t measure(std::string_view head, PassageStart& start) {
  PassageReader reader(start.layout, start.exponent, 1);
  const std::size_t used = reader.read(head.substr(start.digits, kMeasuredBytes), true);
  start.firstDigits = squeezed(reader.digits());
  return used;
}

std::optional<PassageStart> startAt(std::string_view head, std::size_t at, const Opening& opening) {
  if (!head.substr(at).starts_with(opening.text)) return std::nullopt;
  std::size_t first = afterGaps(head, at + opening.text.size());
  if (opening.hasPoint && isGap(head[first - 1])) first = afterFirstLabel(head, first);
  const std::string_view text = head.substr(first);
  const std::string digits = leadingDigits(text);
  std::optional<int> radix = radixOf(digits, opening.hasPoint);
  if (!radix && opening.text == "3." && digits.size() == kHexStart.size()) {
    std::string run(text.substr(0, Layout{}.runIn(text.substr(0, 4 * kMeantAsPi))));
    std::erase_if(run, isGap);
    if (run.size() >= kMeantAsPi) radix = looksDecimal(run) ? 10 : 16;
  }
  if (!radix) return std::nullopt;
  const std::string_view before = head.substr(0, at);
  PassageStart start{at,
                     first,
                     Layout::of(text, *radix),
                     opening.exponent,
                     opening.text.find('3') != std::string_view::npos,
                     trimmed(before).empty()};
  start.isQuoted = before.ends_with('"');
  if (!opening.hasPoint && mayContinueNumber(before, start)) return std::nullopt;
  return start;
}

// In other text a short number may be anything, and hex digits may be from any position.
bool isLongEnough(const PassageStart& start, const Opening& opening) {
  const std::size_t amongText = opening.hasPoint ? 5 : start.layout.radix == 10 ? 8 : 32;
  return start.beginsText || start.firstDigits.size() >= amongText;
}

}  // namespace

std::optional<PassageStart> findPassage(std::string_view head) {
  std::optional<PassageStart> longest;
  for (std::size_t at = 0; at < head.size(); ++at) {
    const char previous = at > 0 ? head[at - 1] : ' ';
    if (isDecimal(previous) || isLetter(previous) || previous == '-') continue;
    const bool followsPoint = at > 1 && (previous == '.' || previous == ',');
    if ((followsPoint && isDecimal(head[at - 2])) || (!isHex(head[at]) && head[at] != '.'))
      continue;
    for (const Opening& opening : kOpenings) {
      std::optional<PassageStart> start = startAt(head, at, opening);
      if (!start) continue;
      const std::size_t used = measure(head, *start);
      if (!isLongEnough(*start, opening)) continue;
      at = std::max(at + 1, start->digits + used) - 1;
      const bool fills = 16 * used > 15 * kMeasuredBytes && start->firstDigits.size() >= 100;
      if (!longest || start->firstDigits.size() >= longest->firstDigits.size() || fills) {
        longest = std::move(start);
      }
      if (fills) return longest;
      break;
    }
  }
  return longest;
}

PassageStart startOfBareDigits(std::string_view head, int radix) {
  const std::size_t at = afterGaps(head, 0);
  return {at, at + (head.substr(at).starts_with("0x") ? 2 : 0), {radix}};
}

bool startsLikePi(std::string_view number) {
  return number.starts_with("3.") && radixOf(leadingDigits(number.substr(2)), true);
}

}  // namespace bbp::formats

#include "bbp/verify/formats/passage_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "bbp/util/text.h"

namespace bbp::formats {
namespace {

// How much of a piece is left for the next call.
constexpr std::size_t kLookAhead = 8192;

// Fewer digits at the start of a line of text are a number, as in "25 seconds".
constexpr std::size_t kMoreThanANumber = 10;

// After fewer digits, a last group may equal their count by chance.
constexpr std::uint64_t kTellingEnd = 100;

constexpr std::size_t kNotFound = std::string_view::npos;

char lineEndOf(std::string_view text) { return text.find('\n') != kNotFound ? '\n' : '\r'; }

std::size_t occurrencesOf(char wanted, std::string_view text) {
  constexpr std::size_t kBlock = 240;  // its count fits in a byte, for the widest vector code
  std::size_t count = 0;
  for (std::size_t at = text.find(wanted); at < text.size(); at += kBlock) {
    std::uint8_t inBlock = 0;
    for (const char c : text.substr(at, kBlock)) {
      inBlock = static_cast<std::uint8_t>(inBlock + (c == wanted ? 1 : 0));
    }
    count += inBlock;
  }
  return count;
}

// Of text with only digits and gaps, eight bytes at a time. Returns their count. A digit has either
// bit 4 or bit 6, while white space has neither and a backslash both.
std::size_t copyDigits(std::string_view text, char* to) {
  static_assert(std::endian::native == std::endian::little);
  std::size_t count = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    std::size_t digits = sizeof word;
    for (std::uint64_t gaps = ~(word >> 4 ^ word >> 6) & 0x0101010101010101; gaps != 0; --digits) {
      const std::uint64_t beforeGap = ~gaps & (gaps - 1);
      word = (word & beforeGap) | (word >> 8 & ~beforeGap);
      gaps = (gaps & (gaps - 1)) >> 8;
    }
    std::memcpy(to + count, &word, sizeof word);
    count += digits;
  }
  for (const char c : text) {
    if (!isGap(c)) to[count++] = c;
  }
  return count;
}

bool isWordCharacter(char c) { return isLetter(c) || isDecimal(c); }

// The length of "e+01", "p0" or "D0" at the start, if that is `exponent`. Otherwise 0.
std::size_t exponentLength(std::string_view text, int exponent) {
  if (std::string_view("eEpP@dDb").find(text[0]) == kNotFound) return 0;
  const std::size_t start = text.substr(1).starts_with('+') ? 2 : 1;
  const std::string_view number(
      text.begin() + start, std::find_if_not(text.begin() + start, text.end(), isWordCharacter));
  const bool isRight = !number.empty() && number.size() <= 3 && number.back() == '0' + exponent &&
                       number.find_first_not_of('0') >= number.size() - 1;
  return isRight ? start + number.size() : 0;
}

// Whether the text can follow a number with no gap: a quote, a full stop, a tag, the L of C.
bool closesNumber(std::string_view text) {
  if (text.starts_with("\u2026") || text.starts_with("</")) return true;
  return std::string_view("\"'`.,;)]}$*L\x1A\x1B").find(text[0]) != kNotFound &&
         (text.size() == 1 || !isWordCharacter(text[1]));
}

}  // namespace

PassageReader::PassageReader(Layout layout, int exponent, std::uint64_t line)
    : layout_(std::move(layout)), exponent_(exponent), place_{line}, lastLine_(line) {}

void PassageReader::goTo(Place place) {
  place_ = place;
  end_.reset();
}

std::size_t PassageReader::read(std::string_view text, bool isLast) {
  kept_.clear();
  std::size_t used = isLast ? 0 : readPlain(text);
  if (used > 0) return used;
  const std::string plain = layout_.withPlainGaps(text);
  used = readLines(plain, isLast);
  digits_ = kept_;
  return used;
}

// The quick way, for a piece of only digits and gaps. Otherwise it reads nothing.
std::size_t PassageReader::readPlain(std::string_view text) {
  if (layout_.hasLabels()) return 0;
  if (layout_.digitsIn(text) == text.size()) {
    digits_ = text.substr(0, text.size() - kLookAhead);
    place_ = {place_.line, true, place_.count + digits_.size()};
    lastLine_ = place_.line;
    return digits_.size();
  }
  if (layout_.runIn(text) < text.size()) return 0;
  const std::size_t last = text.find_last_not_of(kGaps);
  if (last == kNotFound || last < kLookAhead) return 0;
  text = text.substr(0, text.find_last_not_of(kGaps, last - kLookAhead) + 1);
  place_.line += occurrencesOf(lineEndOf(text), text);
  take(text);
  digits_ = kept_;
  return text.size();
}

std::size_t PassageReader::readLines(std::string_view text, bool isLast) {
  const char lineEnd = lineEndOf(text);
  const std::size_t limit = isLast ? text.size() : text.size() - kLookAhead;
  std::size_t at = 0;
  while (at < limit) {
    const std::size_t next = std::min(text.find(lineEnd, at), text.size());
    const std::string_view line = text.substr(at, next - at);
    if (next == text.size() && !isLast) {
      if (at > 0) return at;
      // A line that is longer than the piece.
      const std::string_view digits = place_.inLine ? line : layout_.withoutLabelBefore(line);
      if (const std::size_t run = layout_.runIn(digits); run > 2 * kLookAhead) {
        take(digits.substr(0, run - kLookAhead));
        return line.size() - digits.size() + run - kLookAhead;
      }
    }
    if (const char* const end = readLine(line, text)) {
      return static_cast<std::size_t>(end - text.data());
    }
    if (next == text.size()) return next;
    at = next + 1;
    place_ = {place_.line + 1, false, place_.count};
  }
  return at;
}

const char* PassageReader::readLine(std::string_view line, std::string_view text) {
  const std::string_view rest = place_.inLine ? line : layout_.withoutLabelBefore(line);
  if (layout_.markAfter == ' ' || layout_.groupDigits > 0) {
    const std::string_view word = lastWordOf(rest);
    const std::string_view digits(rest.data(), word.data());
    const bool mayBeLabel =
        layout_.markAfter ? !trimmed(digits).empty() : word.size() != layout_.groupDigits;
    if (mayBeLabel && layout_.runIn(digits) == digits.size() && readLabelled(digits, word)) {
      return nullptr;
    }
  }
  const std::size_t run = layout_.runIn(rest);
  if (run == rest.size()) return readLastDigits(rest, text);
  if (!isLetter(rest[run]) && readLabelled(rest.substr(0, run), rest.substr(run))) return nullptr;
  if (!place_.inLine && place_.count >= kMoreThanANumber) {
    // A line like "Digits 1001-2000".
    if (const auto label = labelIn(line); label && label->fits(place_.count)) return nullptr;
  }
  const char* const end = readUpToStray(rest, run);
  return end == rest.data() ? line.data() : end;  // with its label
}

// A label is one that fits, or else has the mark of the first lines. Then lost digits show as wrong
// ones. y-cruncher numbers a short last line as if it were full.
bool PassageReader::readLabelled(std::string_view digits, std::string_view label) {
  const std::optional<Label> stated = labelIn(label);
  if (!stated) return false;
  const std::size_t more = layout_.digitsIn(digits);
  const std::uint64_t count = place_.count + more;
  const bool isOfLayout = more > 0 && layout_.markAfter == (isDecimal(label[0]) ? ' ' : label[0]);
  const bool fits = (stated->fits(count) && count >= kShortestLine) ||
                    (isOfLayout && stated->last == place_.count + layout_.lineDigits);
  if (!fits && (!isOfLayout || layout_.markAfter == ' ')) return false;
  if (!fits && layout_.lineDigits > 0) wrongLabels_.add({place_.line, label}, trimmed(label));
  take(digits);
  return true;
}

// A line of only digits. If no such line follows, its last word may be their count, or a time.
const char* PassageReader::readLastDigits(std::string_view line, std::string_view text) {
  std::string_view below(line.end(), text.end());
  below = {std::ranges::find_if_not(below, isGap), below.end()};
  const std::size_t run = layout_.runIn(below.substr(0, kLookAhead / 8));
  const bool goesOn = run > 0 && (run == below.size() || run >= kMoreThanANumber ||
                                  below.substr(0, run).find_first_of("\r\n") != kNotFound);
  const std::string_view word = goesOn ? "" : lastWordOf(line);
  if (const auto number = isAllDecimal(word) ? labelIn(word) : std::nullopt) {
    const std::string_view start(line.data(), word.data());
    const std::string_view all(text.data(), word.data());
    const std::string_view before = all.substr(0, all.find_last_not_of(kGaps) + 1);
    const std::string_view gap = all.substr(before.size());
    const std::size_t group = before.size() - (before.find_last_of(kGaps) + 1);
    const std::uint64_t count = place_.count + layout_.digitsIn(start);
    if (!before.empty() && word.size() != group) {
      if (number->fits(count) && count >= kTellingEnd && word[0] != '0') {
        take(start);
        end_ = End{place_.line, place_.count, word[0]};
        return word.data();
      }
      const bool wrapsGroups =
          group <= 2 * kMoreThanANumber && word.size() < group && gap.size() <= 2;
      const bool isNewGap = count >= kTellingEnd && !wrapsGroups &&
                            word.size() < kMoreThanANumber && before.find(gap) == kNotFound;
      const bool mayBePosition =
          word == "1" && group == before.size() && gap == " " && count >= kShortestLine;
      const bool mayBeCount =
          word == std::to_string(count) && word.size() < group && group >= kShortestLine;
      if (isNewGap || mayBePosition || mayBeCount) doubtfulNumber_ = word;
    }
  }
  take(line);
  return nullptr;
}

const char* PassageReader::readUpToStray(std::string_view line, std::size_t run) {
  const std::string_view digits = line.substr(0, run);
  const std::string_view rest = line.substr(run);
  end_ = End{place_.line, place_.count + layout_.digitsIn(digits), rest[0]};
  const auto areDigits = [&](std::string_view text) {
    return place_.inLine || layout_.digitsIn(text) >= kMoreThanANumber;
  };
  if (const std::size_t length = exponentLength(rest, exponent_)) {
    take(digits);
    return rest.data() + length;
  }
  const std::size_t wordAt = digits.find_last_of(kGaps) + 1;
  const bool isInWord = wordAt < run;
  if (isInWord && closesNumber(rest) &&
      (areDigits(digits) || rest[0] == '"' || rest[0] == '<' ||
       std::ranges::none_of(rest, isLetter))) {
    take(digits);
    return rest.data();
  }
  if (!areDigits(digits.substr(0, wordAt))) return line.data();
  take(digits.substr(0, wordAt));
  const std::string_view word = line.substr(wordAt, line.find_first_of(kGaps, run) - wordAt);
  const bool isBracket = word[0] == '(' || word[0] == '[';
  const bool isMistyped = word.size() > 1 && layout_.digitsIn(word) + 1 == word.size() &&
                          word.data() == lastWordOf(line).data();
  const bool isInList = word.size() == 1 && lastWordOf(digits).size() == 1 &&
                        layout_.digitsIn(rest.substr(1, layout_.runIn(rest.substr(1)))) > 0;
  end_->isDamage = isMistyped || isInList || (isInWord && wordAt == 0) ||
                   (!isBracket && std::ranges::any_of(word, isDecimal));
  return word.data();
}

// Needs only digits and gaps.
void PassageReader::take(std::string_view text) {
  const std::size_t before = kept_.size();
  kept_.resize(before + text.size());
  const std::size_t more = copyDigits(text, &kept_[before]);
  kept_.resize(before + more);
  if (more == 0) return;
  place_ = {place_.line, true, place_.count + more};
  lastLine_ = place_.line;
}

}  // namespace bbp::formats

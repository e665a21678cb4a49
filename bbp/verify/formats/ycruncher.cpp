#include "bbp/verify/formats/ycruncher.h"

#include <algorithm>
#include <span>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/hash_line.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/remark.h"
#include "bbp/verify/formats/table_cells.h"

namespace bbp::formats {
namespace {

// Fewer hex characters in a row may well be a word or a year.
constexpr std::ptrdiff_t kGroupDigits = 10;

constexpr std::size_t kLineDigits = 50;

enum class Base : std::uint8_t { kUnstated, kDecimal, kHex };

struct Heading {
  Base base;
  std::string_view constant;  // or empty
  bool saysLast = true;
};

struct Passage {
  ExpectedDigits expected;
  Base base = Base::kUnstated;
  bool endsTheDigits = false;  // its heading says so, or its last line is short
  std::size_t line = 0;

  [[nodiscard]] std::uint64_t end() const { return expected.position + expected.digits.size(); }

  [[nodiscard]] bool isHex() const {
    if (base == Base::kHex || !isAllDecimal(expected.digits)) return true;
    return base == Base::kUnstated && !looksDecimal(expected.digits);
  }
};

std::optional<Heading> headingIn(const Line& line) {
  if (const auto name = line.valueOf("last hexadecimal digits")) return Heading{Base::kHex, *name};
  if (const auto name = line.valueOf("last decimal digits")) return Heading{Base::kDecimal, *name};
  if (const auto name = line.valueOf("last digits")) return Heading{Base::kUnstated, *name};
  // In version 0.8. With a value, these are counts.
  if (line.valueOf("hexadecimal digits") == "") return Heading{Base::kHex, "", false};
  if (line.valueOf("decimal digits") == "") return Heading{Base::kDecimal, "", false};
  return std::nullopt;
}

void requirePi(std::string_view constant) {
  const std::string name = squeezed(constant);
  if (name.empty() || name == "PI" || name == "CUSTOM-PI" || name == "\u03C0") return;
  refuse("the constant is {}, not pi: only digits of pi can be checked", quote(constant));
}

// What stands before any colon, without the marks of a quoted mail or the 3. of a first line.
std::string_view digitsOf(const Line& line) {
  const std::string_view digits = trimmed(line.text.substr(0, line.text.find(':')), " \t>");
  return digits.starts_with("3.") ? digits.substr(2) : digits;
}

std::string_view numberOf(const Line& line) {
  return trimmed(line.text.substr(line.text.find(':') + 1));
}

bool hasGroup(std::string_view digits) {
  return isMostlyHex(digits) && std::ranges::count_if(digits, isHex) >= kGroupDigits;
}

// Such a row may have a colon in a note, as in "1000000  26C65E52CB4593  arXiv:1008".
bool isRowOfTable(std::string_view beforeColon) {
  if (isAllHex(beforeColon)) return false;
  return beforeColon.find_first_of("\t,;|#") != std::string_view::npos ||
         !looksLikeDigits(beforeColon);
}

// "DIGITS : POSITION", perhaps mistyped.
bool isNumberedLine(const Line& line) {
  if (std::ranges::count(line.text, ':') != 1) return false;
  const std::string_view digits = digitsOf(line);
  const std::string_view after = line.text.substr(line.text.find(':') + 1);
  const bool isTimeOfDay = after.size() == 2 && isDecimal(after[0]);
  const std::string_view number = numberOf(line);
  return hasGroup(digits) && !isTimeOfDay && !isRowOfTable(digits) &&
         (number.empty() || isDecimal(number[0]) || isAllHex(digits));
}

// Many digits and then a position, whatever has become of the colon or of some digits.
bool resemblesNumberedLine(const Line& line) {
  const std::string_view text = trimmed(line.text);
  const std::string_view digits = text.substr(0, text.rfind(':'));
  return !isComment(line) && isMostlyHex(digits) &&
         std::ranges::count_if(digits, isHex) > 2 * kGroupDigits &&
         looksLikePosition(text.substr(text.find_last_of(" \t:") + 1));
}

// Other programs put the position of the first digit after a colon, or the position before it.
bool hasLayoutOfYCruncher(std::string_view digits) {
  const std::size_t group = std::min(digits.find(' '), digits.size());
  return group == kGroupDigits || squeezed(digits).size() == kLineDigits;
}

// As in "1000000000000: 5B4466E8D215".
bool mayBePositionAndDigits(const Line& line) {
  const std::string_view before = digitsOf(line);
  return before.size() < kLineDigits && before.find(' ') == std::string_view::npos &&
         isAllDecimal(before) && isAllHex(numberOf(line));
}

class PassageReader {
 public:
  explicit PassageReader(const StatedDigits& stated)
      : total_(stated.hexCount), decimalTotal_(stated.decimalCount) {}

  void read(const Line& line) {
    const std::size_t above = std::exchange(digitsAbove_, 0);
    const std::string_view digits = digitsOf(line);
    const bool hasColon = line.text.find(':') != std::string_view::npos;
    const bool expectsDigits = above > 0 || heading_ != Base::kUnstated;
    const bool isMistyped = hasColon && hasGroup(digits) && squeezed(digits).size() == above;
    if (radixOfHashIn(line)) return;
    if (const auto heading = headingIn(line)) {
      requirePi(heading->constant);
      heading_ = heading->base;
      isHeaded_ = true;
      headingSaysLast_ = heading->saysLast;
    } else if (const auto constant = line.valueOf("constant")) {
      // The dump of the configuration has the same label.
      if (!constant->starts_with('{') && !constant->starts_with('"')) requirePi(*constant);
    } else if (isNumberedLine(line) || isMistyped ||
               (hasColon && expectsDigits && isAllHex(digits))) {
      readNumbered(line, above > 0);
    } else if (!hasColon && above > 0 && isMostlyHex(digits) && squeezed(digits).size() <= above) {
      passages_.back().expected.digits += hexDigitsIn(digits);
      if (squeezed(digits).size() < above) passages_.back().endsTheDigits = true;
    } else if (!hasColon && hasGroup(digits) && (expectsDigits || isAllHex(digits))) {
      refuse("{} has no ': POSITION' after it: is the text cut off, or wrapped?", quote(digits));
    } else if (resemblesNumberedLine(line)) {
      refuse("{} is not 'DIGITS : POSITION': is the line damaged? If it is a note, put # before it",
             quote(trimmed(line.text)));
    } else if (holdsHexRun(line.text)) {
      skipped_.add(line, line.text);
    }
  }

  [[nodiscard]] const std::vector<Passage>& passages() const { return passages_; }
  [[nodiscard]] const Remark& skipped() const { return skipped_; }

 private:
  void readNumbered(const Line& line, bool followsDigits) {
    const std::string digits = hexDigitsIn(digitsOf(line));
    if (numberOf(line).empty()) refuse("no position follows the colon: is the text cut off?");
    const std::uint64_t last = parseNumber(numberOf(line), kPositionBounds);
    if (followsDigits && !line.ended && last < passages_.back().end() &&
        isAllDecimal(digits) == isAllDecimal(passages_.back().expected.digits)) {
      refuse("position {} is before the line above, and ends the text: is it cut off?", last);
    }
    if (last < digits.size()) {
      refuse(
          "{} digits cannot end at position {}: the number is the position of the line's last "
          "digit, and positions count from 1",
          digits.size(), last);
    }
    if (!isHeaded_ && !followsDigits && !total_ && !hasLayoutOfYCruncher(digitsOf(line))) {
      refuse(
          "{} may be the position of the first digit or of the last: give --columns 2,1 for the "
          "first, or put the line 'Last Hexadecimal Digits:' above for the last",
          last);
    }
    const std::uint64_t first = firstPosition(line, digits.size(), last, followsDigits);
    if (followsDigits && first == passages_.back().end()) {
      passages_.back().expected.digits += digits;
    } else {
      const bool belowDecimal = followsDigits && passages_.back().base == Base::kDecimal;
      passages_.push_back({{first, digits, line.name()},
                           belowDecimal ? Base::kDecimal : heading_,
                           std::exchange(headingSaysLast_, false),
                           line.number});
      heading_ = Base::kUnstated;
    }
    if (first + digits.size() <= last) passages_.back().endsTheDigits = true;
    digitsAbove_ = digits.size();
  }

  // A short line may be numbered as if it were full.
  [[nodiscard]] std::uint64_t firstPosition(const Line& line, std::size_t count, std::uint64_t last,
                                            bool followsDigits) const {
    const std::uint64_t asNumbered = last + 1 - count;
    if (count >= kLineDigits || last % kLineDigits != 0) return asNumbered;
    const std::uint64_t asFull = last + 1 - kLineDigits;
    const std::uint64_t next = followsDigits ? passages_.back().end() : 0;
    const auto isTotal = [&](std::uint64_t end) {
      return total_ == end || (decimalTotal_ == end && isAllDecimal(digitsOf(line)));
    };
    if (next == asNumbered || isTotal(last)) return asNumbered;
    const bool isPadded = line.text.find(':') > kLineDigits;
    if (next == asFull || isTotal(asFull + count - 1) || isPadded) return asFull;
    refuse(
        "this short line may start at position {}, as in y-cruncher 0.8, or at {}: add the line "
        "above it, or put its digits alone in a file and give --from POS",
        asFull, asNumbered);
  }

  std::optional<std::uint64_t> total_;  // the position of the last hex digit, if it is stated
  std::optional<std::uint64_t> decimalTotal_;
  std::vector<Passage> passages_;
  Remark skipped_;
  bool isHeaded_ = false;
  bool headingSaysLast_ = false;
  Base heading_ = Base::kUnstated;  // of the next passage
  std::size_t digitsAbove_ = 0;     // if the line above was a numbered one
};

bool hasField(const Lines& lines, std::string_view label) {
  return std::ranges::any_of(lines,
                             [&](const Line& line) { return line.valueOf(label).has_value(); });
}

// The first count of digits in `lines`. In its place may stand a word like "Disabled".
std::optional<std::uint64_t> statedCount(std::span<const Line> lines, Base base) {
  for (const Line& line : lines) {
    const auto value = line.valueOf(base == Base::kHex ? "hexadecimal digits" : "decimal digits");
    try {
      if (value) return parseNumber(*value, {1, kPositionBounds.most});
    } catch (const UsageError&) {
      continue;
    }
  }
  return std::nullopt;
}

// How many digits the hash that ends `report` is of: as stated, or as far as the last digits go.
std::optional<std::uint64_t> hashedCount(std::span<const Line> report, Base base,
                                         const std::vector<Passage>& passages) {
  if (const auto count = statedCount(report, base)) return count;
  std::optional<std::uint64_t> count;
  for (const Passage& passage : passages) {
    const bool isInside =
        report.front().number <= passage.line && passage.line < report.back().number;
    if (!isInside || passage.isHex() != (base == Base::kHex)) continue;
    count = passage.endsTheDigits ? std::optional(passage.end() - 1) : std::nullopt;
  }
  return count;
}

// A file may hold several reports, so each hash goes with the lines since the one before.
void readHexHashes(const Lines& lines, const std::vector<Passage>& passages, ParsedFile& parsed) {
  auto start = lines.begin();
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (radixOfHashIn(*line) != 16) continue;
    auto count = hashedCount({start, line + 1}, Base::kHex, passages);
    if (!count && parsed.hashes.empty()) count = parsed.stated.hexCount;
    parsed.hashes.push_back(within(line->name(), [&] { return hashIn(*line, count); }));
    start = line + 1;
  }
}

// Only decimal digits can be checked against it, so a fault in it does not hold up the hex digits.
void readDecimalHash(const Lines& lines, const std::vector<Passage>& passages,
                     StatedDigits& stated) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (radixOfHashIn(*line) != 10) continue;
    try {
      if (stated.decimalHash) refuse("it is a second Dec Hash: give each report a file of its own");
      const auto count = hashedCount({lines.begin(), line + 1}, Base::kDecimal, passages);
      stated.decimalHash = hashIn(*line, count ? count : stated.decimalCount);
    } catch (const std::runtime_error& error) {
      stated.unreadHash = fmt::format("{}: {}", line->name(), printable(error.what()));
      return;
    }
  }
}

// Counts take every digit, and the SHA256 lines are of digits past the end of the computation.
std::vector<std::string> uncheckedClaims(const Lines& lines) {
  std::vector<std::string> names;
  for (const char* const name : {"SHA256", "Dec Counts", "Hex Counts"}) {
    const auto statesIt = [label = squeezed(name)](const Line& line) {
      return squeezed(trimmed(line.text, " \t>")).starts_with(label);
    };
    if (std::ranges::any_of(lines, statesIt)) names.emplace_back(name);
  }
  return names;
}

// The checksums of a validation file are not remarked on.
ParsedFile readClaims(Kind kind, std::string description, const Lines& lines) {
  ParsedFile parsed{kind, std::move(description), {}};
  parsed.stated.hexCount = statedCount(lines, Base::kHex);
  parsed.stated.decimalCount = statedCount(lines, Base::kDecimal);
  parsed.stated.unchecked = uncheckedClaims(lines);
  PassageReader reader(parsed.stated);
  for (const Line& line : lines) within(line.name(), [&] { reader.read(line); });
  for (const Passage& passage : reader.passages()) {
    (passage.isHex() ? parsed.passages : parsed.stated.decimalPassages).push_back(passage.expected);
  }
  readHexHashes(lines, reader.passages(), parsed);
  readDecimalHash(lines, reader.passages(), parsed.stated);
  if (kind == Kind::kDigitLines) reader.skipped().warn(parsed, "was skipped, as a note");
  return parsed;
}

}  // namespace

bool hasDigitLines(const Lines& lines) {
  const auto headsShortLine = [](const Line& above, const Line& line) {
    return headingIn(above) && line.text.find(':') != std::string_view::npos &&
           isAllHex(digitsOf(line));
  };
  const auto isSurelyNumbered = [](const Line& line) {
    return isNumberedLine(line) && !mayBePositionAndDigits(line);
  };
  return std::ranges::any_of(lines, isSurelyNumbered) ||
         std::ranges::adjacent_find(lines, headsShortLine) != lines.end();
}

ParsedFile readDigitLines(const Lines& lines) {
  ParsedFile parsed = readClaims(Kind::kDigitLines,
                                 "lines of hex digits, each with the position of its last", lines);
  if (parsed.passages.empty()) {
    refuse(
        "these lines are decimal, and decimal digits can be checked only in a file that has all "
        "from position 1: give that, or the lines under 'Last Hexadecimal Digits:'");
  }
  return parsed;
}

bool isValidationFile(const Lines& lines) {
  const auto isBanner = [](const Line& line) {
    return line.text.find("Benchmark Validation File") != std::string_view::npos;
  };
  return std::ranges::any_of(lines, isBanner) || hasField(lines, "validation version") ||
         (hasField(lines, "constant") && hasField(lines, "decimal digits"));
}

ParsedFile readValidationFile(const Lines& lines) {
  ParsedFile parsed =
      readClaims(Kind::kValidationFile, "a y-cruncher validation file of Pi", lines);
  const StatedDigits& stated = parsed.stated;
  const bool hasHex = !parsed.passages.empty();
  if (!hasHex && stated.decimalPassages.empty()) {
    refuse("this y-cruncher validation file has no lines of digits: is it cut off?");
  }
  if (!hasField(lines, "constant")) parsed.warnings.emplace_back("no constant is named: taking pi");

  const std::optional<std::uint64_t> total = hasHex ? stated.hexCount : stated.decimalCount;
  const ExpectedDigits& expected = (hasHex ? parsed.passages : stated.decimalPassages).back();
  const std::uint64_t last = expected.position + expected.digits.size() - 1;
  if (last == total) return parsed;
  if (!lines.back().ended && isNumberedLine(lines.back())) {
    refuse("{}: the file is cut off, perhaps in the middle of this position", lines.back().name());
  }
  if (total) {
    parsed.warnings.push_back(
        fmt::format("the last digits end at position {}, but '{} Digits' says {}: is the "
                    "file cut off, or edited?",
                    last, hasHex ? "Hexadecimal" : "Decimal", *total));
  }
  return parsed;
}

}  // namespace bbp::formats

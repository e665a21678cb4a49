#include "bbp/verify/formats/ycruncher.h"

#include <algorithm>
#include <utility>

#include "bbp/util/text.h"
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
};

struct Passage {
  ExpectedDigits expected;
  Base base = Base::kUnstated;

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
  if (line.valueOf("hexadecimal digits") == "") return Heading{Base::kHex, ""};
  if (line.valueOf("decimal digits") == "") return Heading{Base::kDecimal, ""};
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
  // `total` is the position of the last hex digit, if the file states it.
  explicit PassageReader(std::optional<std::uint64_t> total) : total_(total) {}

  void read(const Line& line) {
    const std::size_t above = std::exchange(digitsAbove_, 0);
    const std::string_view digits = digitsOf(line);
    const bool hasColon = line.text.find(':') != std::string_view::npos;
    const bool expectsDigits = above > 0 || heading_ != Base::kUnstated;
    if (const auto heading = headingIn(line)) {
      requirePi(heading->constant);
      heading_ = heading->base;
      isHeaded_ = true;
    } else if (const auto constant = line.valueOf("constant")) {
      // The dump of the configuration has the same label.
      if (!constant->starts_with('{') && !constant->starts_with('"')) requirePi(*constant);
    } else if (isNumberedLine(line) || (hasColon && expectsDigits && isAllHex(digits))) {
      readNumbered(line, above > 0);
    } else if (!hasColon && above > 0 && isMostlyHex(digits) && squeezed(digits).size() <= above) {
      passages_.back().expected.digits += hexDigitsIn(digits);
    } else if (!hasColon && hasGroup(digits) && (expectsDigits || isAllHex(digits))) {
      refuse("{} has no ': POSITION' after it: is the text cut off, or wrapped?", quote(digits));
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
      passages_.push_back({{first, digits, line.name()}, belowDecimal ? Base::kDecimal : heading_});
      heading_ = Base::kUnstated;
    }
    digitsAbove_ = digits.size();
  }

  // A short line may be numbered as if it were full.
  [[nodiscard]] std::uint64_t firstPosition(const Line& line, std::size_t count, std::uint64_t last,
                                            bool followsDigits) const {
    const std::uint64_t asNumbered = last + 1 - count;
    if (count >= kLineDigits || last % kLineDigits != 0) return asNumbered;
    const std::uint64_t asFull = last + 1 - kLineDigits;
    const std::uint64_t next = followsDigits ? passages_.back().end() : 0;
    if (next == asNumbered || total_ == last) return asNumbered;
    const bool isPadded = line.text.find(':') > kLineDigits;
    if (next == asFull || total_ == asFull + count - 1 || isPadded) return asFull;
    refuse(
        "this short line may start at position {}, as in y-cruncher 0.8, or at {}: add the line "
        "above it, or put its digits alone in a file and give --from POS",
        asFull, asNumbered);
  }

  std::optional<std::uint64_t> total_;
  std::vector<Passage> passages_;
  Remark skipped_;
  bool isHeaded_ = false;
  Base heading_ = Base::kUnstated;  // of the next passage
  std::size_t digitsAbove_ = 0;     // if the line above was a numbered one
};

// Its hex passages. The hashes and checksums of a validation file are not remarked on.
ParsedFile readPassages(ParsedFile parsed, const Lines& lines, std::optional<std::uint64_t> total) {
  PassageReader reader(total);
  for (const Line& line : lines) within(line.name(), [&] { reader.read(line); });
  for (const Passage& passage : reader.passages()) {
    if (passage.isHex()) parsed.passages.push_back(passage.expected);
  }
  if (parsed.kind == Kind::kDigitLines) reader.skipped().warn(parsed, "was skipped, as a note");
  return parsed;
}

std::optional<std::string_view> fieldValue(const Lines& lines, std::string_view label) {
  for (const Line& line : lines) {
    if (const auto value = line.valueOf(label)) return value;
  }
  return std::nullopt;
}

// Nothing if it is absent, or a word like "Disabled".
std::optional<std::uint64_t> statedTotal(const Lines& lines) {
  try {
    return parseNumber(fieldValue(lines, "hexadecimal digits").value_or(""));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// "Hex Hash: Floor(|x| * 16^hex) mod (2^61 - 1) = 1244966945024547200"
void readHash(const Line& line, std::string_view value, std::optional<std::uint64_t> total,
              ParsedFile& parsed) {
  constexpr std::string_view kFormula = "FLOOR(|X|*16^HEX)MOD(2^61-1)=";
  constexpr std::size_t kMostFigures = 19;
  const std::string statement = squeezed(value);
  const std::string figures = statement.substr(std::min(statement.size(), kFormula.size()));
  const char* doubt = nullptr;
  if (!line.ended && figures.size() < kMostFigures) doubt = "it ends the text, and may be cut off";
  if (!statement.starts_with(kFormula)) doubt = "it is not the one modulo 2^61 - 1";
  if (total.value_or(0) == 0) doubt = "no line 'Hexadecimal Digits: N' gives its length";
  if (parsed.hash) doubt = "it is the file's second: give each report a file of its own";
  if (doubt != nullptr) {
    parsed.warnings.push_back(
        fmt::format("{}: the Hex Hash is not checked, since {}", line.name(), doubt));
    return;
  }
  parsed.hash = {total.value(), within(line.name(), [&] { return parseNumber(figures); }),
                 line.name()};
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
  ParsedFile parsed = readPassages(
      {Kind::kDigitLines, "lines of hex digits, each with the position of its last", {}}, lines,
      std::nullopt);
  if (parsed.passages.empty()) {
    refuse(
        "these digits are decimal, and only hex digits can be checked: take the lines under "
        "'Last Hexadecimal Digits:'");
  }
  return parsed;
}

bool isValidationFile(const Lines& lines) {
  const auto isBanner = [](const Line& line) {
    return line.text.find("Benchmark Validation File") != std::string_view::npos;
  };
  return std::ranges::any_of(lines, isBanner) || fieldValue(lines, "validation version") ||
         (fieldValue(lines, "constant") && fieldValue(lines, "decimal digits"));
}

ParsedFile readValidationFile(const Lines& lines) {
  const std::optional<std::uint64_t> total = statedTotal(lines);
  ParsedFile parsed =
      readPassages({Kind::kValidationFile, "a y-cruncher validation file of Pi", {}}, lines, total);
  if (parsed.passages.empty()) {
    refuse(
        "this y-cruncher validation file has no hex digits, and decimal ones cannot be checked: "
        "hexadecimal output was disabled, or the file is cut off");
  }
  if (!fieldValue(lines, "constant"))
    parsed.warnings.emplace_back("no constant is named: taking pi");

  for (const Line& line : lines) {
    if (const auto value = line.valueOf("hex hash")) readHash(line, *value, total, parsed);
  }
  const ExpectedDigits& expected = parsed.passages.back();
  const std::uint64_t last = expected.position + expected.digits.size() - 1;
  if (last == total) return parsed;
  if (!lines.back().ended && isNumberedLine(lines.back())) {
    refuse("{}: the file is cut off, perhaps in the middle of this position", lines.back().name());
  }
  if (total) {
    parsed.warnings.push_back(
        fmt::format("the last digits end at position {}, but 'Hexadecimal Digits' says {}: is the "
                    "file cut off, or edited?",
                    last, *total));
  }
  return parsed;
}

}  // namespace bbp::formats

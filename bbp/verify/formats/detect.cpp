#include "bbp/verify/formats/detect.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/decimal_stream.h"
#include "bbp/verify/formats/digit_file.h"
#include "bbp/verify/formats/digit_lists.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/json_result.h"
#include "bbp/verify/formats/passage_start.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/source.h"
#include "bbp/verify/formats/table.h"
#include "bbp/verify/formats/text_input.h"
#include "bbp/verify/formats/ycd.h"
#include "bbp/verify/formats/ycruncher.h"

namespace bbp::formats {
namespace {

struct Signature {
  std::string_view start;
  std::string_view cause;
};

constexpr std::array<Signature, 7> kSignatures{{
    {"y-cruncher Checkpoint File",
     "it is a checkpoint of y-cruncher, which holds no digits: give the validation file"},
    {"bbppi-checkpoint", "it is a checkpoint: `bbppi status FILE` shows its progress and digits"},
    {"bbppi-windows", "it is a checkpoint: `bbppi --checkpoint FILE` prints its digits"},
    {"\3\1\4\1\5", "it has the value of a digit in each byte: write the digits as text"},
    {"\xD0\xCF\x11\xE0", "it is an Office document: save it as CSV or plain text"},
    {"{\\rtf", "it is rich text (RTF): save it as plain text"},
    {"%PDF", "it is a PDF: paste the digits into a text file"},
}};

// A passage with fewer digits may be a title or a row in another kind of file.
constexpr std::size_t kSurelyPassage = 100;

// Refuses known kinds of file that cannot be checked. `head` is the start of the file.
void refuseOtherKinds(std::string_view head) {
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.start)) refuse("{}", signature.cause);
  }
}

// Decimal or hex digits would have others too. All zeros are what a failed run leaves.
bool looksBinary(std::string_view text) {
  constexpr std::size_t kSurelyBinary = 24;
  const std::string digits = squeezed(text.substr(0, 16 * kSurelyBinary));
  return digits.size() >= kSurelyBinary && digits.find_first_not_of("01.\\") == std::string::npos &&
         std::ranges::count(digits, '1') > 2;
}

[[noreturn]] void refuseAsBinary() {
  refuse("it holds binary digits, and only decimal and hex digits can be checked");
}

// Names the digits of a text in which none begin as pi does.
void refuseOtherDigits(const Lines& lines) {
  for (const Line& line : lines) {
    const std::string text = squeezed(line.text);
    if (looksBinary(text) || text.find("11.00100100") != std::string::npos) refuseAsBinary();
    if (text.find("0X1.921FB") != std::string::npos ||
        text.find("0XC.90FDA") != std::string::npos) {
      refuse("{}: the bits of this hex float are shifted: print it as 0x3.243F...", line.name());
    }
  }
  const std::string first = squeezed(lines.front().text);
  const bool isRow =
      trimmed(lines.front().text).find_first_of(" \t") == std::string_view("1.000").size();
  if (first.size() > 10 && first[1] == '.' && isDecimal(first[0]) && isAllHex(first.substr(2)) &&
      !isRow) {
    refuse("it starts with {}, which is not pi: that is 3.14159..., or 3.243F... in hex",
           quote(first.substr(0, 10)));
  }
}

// Nothing if it is too large to hold.
std::optional<std::string> contentOf(Source& source) {
  if (source.size().value_or(UINT64_MAX) > kMostMebibytes << 20) return std::nullopt;
  // Files that were joined keep their byte order marks.
  return replaced(withPlainSpaces(source.view(0, *source.size())), "\uFEFF", ' ');
}

ParsedFile readPassage(Source source, const PassageStart& start, const ReadOptions& options) {
  if (options.from.value_or(1) != 1) {
    if (start.layout.radix == 10)
      refuseDecimalFromMiddle("--from puts its digits after position 1");
    refuse("digits after 3. start at position 1: leave --from out");
  }
  return readDigitFile(std::move(source), start, options);
}

// For text that is only digits, which do not begin as pi does. `head` is its start.
ParsedFile readBareDigits(Source source, std::string_view head, const ReadOptions& options) {
  if (looksBinary(head)) refuseAsBinary();
  if (looksDecimal(head) && options.from != 1) {
    refuseDecimalFromMiddle("its digits are decimal but do not begin as pi does");
  }
  if (options.from) {
    const PassageStart start =
        startOfBareDigits(source.view(0, kPieceBytes), looksDecimal(head) ? 10 : 16);
    return readDigitFile(std::move(source), start, options);
  }
  const std::string_view line = trimmed(linesOf(head).front().text);
  const auto words = std::ranges::count(line, ' ') + 1;
  const bool mayBeRow = words > 1 && isAllDecimal(line.substr(0, line.find(' ')));
  refuse("it holds digits, but not their position: give that of the first with --from POS{}",
         mayBeRow ? fmt::format(", or --columns 1,2{} if each line starts with its position",
                                words > 2 ? fmt::format("-{}", words) : "")
                  : "");
}

// With --from, hex digits that begin like 243F6A88 are where the user says.
std::optional<PassageStart> passageIn(std::string_view head, const ReadOptions& options) {
  std::optional<PassageStart> start = findPassage(head);
  const bool mayBeElsewhere =
      start && start->layout.radix == 16 &&
      head.substr(start->number, start->digits - start->number).find_first_of(".,") ==
          std::string_view::npos;
  return mayBeElsewhere && options.from.value_or(1) != 1 ? std::nullopt : start;
}

ParsedFile readWithColumns(const Lines& lines, const ReadOptions& options) {
  if (std::optional<ParsedFile> table = readTable(lines, options.columns)) return *std::move(table);
  refuse("no row has a position and digits where --columns says: columns count from 1");
}

// For text whose digits come with their positions.
ParsedFile readPositions(const std::string& content, const Lines& lines) {
  if (isJson(lines)) return readResults(content);
  if (isValidationFile(lines)) return readValidationFile(lines);
  if (hasDigitLines(lines)) return readDigitLines(lines);
  refuseOtherDigits(lines);
  if (std::optional<ParsedFile> table = readTable(lines, {})) return *std::move(table);
  refuse(
      "found no hex digits with a position, and no digits that begin as pi does: give a file with "
      "3.14159 or 3.243F, a y-cruncher validation file or its last digits, a JSON result, or a "
      "table of position and digits");
}

// What `read` gives, or else its refusal.
struct Attempt {
  std::optional<ParsedFile> parsed;
  std::exception_ptr refusal;

  explicit Attempt(const std::function<ParsedFile()>& read) {
    try {
      parsed = read();
    } catch (const std::runtime_error&) {
      refusal = std::current_exception();
    }
  }

  [[nodiscard]] bool leavesNothingOut() const { return parsed && parsed->warnings.empty(); }
  [[nodiscard]] ParsedFile result() const {
    if (!parsed) std::rethrow_exception(refusal);
    return *parsed;
  }
};

bool isNumberedHexLine(const Line& line) {
  const std::string_view digits = line.text.substr(0, line.text.find(':'));
  return digits.size() < line.text.size() && isAllHex(digits) &&
         std::ranges::count_if(digits, isHexLetter) > 2;
}

// Whether the text may also be lines or rows with their positions, of which one is position 1.
bool mayHavePositions(const PassageStart& start, const Lines& lines) {
  if (hasDigitLines(lines)) {
    return start.layout.radix == 16 || std::ranges::any_of(lines, isNumberedHexLine);
  }
  if (start.beginsText && (start.hasThree || isBareDigits(lines.front().text))) return false;
  return start.firstDigits.size() < kSurelyPassage || (start.layout.radix == 16 && !start.hasThree);
}

// More than one passage from position 1 can.
bool statesMore(const ParsedFile& parsed) {
  return parsed.passages.size() > 1 || !parsed.hashes.empty() ||
         !parsed.stated.decimalPassages.empty();
}

// The 3 speaks for a passage, which is read as that if nothing is left out.
ParsedFile readEither(const std::function<ParsedFile()>& readAsPassage, const PassageStart& start,
                      const std::string& content, const Lines& lines) {
  if (!start.hasThree && hasDigitLines(lines) && start.layout.radix == 16)
    return readDigitLines(lines);
  const Attempt passage(readAsPassage);
  if (start.hasThree && passage.leavesNothingOut() && start.firstDigits.size() >= kSurelyPassage) {
    return passage.result();
  }
  const Attempt positions([&] { return readPositions(content, lines); });
  const bool isLabelled = start.hasThree && start.layout.markAfter;
  if (isLabelled && passage.leavesNothingOut()) return passage.result();
  const bool isDamaged =
      start.hasThree && !passage.parsed && start.firstDigits.size() >= kSurelyPassage;
  if (isDamaged && !(positions.leavesNothingOut() && statesMore(*positions.parsed) &&
                     std::ranges::none_of(content, isControlByte)))
    return passage.result();
  if (positions.parsed) return positions.result();
  if (passage.leavesNothingOut()) return passage.result();
  // A short passage with digits left out may be the title of a table that was refused.
  const bool isTitle =
      passage.parsed && start.firstDigits.size() < kSurelyPassage && !start.beginsText;
  return hasDigitLines(lines) || isTitle ? positions.result() : passage.result();
}

// These state positions in a way of their own, whatever their digits begin with.
bool isResultOrValidation(const Lines& lines) {
  const auto hasPosition = [](const Line& line) {
    return line.text.find("\"position\"") != std::string_view::npos;
  };
  if (lines.empty()) return false;
  return (isValidationFile(lines) && hasDigitLines(lines)) ||
         (isJson(lines) && std::ranges::any_of(lines, hasPosition));
}

ParsedFile readText(Source source, const ReadOptions& options) {
  const std::string head(source.view(0, kMostTextAround));
  const std::string plainHead = withPlainSpaces(head.substr(0, kPieceBytes));
  const Lines firstLines = linesOf(plainHead);
  refuseOtherKinds(head);
  const bool mayBePassage = options.columns.empty() && !isResultOrValidation(firstLines);
  const std::optional<PassageStart> start = mayBePassage ? passageIn(head, options) : std::nullopt;
  const bool isWords = start && lowered(trimmed(plainHead, " \t\r\n{[")).starts_with("0x") &&
                       std::ranges::count(lowered(plainHead), 'x') > 1 && !start->hasThree;
  const bool isSmall = source.size().value_or(UINT64_MAX) <= kMostMebibytes << 20;
  const bool isBFile = !isWords && mayBePassage && startsLikeBFile(firstLines);
  if (start && !isWords && !isBFile &&
      (!isSmall || options.from || firstLines.empty() || !mayHavePositions(*start, firstLines))) {
    return readPassage(std::move(source), *start, options);
  }
  if (mayBePassage && !start && !isBFile && isBareDigits(plainHead) && !hasDigitLines(firstLines)) {
    return readBareDigits(std::move(source), plainHead, options);
  }

  if (!start && plainHead.find('\0') != std::string::npos)
    refuse("it is not text: save it as UTF-8");
  const std::optional<std::string> content = contentOf(source);
  if (!content) {
    refuse(
        "it has more than {} MiB, as only a file of digits may: it starts 3.14159 or 3.243F, or "
        "--from POS gives its position",
        kMostMebibytes);
  }
  const Lines lines = linesOf(*content);
  if (lines.empty()) refuse("it is empty");
  if (!options.columns.empty()) return readWithColumns(lines, options);
  std::optional<std::string> digits = digitsOfWords(lines);
  if (!digits) digits = digitsOfBFile(lines);
  if (digits) {
    Source joined(source.path(), *digits);
    const std::optional<PassageStart> first = passageIn(*digits, options);
    return first ? readPassage(std::move(joined), *first, options)
                 : readBareDigits(std::move(joined), *digits, options);
  }
  if (options.from) {
    refuse(
        "--from is for a file of digits alone, and this one holds more: leave out the option, or "
        "the rest");
  }
  if (!start) return readPositions(*content, lines);
  return readEither([&] { return readPassage(std::move(source), *start, options); }, *start,
                    *content, lines);
}

ParsedFile readPath(const std::string& path, const ReadOptions& options) {
  const auto refuseLayoutOptions = [&] {
    if (!options.from && options.columns.empty()) return;
    refuse("a .ycd file states its positions: leave out --from and --columns");
  };
  if (std::error_code ignored; path != "-" && std::filesystem::is_directory(path, ignored)) {
    refuseLayoutOptions();
    return readYcdFolder(path, options);
  }
  Source source = Source::open(path);
  if (!isYcd(source.view(0, kPieceBytes))) return readText(std::move(source), options);
  refuseLayoutOptions();
  return readYcdFile(std::move(source), options);
}

// Limits each passage to `count` digits, or else cuts it into lengths that one run can compute.
std::vector<ExpectedDigits> cutToSize(const std::vector<ExpectedDigits>& passages,
                                      std::optional<int> count) {
  const auto most = static_cast<std::size_t>(count.value_or(kMaxCount));
  std::vector<ExpectedDigits> pieces;
  for (const ExpectedDigits& expected : passages) {
    for (std::size_t at = 0; at < (count ? 1 : expected.digits.size()); at += most) {
      pieces.push_back({expected.position + at, expected.digits.substr(at, most), expected.origin,
                        expected.formula, expected.roundedTo, expected.countFigures,
                        expected.doubt});
    }
  }
  if (pieces.size() == 1) pieces.front().origin.clear();
  return pieces;
}

}  // namespace

ParsedFile readExpectedDigits(const std::string& path, const ReadOptions& options) {
  std::optional<int> count = options.count;
  if (count) count = std::clamp(*count, 1, kMaxCount);
  return within(nameOfInput(path), [&] {
    ParsedFile parsed = readPath(path, options);
    if (parsed.sequence)
      parsed.passages = {parsed.sequence->lastDigits(count.value_or(kLastDigits))};
    parsed.passages = cutToSize(parsed.passages, count);
    return parsed;
  });
}

}  // namespace bbp::formats

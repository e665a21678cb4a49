#include "bbp/verify/formats/detect.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/digit_file.h"
#include "bbp/verify/formats/digit_lists.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/json_result.h"
#include "bbp/verify/formats/refusal.h"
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

constexpr std::array<Signature, 10> kSignatures{{
    {"y-cruncher Checkpoint File",
     "it is a checkpoint of y-cruncher, which holds no digits: give the validation file"},
    {"bbppi-checkpoint", "it is a checkpoint: `bbppi status FILE` shows its progress and digits"},
    {"\x1F\x8B", "it is compressed with gzip: try `zcat FILE | bbppi verify -`"},
    {"BZh", "it is compressed with bzip2: try `bzcat FILE | bbppi verify -`"},
    {"\xFD\x37zXZ", "it is compressed with xz: try `xzcat FILE | bbppi verify -`"},
    {"\x28\xB5\x2F\xFD", "it is compressed with zstd: try `zstdcat FILE | bbppi verify -`"},
    {"PK\x03\x04", "it is a zip archive or a spreadsheet: unpack it, or save the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", "it is an Office document: save it as CSV or plain text"},
    {"{\\rtf", "it is rich text (RTF): save it as plain text"},
    {"%PDF", "it is a PDF: paste the digits into a text file"},
}};

[[noreturn]] void refuseAsDecimalPi() {
  refuse(
      "it holds the decimal digits of pi (3.14159...), and only hex digits (3.243F...) can be "
      "checked");
}

// Refuses known kinds of file that cannot be checked. `head` is the start of the file.
void refuseOtherKinds(std::string_view head) {
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.start)) refuse("{}", signature.cause);
  }
  if (startsLikeDecimalPi(head)) refuseAsDecimalPi();
  if (head.find('\0') != std::string_view::npos) refuse("it is not text: save it as UTF-8");
}

// Refuses digits like 3.243F that stand among other text, or that are not of pi.
void refuseMisplacedDigits(const Lines& lines) {
  for (const Line& line : lines) {
    const std::string start = squeezed(line.text);
    if (start.starts_with("3.243F")) {
      refuse("{}: the digits 3.243F... must begin the file: remove what is above", line.name());
    }
    if (start.find("3.243F6A88") != std::string::npos) {
      refuse("{}: the digits 3.243F... have a label: remove all text before and after them",
             line.name());
    }
    if (start.starts_with("3.14159")) refuseAsDecimalPi();
  }
  const std::string first = squeezed(lines.front().text);
  const bool isRow =
      trimmed(lines.front().text).find_first_of(" \t") == std::string_view("1.000").size();
  if (first.size() > 10 && first[1] == '.' && isDecimal(first[0]) && isAllHex(first.substr(2)) &&
      !isRow) {
    refuse("it starts with {}, which is not pi: that is 3.243F... in hex",
           quote(first.substr(0, 10)));
  }
}

std::string contentOf(Source& source) {
  std::string content;
  for (; !source.piece().empty(); source.advance()) {
    content += source.piece();
    if (content.size() > kMostMebibytes << 20) {
      refuse(
          "it has more than {} MiB, as only a file of digits may: it starts 3.243F, or --from POS "
          "gives its position",
          kMostMebibytes);
    }
  }
  // Files that were joined keep their byte order marks.
  return replaced(withPlainSpaces(content), "\uFEFF", ' ');
}

// For text that is only digits. `head` is its start.
ParsedFile readBareDigits(Source source, std::string_view head, const ReadOptions& options) {
  if (startsLikeDecimalPi(head)) refuseAsDecimalPi();
  if (startsLikeHexPi(head)) return readDigitFile(std::move(source), options);
  if (looksDecimal(head)) refuse("it holds decimal digits, and only hex digits can be checked");
  if (options.from) return readDigitFile(std::move(source), options);
  const std::string_view line = trimmed(linesOf(head).front().text);
  const auto words = std::ranges::count(line, ' ') + 1;
  const bool mayBeRow = words > 1 && isAllDecimal(line.substr(0, line.find(' ')));
  refuse("it holds digits, but not their position: give that of the first with --from POS{}",
         mayBeRow ? fmt::format(", or --columns 1,2{} if each line starts with its position",
                                words > 2 ? fmt::format("-{}", words) : "")
                  : "");
}

ParsedFile readWithColumns(const Lines& lines, const ReadOptions& options) {
  if (std::optional<ParsedFile> table = readTable(lines, options.columns)) return *std::move(table);
  refuse("no row has a position and digits where --columns says: columns count from 1");
}

ParsedFile readText(const std::string& path, const std::string& content,
                    const ReadOptions& options) {
  const Lines lines = linesOf(content);
  if (lines.empty()) refuse("it is empty");
  if (!options.columns.empty()) return readWithColumns(lines, options);
  std::optional<std::string> digits = digitsOfWords(lines);
  if (!digits) digits = digitsOfBFile(lines);
  if (!digits && isBareDigits(content)) digits = content;
  if (digits) return readBareDigits(Source(path, *digits), *digits, options);
  if (options.from)
    refuse(
        "--from is for a file of digits alone, and this one holds more: leave out the option, or "
        "the rest");
  if (isJson(lines)) return readResults(content);
  if (isValidationFile(lines)) return readValidationFile(lines);
  if (hasDigitLines(lines)) return readDigitLines(lines);
  refuseMisplacedDigits(lines);
  if (std::optional<ParsedFile> table = readTable(lines, {})) return *std::move(table);
  refuse(
      "found no hex digits with a position: give a y-cruncher validation file or its last "
      "digits, a file that starts 3.243F, a JSON result, or a table of position and digits");
}

// Whether the file is read piece by piece, as it may be too large to hold.
bool isStreamOfDigits(std::string_view head) {
  const Lines lines = linesOf(head);
  if (lines.empty() || hasDigitLines(lines)) return false;
  // A second 0x makes it a list of words, and bare decimal digits may be a b-file.
  if (startsLikeHexPi(head))
    return !lowered(trimmed(head)).starts_with("0x") || std::ranges::count(lowered(head), 'x') == 1;
  return isBareDigits(head) && !isAllDecimal(head);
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
  Source source(path);
  if (isYcd(source.piece())) {
    refuseLayoutOptions();
    return readYcdFile(std::move(source), options);
  }
  const std::string head = withPlainSpaces(source.piece());
  if (options.columns.empty() && isStreamOfDigits(head)) {
    return readBareDigits(std::move(source), head, options);
  }
  refuseOtherKinds(head);
  return readText(path, contentOf(source), options);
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

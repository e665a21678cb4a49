#include "bbp/verify/formats/digit_file.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "bbp/arith/portable.h"
#include "bbp/util/text.h"
#include "bbp/verify/formats/decimal_stream.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/passage_reader.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/remark.h"
#include "bbp/verify/formats/surroundings.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {
namespace {

// A file up to this size is always counted.
constexpr std::uint64_t kLargeFile = std::uint64_t{1} << 20;

// If these samples of a larger file hold no white space, its size gives the number of digits. The
// first sample is longer than any likely line.
constexpr std::uint64_t kFirstSampleBytes = std::uint64_t{4} << 20;
constexpr std::size_t kSampleBytes = std::size_t{1} << 16;
constexpr std::uint64_t kSamples = 16;

class TextStream final : public DigitStream {
 public:
  // `line` is that of the first digit.
  TextStream(Source source, const PassageStart& start, const ReadOptions& options,
             std::uint64_t line)
      : source_(std::move(source)),
        start_(start),
        first_(options.from.value_or(1)),
        stop_(options.control.stop),
        reader_(start.layout, start.exponent, line),
        offset_(start.digits) {}

  std::string_view next(std::uint64_t position) override {
    if (!reader_.end())
      reader_.goTo({reader_.place().line, reader_.place().inLine, position - first_});
    while (!reader_.end()) {
      const std::string_view text = source_.view(offset_, kPieceBytes);
      if (text.empty()) break;
      offset_ += reader_.read(text, text.size() < kPieceBytes);
      if (!reader_.digits().empty()) return reader_.digits();
    }
    judgeEnd();
    return {};
  }

  [[nodiscard]] std::optional<Bookmark> bookmark() const override {
    if (reader_.end()) return std::nullopt;
    return Bookmark{offset_, reader_.place().line, reader_.place().inLine};
  }

  [[nodiscard]] bool canGoBack() const override { return source_.canGoBack(); }

  void goTo(Bookmark bookmark) override {
    offset_ = bookmark.offset;
    reader_.goTo({bookmark.line, bookmark.inLine});
  }

  [[nodiscard]] Source& source() { return source_; }
  [[nodiscard]] const PassageReader& reader() const { return reader_; }

  // These two are known once the digits have ended.
  [[nodiscard]] bool hasTextBelow() const { return hasTextBelow_; }
  [[nodiscard]] const Remark& leftOut() const { return leftOut_; }

 private:
  void judgeEnd() {
    if (!reader_.doubtfulNumber().empty()) {
      refuse("{} may be a number, and not more digits: remove it, or the white space before it",
             quote(reader_.doubtfulNumber()));
    }
    if (!reader_.end()) return;
    const std::string text(source_.view(offset_, kMostTextAround + 1));
    source_.checkRest(stop_);  // a damaged archive is the likelier cause of stray bytes
    hasTextBelow_ = !trimmed(text).empty();
    leftOut_ = {};
    judgeTextBelow(text, start_, *reader_.end(), reader_.place().count, leftOut_);
  }

  Source source_;
  PassageStart start_;
  std::uint64_t first_;
  std::stop_token stop_;
  PassageReader reader_;
  std::uint64_t offset_;
  bool hasTextBelow_ = false;
  Remark leftOut_;
};

struct Inferred {
  std::uint64_t count = 0;
  std::string tail;
  std::optional<char> stray;
};

// Nothing unless the file is large, its samples hold no gap, and it ends with digits. If other text
// stands among the digits, those after it make a later read refuse the file.
std::optional<Inferred> inferFromSize(Source& source, std::uint64_t start) {
  if (source.size().value_or(0) <= start + kLargeFile) return std::nullopt;
  std::string tail(source.view(*source.size() - kSampleBytes, kSampleBytes));
  tail.erase(tail.find_last_not_of(kSpaces) + 1);
  if (tail.size() < kMaxCount) return std::nullopt;
  const std::uint64_t total = *source.size() - (kSampleBytes - tail.size()) - start;

  std::string samples(source.view(start, std::min(kFirstSampleBytes, total)));
  for (std::uint64_t i = 1; i < kSamples; ++i) {
    samples += source.view(start + (total - kSampleBytes) / kSamples * i, kSampleBytes);
  }
  samples += tail;
  tail.erase(0, tail.size() - kMaxCount);
  if (tail.find('\0') != std::string::npos) {
    refuse(
        "its last {} digits hold byte 0x00, which is not hex: is the file unfinished or damaged?",
        kMaxCount);
  }
  const auto isText = [](char c) { return !isHex(c) && !isControlByte(c); };
  if (std::ranges::any_of(samples, isText) || !std::ranges::all_of(tail, isHex))
    return std::nullopt;
  const auto stray = std::ranges::find_if_not(samples, isHex);
  return Inferred{total, tail, stray == samples.end() ? std::nullopt : std::optional(*stray)};
}

// From the size, and the share of digits in the first piece. 0 if that does not tell.
std::uint64_t expectedCount(Source& source, const PassageStart& start) {
  const std::string_view text = source.view(start.digits, kPieceBytes);
  if (!source.size() || text.size() < kPieceBytes) return 0;
  PassageReader reader(start.layout, start.exponent, 1);
  const std::size_t used = reader.read(text, false);
  if (reader.end()) return 0;
  return static_cast<std::uint64_t>(u128{*source.size() - start.digits} * reader.digits().size() /
                                    used);
}

std::uint64_t lineAfter(std::string_view text) {
  const char lineEnd = text.find('\n') != std::string_view::npos ? '\n' : '\r';
  return 1 + static_cast<std::uint64_t>(std::ranges::count(text, lineEnd));
}

void readHexDigits(std::unique_ptr<TextStream> stream, const PassageStart& start,
                   const ReadOptions& options, ParsedFile& parsed) {
  const std::uint64_t first = options.from.value_or(1);
  const std::optional<Inferred> inferred = inferFromSize(stream->source(), start.digits);
  const std::string name = stream->source().name();
  parsed.sequence = std::make_shared<DigitSequence>(
      name, std::move(stream), Span{first, first - 1 + (inferred ? inferred->count : 0), false},
      inferred ? inferred->tail : "", options.modulus);
  if (!inferred && !parsed.sequence->readAll(options.control)) refuse("reading was stopped");

  const std::uint64_t count = parsed.sequence->span().count();
  if (count == 0) refuse("it holds no digits");
  parsed.description = fmt::format("a file of {} of pi{}", counted(count, "hex digit"),
                                   inferred ? ", going by its size" : "");
  if (inferred && inferred->stray) {
    parsed.warnings.push_back(
        fmt::format("{}, which is not hex, comes before the last digits: the file may be damaged",
                    describeCharacter(*inferred->stray)));
  }
}

void readDecimalDigits(TextStream& stream, const PassageStart& start, const ReadOptions& options,
                       ParsedFile& parsed) {
  readDecimal(stream, expectedCount(stream.source(), start), options, parsed);
  stream.source().checkRest(options.control.stop);
  parsed.description = fmt::format(
      "a file of {} of pi",
      parsed.goesOn ? "decimal digits" : counted(parsed.decimal->size(), "decimal digit"));
}

}  // namespace

// In a table the second word is longer than the first, or they are aligned with several spaces.
bool isBareDigits(std::string_view head) {
  if (!isAllHex(head)) return false;
  const Lines lines = linesOf(head);
  const auto hasTab = [](const Line& line) {
    return trimmed(line.text).find('\t') != std::string_view::npos;
  };
  if (std::ranges::any_of(lines, hasTab)) return false;
  const std::string_view first = trimmed(lines.front().text);
  const std::size_t gap = std::min(first.find(' '), first.size());
  const std::string_view rest = trimmed(first.substr(gap));
  const bool isAligned = first.substr(gap).starts_with("  ") && isAllDecimal(first.substr(0, gap));
  return std::min(rest.find(' '), rest.size()) <= gap && !isAligned;
}

ParsedFile readDigitFile(Source source, const PassageStart& start, const ReadOptions& options) {
  const std::string opening(source.view(0, start.digits));
  const std::string_view above = std::string_view(opening).substr(0, start.number);
  Remark leftOutAbove;
  judgeTextAbove(above, start, leftOutAbove);

  ParsedFile parsed{Kind::kDigitFile, "", {}};
  auto owner = std::make_unique<TextStream>(std::move(source), start, options, lineAfter(opening));
  TextStream& stream = *owner;
  if (start.layout.radix == 10) {
    readDecimalDigits(stream, start, options, parsed);
  } else {
    readHexDigits(std::move(owner), start, options, parsed);
  }

  leftOutAbove.warn(parsed, "comes before the digits, and is not checked");
  stream.reader().wrongLabels().warn(parsed, "is not the count of the digits up to there");
  stream.leftOut().warn(parsed, "comes after the digits, and is not checked");
  if (!start.beginsText || stream.hasTextBelow()) {
    const std::uint64_t first = lineAfter(above);
    const std::uint64_t last = stream.reader().lastLine();
    parsed.lines = parsed.goesOn   ? fmt::format("line {} on", first)
                   : first == last ? fmt::format("line {}", first)
                                   : fmt::format("lines {} to {}", first, last);
  }
  return parsed;
}

}  // namespace bbp::formats

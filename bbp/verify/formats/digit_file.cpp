#include "bbp/verify/formats/digit_file.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

constexpr std::string_view kHexStart = "243F6A8885A308D3";
constexpr std::string_view kDecimalStart = "1415926535897932";

// A file up to this size is always counted.
constexpr std::uint64_t kLargeFile = std::uint64_t{1} << 20;

// If these samples of a larger file hold no white space, its size gives the number of digits. The
// first sample is longer than any likely line.
constexpr std::uint64_t kFirstSampleBytes = std::uint64_t{4} << 20;
constexpr std::size_t kSampleBytes = std::size_t{1} << 16;
constexpr std::uint64_t kSamples = 16;

// So many true digits show that a text without the point starts at position 1.
constexpr std::size_t kTellingDigits = 8;
constexpr std::size_t kTellingLine = 200;

// The offset of what follows "3." or "0x3." and any white space.
std::optional<std::size_t> afterPoint(std::string_view head) {
  const std::size_t start = std::min(head.find_first_not_of(kSpaces), head.size());
  for (const std::string_view whole : {"3.", "3,", "0x3.", "0X3."}) {
    if (!head.substr(start).starts_with(whole)) continue;
    return std::min(head.find_first_not_of(kSpaces, start + whole.size()), head.size());
  }
  return std::nullopt;
}

std::string firstDigits(std::string_view text) {
  return squeezed(withPlainSpaces(text)).substr(0, kHexStart.size());
}

// The offset of position 1 in 243F6A88... or 3243F6A88...
std::optional<std::size_t> startWithoutPoint(std::string_view head) {
  std::size_t start = std::min(head.find_first_not_of(kSpaces), head.size());
  if (head.substr(start).starts_with("0x")) start += 2;
  if (head.substr(start).starts_with("32")) ++start;
  const std::string_view digits = head.substr(start);
  if (!firstDigits(digits).starts_with(kHexStart.substr(0, kTellingDigits))) return std::nullopt;
  // Damage further on is named when it is read.
  const std::string line = withPlainSpaces(linesOf(digits).front().text).substr(0, kTellingLine);
  if (!isBareDigits(line)) return std::nullopt;
  return start;
}

bool resembles(std::string_view digits, std::string_view known) {
  std::size_t same = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) same += digits[i] == known[i] ? 1 : 0;
  return digits.starts_with(known.substr(0, 4)) || 2 * same > digits.size();
}

struct Counts {
  std::size_t digits = 0, spaces = 0, feeds = 0, returns = 0;

  Counts operator+(const Counts& more) const {
    return {digits + more.digits, spaces + more.spaces, feeds + more.feeds, returns + more.returns};
  }

  [[nodiscard]] std::size_t lineEnds() const { return feeds > 0 ? feeds : returns; }
};

Counts countsOf(std::string_view text) {
  // The sums of a block fit in a byte, which gives vector code the most lanes.
  constexpr std::size_t kBlock = 240;
  Counts counts;
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    std::uint8_t digits = 0, spaces = 0, feeds = 0, returns = 0;
    for (const char c : text.substr(at, kBlock)) {
      digits = static_cast<std::uint8_t>(digits + (isHex(c) ? 1 : 0));
      spaces = static_cast<std::uint8_t>(spaces + (isSpace(c) ? 1 : 0));
      feeds = static_cast<std::uint8_t>(feeds + (c == '\n' ? 1 : 0));
      returns = static_cast<std::uint8_t>(returns + (c == '\r' ? 1 : 0));
    }
    counts = counts + Counts{digits, spaces, feeds, returns};
  }
  return counts;
}

// Needs text of only digits and white space. The loop has no branch to mispredict.
void removeSpaces(std::string& text) {
  char* kept = text.data();
  for (const char c : text) {
    *kept = c;
    kept += c > ' ' ? 1 : 0;
  }
  text.resize(static_cast<std::size_t>(kept - text.data()));
}

class TextStream final : public DigitStream {
 public:
  // The digits begin at `start` in the first piece.
  TextStream(Source source, std::size_t start) : source_(std::move(source)), start_(start) {}

  std::string_view next(std::uint64_t position) override {
    for (text_.clear(); text_.empty() && !source_.piece().empty(); source_.advance()) {
      const std::size_t skipped = source_.offset() == 0 ? start_ : 0;
      line_ += countsOf(source_.piece().substr(0, skipped)).lineEnds();
      text_.assign(unread_).append(source_.piece().substr(skipped));
      keepDigits(position);
    }
    if (text_.empty() && !unread_.empty()) refuseUnread(position - 1);
    return text_;
  }

  [[nodiscard]] std::optional<Bookmark> bookmark() const override {
    if (!source_.offset() || !unread_.empty()) return std::nullopt;
    return Bookmark{*source_.offset(), line_};
  }

  [[nodiscard]] bool canGoBack() const override { return source_.canGoBack(); }

  void goTo(Bookmark bookmark) override {
    source_.goTo(bookmark.offset);
    line_ = bookmark.line;
    unread_.clear();
  }

 private:
  void keepDigits(std::uint64_t position) {
    unread_.clear();
    Counts counts = countsOf(text_);
    if (counts.digits + counts.spaces < text_.size()) {
      text_ = withPlainSpaces(text_);
      unread_.assign(std::ranges::find_if(text_, isStray), text_.end());
      text_.resize(text_.size() - unread_.size());
      counts = countsOf(text_);
    }
    line_ += counts.lineEnds();
    // Fewer bytes may be the start of a wide space.
    if (unread_.size() > 2) refuseUnread(position - 1 + counts.digits);
    if (counts.spaces > 0) removeSpaces(text_);
  }

  [[noreturn]] void refuseUnread(std::uint64_t last) const {
    refuse("line {}: {}, after digit {}, is not hex: {}", line_, describeCharacter(unread_.front()),
           last,
           unread_.front() == '\0' ? "is the file unfinished or damaged?"
                                   : "a file of digits may hold only digits and white space");
  }

  Source source_;  // its piece is the next to be read
  std::size_t start_;
  std::uint64_t line_ = 1;
  std::string text_;
  std::string unread_;
};

struct Inferred {
  std::uint64_t count = 0;
  std::string tail;
  std::optional<char> stray;
};

// Nothing unless the file is large and its samples hold no white space.
std::optional<Inferred> inferFromSize(const Source& source, std::uint64_t start) {
  if (source.size().value_or(0) <= kLargeFile) return std::nullopt;
  std::string tail = source.bytesAt(*source.size() - kSampleBytes, kSampleBytes);
  tail.erase(tail.find_last_not_of(kSpaces) + 1);
  if (tail.size() < kMaxCount) return std::nullopt;
  const std::uint64_t total = *source.size() - (kSampleBytes - tail.size()) - start;

  std::string samples = source.bytesAt(start, std::min(kFirstSampleBytes, total));
  for (std::uint64_t i = 1; i < kSamples; ++i) {
    samples += source.bytesAt(start + (total - kSampleBytes) / kSamples * i, kSampleBytes);
  }
  samples += tail;
  if (std::ranges::any_of(withPlainSpaces(samples), isSpace)) return std::nullopt;

  tail.erase(0, tail.size() - kMaxCount);
  if (const auto stray = std::ranges::find_if_not(tail, isHex); stray != tail.end()) {
    refuse("its last {} digits hold {}, which is not hex: is the file unfinished or damaged?",
           kMaxCount, describeCharacter(*stray));
  }
  const auto stray = std::ranges::find_if_not(samples, isHex);
  return Inferred{total, tail, stray == samples.end() ? std::nullopt : std::optional(*stray)};
}

// Where the digits begin in the first piece.
std::size_t startOfDigits(std::string_view head, std::optional<std::uint64_t> from) {
  if (const std::optional<std::size_t> start = afterPoint(head)) {
    if (from.value_or(1) != 1) refuse("digits after 3. start at position 1: leave --from out");
    return *start;
  }
  if (const auto start = startWithoutPoint(head); start && from.value_or(1) == 1) return *start;
  const std::size_t start = std::min(head.find_first_not_of(kSpaces), head.size());
  return start + (head.substr(start).starts_with("0x") ? 2 : 0);
}

// A count after the digits, or their position, would pass for more digits.
void refuseNumberAtEnd(std::string_view text) {
  text = trimmed(text);
  const std::size_t gap = text.find_last_of(kSpaces);
  if (gap == std::string_view::npos) return;
  const std::string_view number = text.substr(gap + 1);
  const std::string_view before = trimmed(text.substr(0, gap));
  const std::size_t group = std::min(before.find_first_of(kSpaces), before.size());
  const bool mayBePosition = number == "1" && group == before.size() && text[gap] == ' ';
  const bool mayBeCount = number == std::to_string(squeezed(before).size());
  if ((!mayBeCount && !mayBePosition) || number.size() == group) return;
  refuse("{} may be a number, and not more digits: remove it, or the white space before it",
         quote(number));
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

bool startsLikeHexPi(std::string_view head) {
  if (const auto start = afterPoint(head)) {
    return resembles(firstDigits(head.substr(*start)), kHexStart);
  }
  return startWithoutPoint(head).has_value();
}

bool startsLikeDecimalPi(std::string_view head) {
  const std::string digits = firstDigits(head.substr(afterPoint(head).value_or(head.size())));
  return isAllDecimal(digits) && resembles(digits, kDecimalStart);
}

ParsedFile readDigitFile(Source source, const ReadOptions& options) {
  const std::uint64_t first = options.from.value_or(1);
  const std::size_t start = startOfDigits(source.piece(), options.from);
  const std::string_view head = source.piece().substr(start);
  const bool isWhole = source.size() == source.piece().size();
  const std::size_t lineEnd = head.find_first_of("\r\n");
  if (lineEnd != std::string_view::npos) refuseNumberAtEnd(head.substr(0, lineEnd));
  if (isWhole) refuseNumberAtEnd(head);
  const std::optional<Inferred> inferred = inferFromSize(source, start);
  const std::string name = source.name();

  ParsedFile parsed{Kind::kDigitFile, "", {}};
  parsed.sequence = std::make_shared<DigitSequence>(
      name, std::make_unique<TextStream>(std::move(source), start),
      Span{first, first - 1 + (inferred ? inferred->count : 0), false},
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
  return parsed;
}

}  // namespace bbp::formats

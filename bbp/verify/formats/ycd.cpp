#include "bbp/verify/formats/ycd.h"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/formats/decimal_stream.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/passage_start.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/text_input.h"

namespace bbp::formats {
namespace {

constexpr std::uint64_t kWordBytes = 8;
constexpr std::uint64_t kDecimalWordDigits = 19;
constexpr std::uint64_t kPieceWords = 4096;

constexpr auto kDigitsOfByte = [] {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::array<std::array<char, 2>, 256> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kDigits[i / 16], kDigits[i % 16]};
  return pairs;
}();

constexpr auto kDigitsOfGroup = [] {
  std::array<std::array<char, 4>, 10'000> groups{};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const auto digit = [i](std::size_t place) { return static_cast<char>('0' + i / place % 10); };
    groups[i] = {digit(1000), digit(100), digit(10), digit(1)};
  }
  return groups;
}();

// One file of a set.
struct Block {
  std::string path;
  std::uint64_t id = 0;
  std::uint64_t fullSize = 0;  // in digits, and the same in the whole set
  std::uint64_t total = 0;     // the digits of the whole set; 0 says only that this block is full
  std::uint64_t dataOffset = 0;
  int radix = 16;

  [[nodiscard]] std::uint64_t wordDigits() const { return radix == 10 ? kDecimalWordDigits : 16; }
  [[nodiscard]] std::uint64_t wordsFor(std::uint64_t digits) const {
    return (digits + wordDigits() - 1) / wordDigits();
  }

  [[nodiscard]] std::uint64_t first() const { return id * fullSize + 1; }
  [[nodiscard]] std::uint64_t last() const {
    return total == 0 ? (id + 1) * fullSize : std::min(total, (id + 1) * fullSize);
  }
};

std::string fileNameOf(const std::string& path) {
  return quote(std::filesystem::path(path).filename().string());
}

std::string_view field(const Lines& header, std::string_view key) {
  for (const Line& line : header) {
    if (const auto value = line.valueOf(lowered(key))) return *value;
  }
  refuse("its .ycd header has no {}", key);
}

std::uint64_t numberField(const Lines& header, std::string_view key, std::uint64_t least) {
  const std::string_view value = field(header, key);
  return within(key, [&] { return parseNumber(value, {least, kPositionBounds.most}); });
}

int radixOfPi(const Lines& header) {
  const std::string_view version = field(header, "FileVersion");
  if (version != "1.0.0" && version != "1.1.0") {
    refuse("it has .ycd version {}, and only 1.0.0 and 1.1.0 are known", quote(version));
  }
  const std::string_view base = field(header, "Base");
  if (base != "10" && base != "16") refuse("its base is {}, and not 10 or 16", quote(base));
  const std::string_view start = field(header, "FirstDigits");
  if (!startsLikePi(start)) refuse("its constant starts {}, which is not pi", quote(start));
  return base == "10" ? 10 : 16;
}

Block blockIn(Source& source) {
  const std::string_view head = source.view(0, kPieceBytes);
  const std::size_t end = head.find("\nEndHeader");
  const std::size_t nul = head.find('\0');
  if (!isYcd(head)) refuse("it has no .ycd header: is it unfinished or damaged?");
  if (nul == std::string_view::npos || nul < end) refuse("its .ycd header is damaged or cut off");
  const Lines header = linesOf(head.substr(0, end));
  const int radix = radixOfPi(header);

  Block block{source.path(),
              numberField(header, "BlockID", 0),
              numberField(header, "Blocksize", 1),
              numberField(header, "TotalDigits", 0),
              nul + 1,
              radix};
  if (block.id >= kPositionBounds.most / block.fullSize) {
    refuse("its header is absurd: block {} of {} digits each ends past position 1e19", block.id,
           block.fullSize);
  }
  if (block.last() < block.first()) {
    refuse("its header is absurd: block {} starts at position {}, after the last of {} digits",
           block.id, block.first(), block.total);
  }
  // The header of an unfinished file looks finished, and its data may have holes.
  if (block.path.ends_with("(incomplete).ycd")) {
    refuse("block {} is unfinished, as its name says", block.id);
  }
  if (!source.size()) return block;  // reading it will tell if it is short
  const std::uint64_t count = block.last() + 1 - block.first();
  const std::uint64_t words = (*source.size() - block.dataOffset) / kWordBytes;
  if (words < block.wordsFor(count)) {
    refuse("block {} is short: it has {} of the {} digits that its header states", block.id,
           words * block.wordDigits(), count);
  }
  return block;
}

// A bookmark's offset is the position of the last digit before it.
class YcdStream final : public DigitStream {
 public:
  // The blocks follow on from one another. `open` is the last of them.
  YcdStream(std::vector<Block> blocks, Source open)
      : blocks_(std::move(blocks)), open_(std::move(open)), last_(blocks_.front().first() - 1) {}

  std::string_view next(std::uint64_t /*position*/) override {
    if (last_ == blocks_.back().last()) return {};
    const Block& block = blocks_[last_ / blocks_.front().fullSize - blocks_.front().id];
    const std::uint64_t before = last_ + 1 - block.first();
    const std::uint64_t skipped = before % block.wordDigits();
    const std::uint64_t count =
        std::min(kPieceWords * block.wordDigits() - skipped, block.last() - last_);
    within(fmt::format("block {}", block.id), [&] {
      if (open_.path() != block.path) open_ = Source::open(block.path);
      const std::uint64_t bytes = block.wordsFor(skipped + count) * kWordBytes;
      const std::string_view words =
          open_.view(block.dataOffset + before / block.wordDigits() * kWordBytes, bytes);
      if (words.size() < bytes) refuse("it is shorter than its header states");
      if (block.radix == 16) {
        spellHex(words);
      } else {
        spellDecimal(words, last_ - skipped);
      }
    });
    last_ += count;
    return std::string_view(text_).substr(skipped, count);
  }

  [[nodiscard]] Source& source() { return open_; }

  [[nodiscard]] std::optional<Bookmark> bookmark() const override { return Bookmark{last_}; }
  [[nodiscard]] bool canGoBack() const override { return true; }
  void goTo(Bookmark bookmark) override { last_ = bookmark.offset; }

 private:
  // Words are little-endian, and their earliest digit is the most significant.
  void spellHex(std::string_view words) {
    text_.resize(2 * words.size());
    char* const text = text_.data();
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto byte = static_cast<unsigned char>(words[i ^ (kWordBytes - 1)]);
      std::memcpy(text + 2 * i, kDigitsOfByte[byte].data(), 2);
    }
  }

  // `before` is the position of the digit before the words.
  void spellDecimal(std::string_view words, std::uint64_t before) {
    constexpr std::uint64_t kGroup = 10'000;
    constexpr std::uint64_t kTwoGroups = kGroup * kGroup;
    text_.resize(words.size() / kWordBytes * kDecimalWordDigits);
    char* text = text_.data();
    const auto put = [&](std::uint64_t group, std::size_t digits = 4) {
      std::memcpy(text, &kDigitsOfGroup[group][4 - digits], digits);
      text += digits;
    };
    for (std::size_t i = 0; i < words.size(); i += kWordBytes) {
      const std::uint64_t word =
          boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(&words[i]));
      const std::uint64_t top = word / (kTwoGroups * kTwoGroups);
      if (top >= 1000) {
        refuse("the word after digit {} is not 19 decimal digits: the file is damaged",
               before + i / kWordBytes * kDecimalWordDigits);
      }
      put(top, 3);
      for (const std::uint64_t part : {word / kTwoGroups % kTwoGroups, word % kTwoGroups}) {
        put(part / kGroup);
        put(part % kGroup);
      }
    }
  }

  std::vector<Block> blocks_;
  Source open_;
  std::uint64_t last_;
  std::string text_;
};

std::string tailOf(DigitStream& stream, Span span) {
  const std::uint64_t position = span.last + 1 - std::min<std::uint64_t>(span.count(), kMaxCount);
  std::string tail;
  stream.goTo({position - 1});
  while (position + tail.size() <= span.last) tail += stream.next(position + tail.size());
  stream.goTo({span.first - 1});
  return tail;
}

std::string blocksInWords(std::uint64_t first, std::uint64_t last) {
  return first == last ? fmt::format("block {}", first)
                       : fmt::format("blocks {} to {}", first, last);
}

std::string missing(std::uint64_t first, std::uint64_t last) {
  return fmt::format("{} {} missing", blocksInWords(first, last), first == last ? "is" : "are");
}

ParsedFile parsedSet(const std::string& name, std::vector<Block> blocks, Source last,
                     const ReadOptions& options) {
  const Span span{blocks.front().first(), blocks.back().last()};
  const bool isDecimalSet = blocks.front().radix == 10;
  if (isDecimalSet && span.first > 1) {
    refuseDecimalFromMiddle(fmt::format("it starts with block {} of its set", blocks.front().id));
  }
  if (!isDecimalSet && !last.canGoBack()) {
    refuse("a .ycd file of hex digits cannot be read through a pipe: name the file");
  }
  ParsedFile parsed{
      Kind::kYcd,
      fmt::format("{} of a .ycd set, with {} of pi",
                  blocksInWords(blocks.front().id, blocks.back().id),
                  counted(span.count(), isDecimalSet ? "decimal digit" : "hex digit")),
      {}};
  auto stream = std::make_unique<YcdStream>(std::move(blocks), std::move(last));
  if (isDecimalSet) readDecimal(*stream, span.count(), options, parsed);
  std::string tail = isDecimalSet ? "" : tailOf(*stream, span);
  stream->source().checkRest(options.control.stop);
  if (!isDecimalSet) {
    parsed.sequence = std::make_shared<DigitSequence>(name, std::move(stream), span,
                                                      std::move(tail), options.modulus);
  }
  return parsed;
}

// In the order of their numbers, which the names need not show.
std::vector<Block> blocksInFolder(const std::string& path) {
  std::vector<Block> blocks;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string name = lowered(entry.path().filename().string());
    if (!name.ends_with(".ycd") || name.starts_with('.')) continue;
    blocks.push_back(within(fileNameOf(entry.path()), [&] {
      if (!entry.is_regular_file()) refuse("it is not a file");
      Source source = Source::open(entry.path());
      return blockIn(source);
    }));
  }
  std::ranges::sort(blocks, {}, [](const Block& block) { return std::tie(block.id, block.path); });
  return blocks;
}

void requireNeighbours(const Block& block, const Block& next) {
  if (next.id == block.id || next.fullSize != block.fullSize || next.radix != block.radix) {
    refuse("{} and {} are not of one set: give each set a folder of its own",
           fileNameOf(block.path), fileNameOf(next.path));
  }
  if (next.id > block.id + 1) {
    refuse("{}: the others can be checked by naming their files",
           missing(block.id + 1, next.id - 1));
  }
  if (next.first() != block.last() + 1) {
    refuse("{}: block {} is short: it ends at position {}, and the next starts at {}",
           fileNameOf(block.path), block.id, block.last(), next.first());
  }
}

}  // namespace

bool isYcd(std::string_view head) { return head.starts_with("#Compressed Digit File"); }

ParsedFile readYcdFile(Source source, const ReadOptions& options) {
  std::vector<Block> blocks{blockIn(source)};
  const std::string name = source.name();
  const bool endsTheSet = blocks.front().total == blocks.front().last();
  ParsedFile parsed = parsedSet(name, std::move(blocks), std::move(source), options);
  parsed.isBlock = !endsTheSet;
  return parsed;
}

ParsedFile readYcdFolder(const std::string& path, const ReadOptions& options) {
  const std::vector<Block> blocks = blocksInFolder(path);
  if (blocks.empty()) refuse("it is a folder with no .ycd files: name a file in it");
  for (std::size_t i = 1; i < blocks.size(); ++i) requireNeighbours(blocks[i - 1], blocks[i]);
  const Block& last = blocks.back();
  if (last.total > last.last()) {
    refuse("{}: the others can be checked by naming their files",
           missing(last.id + 1, (last.total - 1) / last.fullSize));
  }
  ParsedFile parsed = parsedSet(nameOfInput(path), blocks, Source::open(last.path), options);
  if (blocks.front().id > 0) {
    parsed.warnings.push_back(fmt::format("{}: the digits before position {} are not checked",
                                          missing(0, blocks.front().id - 1),
                                          blocks.front().first()));
  }
  return parsed;
}

}  // namespace bbp::formats

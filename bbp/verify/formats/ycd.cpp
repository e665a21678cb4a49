#include "bbp/verify/formats/ycd.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bbp/util/text.h"
#include "bbp/verify/formats/digit_file.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

constexpr std::uint64_t kWordBytes = 8;
constexpr std::uint64_t kWordDigits = 16;
constexpr std::uint64_t kPieceDigits = std::uint64_t{1} << 16;

constexpr auto kDigitsOfByte = [] {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::array<std::array<char, 2>, 256> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kDigits[i / 16], kDigits[i % 16]};
  return pairs;
}();

// One file of a set.
struct Block {
  std::string path;
  std::uint64_t id = 0;
  std::uint64_t fullSize = 0;  // in digits, and the same in the whole set
  std::uint64_t total = 0;     // the digits of the whole set; 0 says only that this block is full
  std::uint64_t dataOffset = 0;

  [[nodiscard]] std::uint64_t first() const { return id * fullSize + 1; }
  [[nodiscard]] std::uint64_t last() const {
    return total == 0 ? (id + 1) * fullSize : std::min(total, (id + 1) * fullSize);
  }
};

std::uint64_t wordsFor(std::uint64_t digits) { return (digits + kWordDigits - 1) / kWordDigits; }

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

void requireHexPi(const Lines& header) {
  const std::string_view version = field(header, "FileVersion");
  if (version != "1.0.0" && version != "1.1.0") {
    refuse("it has .ycd version {}, and only 1.0.0 and 1.1.0 are known", quote(version));
  }
  const std::string_view base = field(header, "Base");
  if (base == "10") refuse("it holds decimal digits (base 10), and only hex digits can be checked");
  if (base != "16") refuse("its base is {}, and only hex digits can be checked", quote(base));
  const std::string_view start = field(header, "FirstDigits");
  if (!startsLikeHexPi(start) && !startsLikeDecimalPi(start)) {
    refuse("its constant starts {}, which is not pi: that is 3.243F... in hex", quote(start));
  }
}

Block blockIn(const Source& source) {
  const std::string_view head = source.piece();
  const std::size_t end = head.find("\nEndHeader");
  const std::size_t nul = head.find('\0');
  if (!isYcd(head)) refuse("it has no .ycd header: is it unfinished or damaged?");
  if (nul == std::string_view::npos || nul < end) refuse("its .ycd header is damaged or cut off");
  if (!source.size()) refuse("a .ycd file cannot be read through a pipe: name the file");
  const Lines header = linesOf(head.substr(0, end));
  requireHexPi(header);

  Block block{source.path(), numberField(header, "BlockID", 0), numberField(header, "Blocksize", 1),
              numberField(header, "TotalDigits", 0), nul + 1};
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
  const std::uint64_t count = block.last() + 1 - block.first();
  const std::uint64_t words = (*source.size() - block.dataOffset) / kWordBytes;
  if (words < wordsFor(count)) {
    refuse("block {} is short: it has {} of the {} digits that its header states", block.id,
           words * kWordDigits, count);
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
    const std::uint64_t skipped = before % kWordDigits;
    const std::uint64_t count = std::min(kPieceDigits, block.last() - last_);
    spell(within(fmt::format("block {}", block.id), [&] {
      if (open_.path() != block.path) open_ = Source(block.path);
      return open_.bytesAt(block.dataOffset + before / kWordDigits * kWordBytes,
                           wordsFor(skipped + count) * kWordBytes);
    }));
    last_ += count;
    return std::string_view(text_).substr(skipped, count);
  }

  [[nodiscard]] std::optional<Bookmark> bookmark() const override { return Bookmark{last_}; }
  [[nodiscard]] bool canGoBack() const override { return true; }
  void goTo(Bookmark bookmark) override { last_ = bookmark.offset; }

 private:
  // Words are little-endian, and their earliest digit is the most significant.
  void spell(std::string_view words) {
    text_.resize(2 * words.size());
    char* const text = text_.data();
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto byte = static_cast<unsigned char>(words[i ^ (kWordBytes - 1)]);
      std::memcpy(text + 2 * i, kDigitsOfByte[byte].data(), 2);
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
  ParsedFile parsed{Kind::kYcd,
                    fmt::format("{} of a .ycd set, with {} of pi",
                                blocksInWords(blocks.front().id, blocks.back().id),
                                counted(span.count(), "hex digit")),
                    {}};
  auto stream = std::make_unique<YcdStream>(std::move(blocks), std::move(last));
  std::string tail = tailOf(*stream, span);
  parsed.sequence = std::make_shared<DigitSequence>(name, std::move(stream), span, std::move(tail),
                                                    options.modulus);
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
      return blockIn(Source(entry.path()));
    }));
  }
  std::ranges::sort(blocks, {}, [](const Block& block) { return std::tie(block.id, block.path); });
  return blocks;
}

void requireNeighbours(const Block& block, const Block& next) {
  if (next.id == block.id || next.fullSize != block.fullSize) {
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
  return parsedSet(name, std::move(blocks), std::move(source), options);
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
  ParsedFile parsed = parsedSet(nameOfInput(path), blocks, Source(last.path), options);
  if (blocks.front().id > 0) {
    parsed.warnings.push_back(fmt::format("{}: the digits before position {} are not checked",
                                          missing(0, blocks.front().id - 1),
                                          blocks.front().first()));
  }
  return parsed;
}

}  // namespace bbp::formats

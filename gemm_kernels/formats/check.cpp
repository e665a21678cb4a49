#include "gemm_kernels/formats/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>
#include <stdexcept>

#include "gemm_kernels/formats/products.h"
#include "gemm_kernels/workload.h"

namespace bbp::gemm {
namespace {

constexpr u32 kProductsOfFormat = 128;
constexpr u32 kProductColumns = 8;

// Far more than fit at once, so that every SM gets some.
constexpr unsigned kBlocksOfMultiprocessor = 32;

// A product is of A, `rows` by `depth`, and B, `depth` by 8.
struct FormatFacts {
  Format format;
  std::string_view name;
  int capability;  // of the first GPUs that have it
  u32 rows;
  u32 depth;
  u32 bits;          // of a number in a register
  u32 exponentBits;  // 0 for integers
  int largest;       // the numbers up to here are exact, and so are their sums of products
};

constexpr std::array<FormatFacts, 6> kFormatFacts{{
    {Format::kFp16, "FP16", 75, 16, 8, 16, 5, 255},
    {Format::kBf16, "BF16", 80, 16, 8, 16, 8, 255},
    {Format::kTf32, "TF32", 80, 16, 4, 32, 8, 255},
    {Format::kFp8, "FP8", 89, 16, 32, 8, 4, 7},  // its sums keep only about 13 bits
    {Format::kInt8, "INT8", 75, 8, 16, 8, 0, 127},
    {Format::kFp64, "FP64", 80, 8, 4, 64, 11, 16383},
}};

u64 encodedIn(const FormatFacts& facts, int number) {
  if (facts.exponentBits == 0 || number == 0) return static_cast<u8>(number);
  const u32 fractionBits = facts.bits - 1 - facts.exponentBits;
  const auto size = static_cast<u64>(std::abs(number));
  const auto exponent = static_cast<u32>(std::bit_width(size)) - 1;
  const u64 bias = (u64{1} << (facts.exponentBits - 1)) - 1;
  // The leading bit of the shifted size adds the last 1 to the exponent.
  return (number < 0 ? u64{1} << (facts.bits - 1) : 0) + ((bias + exponent - 1) << fractionBits) +
         (size << (fractionBits - exponent));
}

// The layout is that of mma.sync in the PTX manual. A lane has its part of row lane / 4 of A and of
// the result, and of that column of B; with 16 rows, every other register is 8 rows down.
void addRandomProduct(const FormatFacts& facts, std::mt19937_64& random,
                      std::vector<LaneOfProduct>& lanes) {
  std::vector<int> numbers(std::size_t{facts.rows + kProductColumns} * facts.depth);
  const auto choices = static_cast<u64>(facts.largest) * 2 + 1;
  for (int& number : numbers) number = static_cast<int>(random() % choices) - facts.largest;
  const auto a = [&](u32 row, u32 k) { return numbers[row * facts.depth + k]; };
  const auto b = [&](u32 column, u32 k) { return a(facts.rows + column, k); };
  const u32 packed = std::max(1U, 32 / facts.bits);
  const u32 halves = facts.rows / 8;
  for (u32 index = 0; index < kLanesOfProduct; ++index) {
    LaneOfProduct& lane = lanes.emplace_back();
    const u32 group = index / 4;
    for (u32 k = 0; k < facts.depth; ++k) {
      for (u32 i = 0; i < 2 * halves; ++i) {
        lane.expected.at(i) += a(group + i / 2 * 8, k) * b(index % 4 * 2 + i % 2, k);
      }
      if (k / packed % 4 != index % 4) continue;
      const u32 word = k / packed / 4;
      const u32 shift = k % packed * facts.bits;
      lane.b.at(word) |= encodedIn(facts, b(group, k)) << shift;
      for (u32 half = 0; half < halves; ++half) {
        lane.a.at(word * halves + half) |= encodedIn(facts, a(group + half * 8, k)) << shift;
      }
    }
  }
}

// Launches again until every SM has had a block, or none has.
std::vector<ProductTally> talliesOf(const FormatFacts& facts, u64 seed, int multiprocessors,
                                    unsigned faultyMultiprocessor) {
  constexpr int kMostLaunches = 16;
  std::mt19937_64 random(seed + static_cast<u64>(facts.format));
  std::vector<LaneOfProduct> lanes;
  for (u32 i = 0; i < kProductsOfFormat; ++i) addRandomProduct(facts, random, lanes);
  const cuda::Stream stream;
  const cuda::Buffer<LaneOfProduct> onDevice(lanes, stream);
  cuda::Buffer<ProductTally> counters(kMostMultiprocessors);
  counters.clear(stream, counters.size());
  for (int launch = 0; launch < kMostLaunches; ++launch) {
    launchProducts(facts.format, onDevice,
                   static_cast<unsigned>(multiprocessors) * kBlocksOfMultiprocessor,
                   faultyMultiprocessor, counters.data(), stream);
    std::vector<ProductTally> tallies = counters.download(stream, counters.size());
    const auto reached =
        std::ssize(tallies) - std::ranges::count(tallies, 0U, &ProductTally::blocks);
    if (reached == 0) return {};
    if (reached >= multiprocessors) return tallies;
  }
  throw std::runtime_error(fmt::format("the {} products did not reach every SM", facts.name));
}

}  // namespace

FormatCheck checkTensorFormats(std::uint64_t seed, const std::optional<PlantedFault>& planted) {
  FormatCheck check;
  check.multiprocessors = cuda::attribute(cudaDevAttrMultiProcessorCount);
  for (const FormatFacts& facts : kFormatFacts) {
    if (currentCapability() < facts.capability) continue;
    const unsigned faulty =
        planted && planted->format == facts.name ? planted->multiprocessor : ~0U;
    const std::vector<ProductTally> tallies = talliesOf(facts, seed, check.multiprocessors, faulty);
    (tallies.empty() ? check.leftOut : check.checked).push_back(facts.name);
    const auto isWrong = [](const ProductTally& tally) { return tally.wrongResults > 0; };
    const auto first = std::ranges::find_if(tallies, isWrong);
    if (first == tallies.end()) continue;
    const auto others = std::ranges::count_if(tallies, isWrong) - 1;
    check.mismatch = fmt::format("wrong {} products on SM {}{} (selftest --seed {})", facts.name,
                                 first - tallies.begin(),
                                 others > 0 ? fmt::format(" and {} more", others) : "", seed);
    break;
  }
  return check;
}

}  // namespace bbp::gemm

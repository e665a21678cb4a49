#include "bbp/sieve/gpu_sieve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bbp/arith/roots.h"
#include "bbp/cuda/free_memory.h"
#include "bbp/sieve/far_multiples.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

constexpr u64 kFirstSievingPrime = 11;
constexpr u64 kLeastRoot = 64;  // past the primes that are patterns

// Shared memory that a block needs besides its segment, the driver's included.
constexpr u32 kBlockOverheadBytes = 2048;

// Left for the blocks that run beside the sieve.
constexpr u32 kNeighbourBytes = 12 * 1024;

// Enough for the widest range anywhere, on an H100.
constexpr u64 kMostBucketBytes = u64{3} << 29;

// A bucket has this much more room than it needs on average, and some for chance on top.
constexpr double kBucketSlack = 1.05;

template <class T>
bool grow(cuda::Buffer<T>& buffer, std::size_t size, std::size_t most) {
  if (buffer.size() >= size) return false;
  buffer = {};
  buffer = cuda::Buffer<T>(std::max(size, std::min(most, size + size / 4)));
  return true;
}

u32 attribute(cudaDeviceAttr which) { return static_cast<u32>(cuda::attribute(which)); }

}  // namespace

SieveTuning SieveTuning::forCurrentDevice() {
  const u32 bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const std::size_t freeBytes = cuda::deviceMemory().free;
  return {.segmentBytes = bytes - kBlockOverheadBytes - kNeighbourBytes,
          .shape = {attribute(cudaDevAttrMultiProcessorCount), 1024},
          .warpMarks = 160,
          .farRatio = 2,
          .bucketBytes = std::min<u64>(kMostBucketBytes, freeBytes / 4),
          .besideSums = {384, 384},
          .busyBesideSums = {512, 640},
          .busyRoot = u64{1} << 26};
}

GpuSieve::GpuSieve(const SieveTuning& tuning)
    : tuning_(tuning),
      maxTiles_(tuning.segmentBytes / kTileBytes),
      nearLimit_(static_cast<u64>(tuning.farRatio * maxTiles_ * kTileCandidates)) {
  prepareSegmentSieve(tuning.segmentBytes);
  prepareBucketSieve();
}

// By Mertens's theorem.
double GpuSieve::marksOfNumber(u64 root) const {
  const auto logarithm = [](u64 x) { return std::log(static_cast<double>(x)); };
  return kShareOfCofactors *
         std::log(logarithm(std::max(root, nearLimit_)) / logarithm(nearLimit_));
}

Range GpuSieve::window(Range range, u64 limit) const {
  const double bytesOfNumber = 1.2 * sizeof(u32) * marksOfNumber(floorSqrt(range.high));
  if (bytesOfNumber * static_cast<double>(limit) > static_cast<double>(tuning_.bucketBytes)) {
    limit = static_cast<u64>(static_cast<double>(tuning_.bucketBytes) / bytesOfNumber);
  }
  return range.size() <= limit ? range : Range{range.low, range.low + evenSize(limit)};
}

u64 GpuSieve::evenSize(u64 limit) const {
  const u64 rowSize = u64{kWheel} * kTileCandidates * maxTiles_;
  const u64 mostRows = limit / rowSize;
  if (mostRows == 0) return limit;
  // The count of rows whose last wave of segments is the fullest, preferring more.
  u64 best = mostRows;
  const auto fill = [this](u64 rows) {
    const u64 segments = rows * kWheelClasses;
    const u64 slots = divideUp<u64>(segments, tuning_.shape.blocks) * tuning_.shape.blocks;
    return static_cast<double>(segments) / static_cast<double>(slots);
  };
  for (u64 rows = mostRows; rows > mostRows / 2; --rows) {
    if (fill(rows) > fill(best)) best = rows;
  }
  return best * rowSize;
}

bool GpuSieve::isPreparedFor(u64 high) const { return floorSqrt(high) <= root_; }

bool GpuSieve::prepare(u64 high, const std::stop_token& stop) {
  if (isPreparedFor(high)) return true;
  root_ = 0;
  const u64 root = std::max(floorSqrt(high), kLeastRoot);
  stream_.synchronize();

  nearOnHost_.clear();
  std::vector<SievingPrime> near;
  const Range nearRange{kFirstSievingPrime, std::min(root, nearLimit_) + 1};
  streamPrimes(nearRange, [&](std::span<const u32> offsets) {
    for (const u32 offset : offsets) {
      nearOnHost_.push_back(low32(nearRange.low + offset));
      near.push_back(SievingPrime::of(nearOnHost_.back()));
    }
    return true;
  });
  near_ = cuda::Buffer<SievingPrime>(near, stream_);

  const Range farRange{nearLimit_ + 1, root + 1};
  far_ = {};
  far_ = cuda::Buffer<u32>(farRange.empty() ? 0 : mostPrimesIn(farRange));
  farCounts_.clear();
  u32 count = 0;
  std::vector<u32> primes;
  for (u64 low = farRange.low; low < farRange.high;) {
    if (stop.stop_requested()) return false;
    const Range step = intersection(farRange, {low, low + low / 32});
    primes.clear();
    streamPrimes(step, [&](std::span<const u32> offsets) {
      for (const u32 offset : offsets) primes.push_back(low32(step.low + offset));
      return true;
    });
    far_.upload(primes, stream_, count);
    count += static_cast<u32>(primes.size());
    low = step.high;
    farCounts_.emplace_back(low, count);
  }
  root_ = root;
  return true;
}

SieveGrid GpuSieve::gridFor(Range range) const {
  SieveGrid grid{};
  grid.low = range.low;
  grid.size = low32(range.size());
  const auto tiles = low32(divideUp<u64>(range.size(), kWheel * kTileCandidates));
  // Shorter segments cost more for each candidate, but may as well fill the last wave.
  const u32 waves = divideUp(divideUp(tiles, maxTiles_) * kWheelClasses, tuning_.shape.blocks);
  grid.rows = std::min(tiles, waves * tuning_.shape.blocks / kWheelClasses);
  grid.tiles = divideUp(tiles, grid.rows);
  u8 classes = 0;
  for (u8 offset = 0; offset < kWheel; ++offset) {
    const bool holdsPrimes = std::gcd((range.low + offset) % kWheel, kWheel) == 1;
    grid.classes[offset] = holdsPrimes ? classes : static_cast<u8>(kWheelClasses);
    if (holdsPrimes) grid.offsets[classes++] = offset;
  }
  return grid;
}

u32 GpuSieve::nearPrimesUpTo(u64 limit) const {
  const auto count = std::ranges::upper_bound(nearOnHost_, limit) - nearOnHost_.begin();
  return std::max(static_cast<u32>(count), kPatternPrimes);
}

Buckets GpuSieve::fillBuckets(const SieveGrid& grid, u64 root, u32 threads) {
  if (root <= nearLimit_) return {};
  // A few primes past the root do no harm, since they are far below the range.
  const auto [end, count] = *std::ranges::upper_bound(
      farCounts_, root, {}, [](const auto& entry) { return entry.first; });
  if (count == 0) return {};
  if (gaps_.size() == 0) gaps_ = cuda::Buffer<u8>(cofactorGaps(), stream_);

  // The first block is ahead of the average by about the marks of its first primes.
  const u32 blocks = tuning_.shape.blocks;
  const double numbers =
      double{kWheel} / kWheelClasses * kTileCandidates * grid.tiles;  // a segment
  const double mean = numbers * (marksOfNumber(end) / blocks +
                                 kShareOfCofactors * threads / static_cast<double>(nearLimit_));
  const std::size_t buckets = std::size_t{grid.segments()} * blocks;
  const std::size_t most = tuning_.bucketBytes / sizeof(u32);
  const auto wanted = static_cast<std::size_t>(kBucketSlack * mean + 6 * std::sqrt(mean) + 16);
  const auto capacity = static_cast<u32>(std::min(wanted, most / buckets) / 8 * 8);
  grow(marks_, buckets * capacity, most);
  grow(sizes_, buckets, most);
  if (grow(spilled_, std::size_t{grid.segments()} * grid.segmentWords(), most)) {
    spilled_.clear(stream_, spilled_.size());
  }
  const Buckets filled{marks_.data(), sizes_.data(), spilled_.data(), blocks, capacity};
  launchBucketSieve(grid, {far_.data(), count}, gaps_.data(), filled, threads, stream_);
  return filled;
}

void GpuSieve::launch(Range range, const PrimeLists& lists, bool besideSums) {
  if (range.empty() || range.size() >> 32 != 0 ||
      range.low <= 2 * std::max(floorSqrt(range.high), kLeastRoot)) {
    throw std::invalid_argument("the GPU sieve cannot take this range");
  }
  prepare(range.high);
  const SieveGrid grid = gridFor(range);
  const u64 root = floorSqrt(range.high - 1);
  const u64 warpLimit = grid.tiles * kTileCandidates / tuning_.warpMarks;
  SieveShape shape = tuning_.shape;
  const SieveTuning::Threads fewer =
      root < tuning_.busyRoot ? tuning_.besideSums : tuning_.busyBesideSums;
  const Buckets buckets = fillBuckets(grid, root, besideSums ? fewer.ofBuckets : shape.threads);
  const SievingPrimes primes{near_.data(), nearPrimesUpTo(std::min(root, warpLimit)),
                             nearPrimesUpTo(root), buckets};
  BBP_CUDA(cudaMemsetAsync(lists.sizes, 0, 2 * sizeof(u32), stream_.get()));
  if (besideSums) shape.threads = fewer.ofSegments;
  launchSegmentSieve(grid, primes, lists, shape, stream_);
}

}  // namespace bbp

#include "bbp/sieve/gpu_sieve.h"

#include <algorithm>
#include <numeric>

#include "bbp/arith/roots.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

constexpr u64 kFirstSievingPrime = 11;
constexpr u64 kLeastRoot = 64;  // past the primes that are patterns

// Shared memory that a block needs besides its segment, the driver's included.
constexpr u32 kBlockOverheadBytes = 2048;

// Left for the blocks that run beside the sieve.
constexpr u32 kNeighbourBytes = 12 * 1024;

// Fewer threads take longer, but leave more registers to the sums. That pays while the sieve is the
// smaller part of the work.
constexpr u32 kThreadsBesideSums = 384;

u32 attribute(cudaDeviceAttr which) { return static_cast<u32>(cuda::attribute(which)); }

}  // namespace

SieveTuning SieveTuning::forCurrentDevice() {
  const u32 bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  return {.segmentBytes = bytes - kBlockOverheadBytes - kNeighbourBytes,
          .shape = {attribute(cudaDevAttrMultiProcessorCount), 1024},
          .warpMarks = 160,
          .coarseRatio = 6,
          .windowBytes = attribute(cudaDevAttrL2CacheSize) / 3};
}

GpuSieve::GpuSieve(const SieveTuning& tuning)
    : tuning_(tuning),
      maxTiles_(tuning.segmentBytes / kTileBytes),
      nearLimit_(u64{tuning.coarseRatio} * maxTiles_ * kTileCandidates) {
  prepareSieveKernels(tuning.segmentBytes);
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

const u32* GpuSieve::markFarPrimes(const SieveGrid& grid, u64 root) {
  if (root <= nearLimit_) return nullptr;
  // A few primes past the root do no harm, since they are far below the range.
  const u32 count = std::ranges::upper_bound(farCounts_, root, {}, [](const auto& entry) {
                      return entry.first;
                    })->second;
  if (count == 0) return nullptr;
  const std::size_t words = std::size_t{grid.segments()} * grid.segmentWords();
  if (bitmap_.size() < words) {
    bitmap_ = {};
    bitmap_ = cuda::Buffer<u32>(words);
  }
  bitmap_.clear(stream_, words);
  const u64 windows = divideUp<u64>(words * sizeof(u32), tuning_.windowBytes);
  for (u64 window = 0; window < windows; ++window) {
    launchCoarseSieve(grid, {far_.data(), count}, low32(grid.size * window / windows),
                      low32(grid.size * (window + 1) / windows), bitmap_.data(), stream_);
  }
  return bitmap_.data();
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
  const SievingPrimes primes{near_.data(), nearPrimesUpTo(std::min(root, warpLimit)),
                             nearPrimesUpTo(root), markFarPrimes(grid, root)};
  BBP_CUDA(cudaMemsetAsync(lists.sizes, 0, 2 * sizeof(u32), stream_.get()));
  SieveShape shape = tuning_.shape;
  if (besideSums && root <= nearLimit_ / 2) shape.threads = kThreadsBesideSums;
  launchSegmentSieve(grid, primes, lists, shape, stream_);
}

}  // namespace bbp

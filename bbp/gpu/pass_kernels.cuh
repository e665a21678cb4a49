// The kernels that run one pass, over any arithmetic. They only deal out the work of bbp/series.
#pragma once

#include <type_traits>
#include <utility>

#include "bbp/gpu/launch.h"
#include "bbp/gpu/warp_sum.cuh"

namespace bbp {

inline constexpr u32 kRoundsOfBlock = 8;

// Blocks that an SM is to hold. Given fewer registers, the compiler would run the lanes one by one.
template <class Moduli, class PrefixPass>
inline constexpr u32 kBlocksOfPrefixes =
    !std::is_same_v<PrefixPass, ShortPrefixPass>                         ? 4
    : std::is_same_v<typename Moduli::Value, Lanes<i64, Moduli::kLanes>> ? 5
                                                                         : 6;
inline constexpr u32 kBlocksOfWalks = 4;

template <class Moduli>
__global__ __launch_bounds__(kPassThreads) void sumTerms(const __grid_constant__ TermPass pass,
                                                         SumRows rows) {
  constexpr u32 kRound = kPassThreads * Moduli::kLanes;
  WarpSum sum(rows);
  for (u64 first = u64{blockIdx.x} * kRound; first < pass.count; first += u64{gridDim.x} * kRound) {
    addTerms<Moduli>(pass, first + threadIdx.x * Moduli::kLanes, sum);
  }
}

// 0 if the list overflowed, which the host learns from the sum.
__device__ inline u32 usableSize(const ListedPrimes& primes, u32 list, const SumRows& rows,
                                 bool countsIt) {
  const u32 size = primes.lists.sizes[list];
  const bool usable = size <= primes.lists.capacity;
  if (primes.uncounted && countsIt && threadIdx.x == 0 && blockIdx.x == 0) {
    atomicAdd(rows.counters + (usable ? SumRows::kPrimes : SumRows::kOverflowedLists), size);
  }
  return usable ? size : 0;
}

template <u32... kIndices>
__device__ auto warpSums(const SumRows& rows, std::integer_sequence<u32, kIndices...> /*totals*/) {
  return std::array<WarpSum, sizeof...(kIndices)>{WarpSum(rows.total(kIndices))...};
}

// A row of the grid for each class of primes. Without `kMayHash` it needs fewer registers.
template <class Moduli, class PrefixPass, bool kMayHash = true>
__global__
__launch_bounds__(kPassThreads, (kBlocksOfPrefixes<Moduli, PrefixPass>)) void sumPrefixes(
    const __grid_constant__ PrefixPass pass, PrefixView table, ListedPrimes primes, SumRows rows) {
  constexpr u32 kRound = kPassThreads * Moduli::kLanes;
  rows.hashes = kMayHash && rows.hashes;
  const u32 size = usableSize(primes, blockIdx.y, rows, true);
  const u32* offsets = primes.lists.offsets + blockIdx.y * primes.lists.capacity;
  auto totals = warpSums(rows.total(blockIdx.y * PrefixPass::kTotalsOfClass),
                         std::make_integer_sequence<u32, PrefixPass::kTotalsOfClass>{});
  for (u32 first = blockIdx.x * kRound; first < size; first += gridDim.x * kRound) {
    PrimeGroup<Moduli::kLanes> group{primes.base, {}, 0};
    if (first + kRound <= size) {
      const u32* own = offsets + first + threadIdx.x;
      BBP_FOR_LANES(k, Moduli::kLanes) group.offsets[k] = own[k * kPassThreads];
      group.live = Moduli::kLanes;
    } else {
      BBP_FOR_LANES(k, Moduli::kLanes) {
        const u32 at = first + static_cast<u32>(k) * kPassThreads + threadIdx.x;
        group.offsets[k] = offsets[smaller(at, size - 1)];
        group.live += at < size ? 1 : 0;
      }
    }
    addPrimes<Moduli>(pass, table, group, totals.data());
  }
  if (blockIdx.x * kRound >= size) return;
  totals[0].finishResidues();
  if constexpr (PrefixPass::kTotalsOfClass == 2) {
    if (rows.hashes) totals[1].finishSecondHash();
  }
}

// A row of the grid for each walk and power. A warp takes the same piece of neighbouring primes.
template <class Moduli>
__global__ __launch_bounds__(kPassThreads,
                             kBlocksOfWalks) void sumWalks(const __grid_constant__ WalkPass pass,
                                                           ListedPrimes primes, SumRows rows,
                                                           u32 slice) {
  const u32 firstSize = usableSize(primes, 0, rows, blockIdx.y == 0);
  const u64 size = firstSize + usableSize(primes, 1, rows, blockIdx.y == 0);
  const WalkKind kind = pass.kind(blockIdx.y);
  WarpSum sum(rows.total(kind.walk));
  const u64 pieces = size * pass.walks[kind.walk].pieces;
  const u64 start = (u64{slice} * gridDim.x + blockIdx.x) * kPassThreads;
  const u64 stride = u64{pass.slices} * gridDim.x * kPassThreads;
  for (u64 first = start; first < pieces; first += stride) {
    const u64 at = first + threadIdx.x;
    // The second list is read backwards, so that the two meet at primes of one size.
    const u32 index = low32(at % size);
    const u32 place = index < firstSize ? index : primes.lists.capacity + low32(size) - 1 - index;
    const WalkGroup<1> group{{primes.base + primes.lists.offsets[place]}, {low32(at / size)}};
    addWalks<Moduli>(pass, kind, group, sum);
  }
  if (start < pieces) sum.finishResidues();
}

template <class Moduli, class PrefixPass>
auto prefixKernel(const SumRows& rows) {
  return rows.hashes ? sumPrefixes<Moduli, PrefixPass> : sumPrefixes<Moduli, PrefixPass, false>;
}

inline u32 blocksFor(u64 items, u64 itemsOfBlock) {
  return low32(smaller<u64>(divideUp(larger<u64>(items, 1), itemsOfBlock), u64{1} << 30));
}

template <class Moduli>
void launchTerms(const TermPass& pass, const SumRows& rows, const cuda::Stream& stream) {
  const u32 blocks = blocksFor(pass.count, kPassThreads * Moduli::kLanes * kRoundsOfBlock);
  sumTerms<Moduli><<<blocks, kPassThreads, 0, stream.get()>>>(pass, rows);
  cuda::checkLaunch("the sum by term");
}

// `Moduli<K>` has K lanes, and `Narrow<K>` serves passes that are narrow.
template <template <std::size_t> class Moduli, template <std::size_t> class Narrow = Moduli>
class PassKernels {
 public:
  static void prepare() {
    // An SM runs two kernels together only if they divide its memory alike.
    for (const void* kernel :
         {reinterpret_cast<const void*>(sumTerms<Moduli<kLanes>>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<kLanes>, ShortPrefixPass>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<kLanes>, ShortPrefixPass, false>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<kLanes>, LongPrefixPass>),
          reinterpret_cast<const void*>(sumPrefixes<Narrow<kLanes>, LongPrefixPass>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<kLanes>, LongPrefixPass, false>),
          reinterpret_cast<const void*>(sumPrefixes<Narrow<kLanes>, LongPrefixPass, false>),
          reinterpret_cast<const void*>(sumWalks<Moduli<1>>),
          reinterpret_cast<const void*>(sumWalks<Narrow<1>>)}) {
      BBP_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    cudaSharedmemCarveoutMaxShared));
    }
  }

  static void launch(const Pass& pass, const PassInputs& in, const cuda::Stream& stream) {
    std::visit([&](const auto& work) { launch(work, pass.narrow, in, stream); }, pass.work);
  }

 private:
  // Lanes give a thread independent work, and share its additions to the sum. A walk has enough
  // independent work in one.
  static constexpr std::size_t kLanes = 4;

  static void launch(const TermPass& pass, bool /*narrow*/, const PassInputs& in,
                     const cuda::Stream& stream) {
    launchTerms<Moduli<kLanes>>(pass, in.rows, stream);
  }

  static void launch(const BodyPass& pass, bool /*narrow*/, const PassInputs& in,
                     const cuda::Stream& stream) {
    launchBody(pass, in.rows, stream);
  }

  static dim3 gridOfClasses(u64 primes, u64 primesOfBlock) {
    return {blocksFor(primes / kPrimeClasses, primesOfBlock), kPrimeClasses};
  }

  static void launch(const ShortPrefixPass& pass, bool /*narrow*/, const PassInputs& in,
                     const cuda::Stream& stream) {
    const dim3 blocks = gridOfClasses(in.expectedPrimes, kPassThreads * kLanes * kRoundsOfBlock);
    const auto kernel = prefixKernel<Moduli<kLanes>, ShortPrefixPass>(in.rows);
    kernel<<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.table, in.primes, in.rows);
    cuda::checkLaunch("the sum of short prefixes");
  }

  static void launch(const LongPrefixPass& pass, bool narrow, const PassInputs& in,
                     const cuda::Stream& stream) {
    // For a hash, each block ends with an inversion.
    const u32 rounds = in.rows.hashes ? kRoundsOfBlock / 2 : 1;
    const dim3 blocks = gridOfClasses(in.expectedPrimes, kPassThreads * kLanes * rounds);
    const auto kernel = narrow ? prefixKernel<Narrow<kLanes>, LongPrefixPass>(in.rows)
                               : prefixKernel<Moduli<kLanes>, LongPrefixPass>(in.rows);
    kernel<<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.table, in.primes, in.rows);
    cuda::checkLaunch("the sum of long prefixes");
  }

  static void launch(const WalkPass& pass, bool narrow, const PassInputs& in,
                     const cuda::Stream& stream) {
    u32 pieces = 0;
    for (const Walk& walk : pass.walks) pieces = larger(pieces, walk.pieces);
    const dim3 blocks(blocksFor(in.expectedPrimes * pieces, u64{kPassThreads} * pass.slices),
                      pass.kinds());
    const auto kernel = narrow ? sumWalks<Narrow<1>> : sumWalks<Moduli<1>>;
    kernel<<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.primes, in.rows, in.slice);
    cuda::checkLaunch("the walks");
  }
};

}  // namespace bbp

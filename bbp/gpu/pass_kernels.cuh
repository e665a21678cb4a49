// The kernels that run one pass, over any arithmetic. They only deal out the work of bbp/series.
#pragma once

#include "bbp/gpu/launch.h"
#include "bbp/gpu/warp_sum.cuh"

namespace bbp {

// Small blocks that end soon, so that they fit in beside the sieve and make way for it.
inline constexpr u32 kPassThreads = 128;
inline constexpr u32 kRoundsOfBlock = 4;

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
__device__ inline u32 usableSize(const ListedPrimes& primes, const SumRows& rows) {
  const u32 size = *primes.list.size;
  const bool usable = size <= primes.list.capacity;
  if (primes.uncounted && threadIdx.x == 0 && blockIdx.x == 0 && blockIdx.y == 0) {
    atomicAdd(rows.counters + (usable ? SumRows::kPrimes : SumRows::kOverflowedLists), size);
  }
  return usable ? size : 0;
}

template <class Moduli, class PrefixPass>
__global__ __launch_bounds__(kPassThreads) void sumPrefixes(const __grid_constant__ PrefixPass pass,
                                                            PrefixView table, ListedPrimes primes,
                                                            SumRows rows) {
  constexpr u32 kRound = kPassThreads * Moduli::kLanes;
  const u32 size = usableSize(primes, rows);
  WarpSum sum(rows);
  for (u32 first = blockIdx.x * kRound; first < size; first += gridDim.x * kRound) {
    PrimeGroup<Moduli::kLanes> group{primes.base, {}, 0};
    BBP_FOR_LANES(k, Moduli::kLanes) {
      const u32 at = first + static_cast<u32>(k) * kPassThreads + threadIdx.x;
      group.offsets[k] = primes.list.offsets[smaller(at, size - 1)];
      group.live += at < size ? 1 : 0;
    }
    addPrimes<Moduli>(pass, table, group, sum);
  }
}

// A row of the grid for each series and power. A warp takes the same piece of neighbouring primes.
template <class Moduli>
__global__ __launch_bounds__(kPassThreads) void sumWalks(const __grid_constant__ WalkPass pass,
                                                         ListedPrimes primes, SumRows rows) {
  const u64 size = usableSize(primes, rows);
  const WalkKind kind = pass.kind(blockIdx.y);
  WarpSum sum(rows);
  for (u64 first = u64{blockIdx.x} * kPassThreads; first < size * pass.pieces[kind.series];
       first += u64{gridDim.x} * kPassThreads) {
    const u64 at = first + threadIdx.x;
    const WalkGroup<1> group{{primes.base + primes.list.offsets[at % size]}, {low32(at / size)}};
    addWalks<Moduli>(pass, kind, group, sum);
  }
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

// `Moduli<K>` has K lanes.
template <template <std::size_t> class Moduli>
struct PassKernels {
  // Lanes give a thread independent work, and share its additions to the sum. Long prefixes need
  // more registers a lane, and a walk has enough independent work in one.
  static constexpr std::size_t kLanes = 4;

  static void prepare() {
    // An SM runs two kernels together only if they divide its memory alike.
    for (const void* kernel :
         {reinterpret_cast<const void*>(sumTerms<Moduli<kLanes>>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<kLanes>, ShortPrefixPass>),
          reinterpret_cast<const void*>(sumPrefixes<Moduli<2>, LongPrefixPass>),
          reinterpret_cast<const void*>(sumWalks<Moduli<1>>)}) {
      BBP_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    cudaSharedmemCarveoutMaxShared));
    }
  }

  static void launch(const TermPass& pass, const PassInputs& in, const cuda::Stream& stream) {
    launchTerms<Moduli<kLanes>>(pass, in.rows, stream);
  }

  static void launch(const ShortPrefixPass& pass, const PassInputs& in,
                     const cuda::Stream& stream) {
    const u32 blocks = blocksFor(in.expectedPrimes, kPassThreads * kLanes * kRoundsOfBlock);
    sumPrefixes<Moduli<kLanes>>
        <<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.table, in.primes, in.rows);
    cuda::checkLaunch("the sum of short prefixes");
  }

  static void launch(const LongPrefixPass& pass, const PassInputs& in, const cuda::Stream& stream) {
    const u32 blocks = blocksFor(in.expectedPrimes, kPassThreads * 2);
    sumPrefixes<Moduli<2>>
        <<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.table, in.primes, in.rows);
    cuda::checkLaunch("the sum of long prefixes");
  }

  static void launch(const WalkPass& pass, const PassInputs& in, const cuda::Stream& stream) {
    const dim3 blocks(blocksFor(in.expectedPrimes * pass.pieces[0], kPassThreads), pass.kinds());
    sumWalks<Moduli<1>><<<blocks, kPassThreads, 0, stream.get()>>>(pass, in.primes, in.rows);
    cuda::checkLaunch("the walks");
  }
};

}  // namespace bbp

// Sorts the multiples of the far primes into buckets, as primesieve's EratBig does on a CPU. It
// waits mostly for memory, so a few warps of it run beside the sums at little cost.
#include "bbp/sieve/far_multiples.h"
#include "bbp/sieve/segment_layout.cuh"

namespace bbp {
namespace {

// `rowFraction` is 2^31 / tiles, rounded up. The quotient by it is exact, as there are under 2^16
// half tiles in a class and under 2^12 in a row.
__global__ BBP_SIEVE_BOUNDS void fillBuckets(const __grid_constant__ SieveGrid grid,
                                             const u32* primes, u32 count, const u32* gapWords,
                                             Buckets buckets, u32 rowFraction) {
  extern __shared__ u32 filled[];  // by segment
  __shared__ u32 gaps[divideUp(kOddCofactors, 4U)];
  __shared__ u8 classes[kWheel];
  for (u32 i = threadIdx.x; i < divideUp(kOddCofactors, 4U); i += blockDim.x) gaps[i] = gapWords[i];
  for (u32 i = threadIdx.x; i < kWheel; i += blockDim.x) classes[i] = grid.classes[i];
  for (u32 i = threadIdx.x; i < grid.segments(); i += blockDim.x) filled[i] = 0;
  __syncthreads();

  u32* const own = buckets.marks + blockIdx.x * buckets.capacity;
  const u32 ofSegment = buckets.blocks * buckets.capacity;
  u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  u32 next = index < count ? __ldcs(primes + index) : 0;
  while (index < count) {
    FarMultiples multiples(grid.low, next);
    index += gridDim.x * blockDim.x;
    if (index < count) next = __ldcs(primes + index);  // on its way while these are sorted
    const auto* const gapBytes = reinterpret_cast<const u8*>(gaps);
#pragma unroll 1
    for (u64 offset = multiples.next(gapBytes); offset < grid.size;) {
      const u32 candidate = low32(offset) / kWheel;
      const u32 row = multiplyHigh32(candidate / (kTileCandidates / 2), rowFraction);
      const u32 segment = row * kWheelClasses + classes[low32(offset) - kWheel * candidate];
      offset = multiples.next(gapBytes);
      const u32 slot = atomicAdd(filled + segment, 1);
      if (slot < buckets.capacity) {
        own[segment * ofSegment + slot] = candidate;
      } else {
        atomicOr(buckets.spilled + (segment - row) * grid.segmentWords() + wordOf(candidate),
                 maskOf(candidate));
      }
    }
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i < grid.segments(); i += blockDim.x) {
    buckets.sizes[i * buckets.blocks + blockIdx.x] = filled[i];
  }
}

}  // namespace

void prepareBucketSieve() {
  BBP_CUDA(cudaFuncSetAttribute(fillBuckets, cudaFuncAttributePreferredSharedMemoryCarveout,
                                cudaSharedmemCarveoutMaxShared));
}

void launchBucketSieve(const SieveGrid& grid, std::span<const u32> primes, const u8* gaps,
                       const Buckets& buckets, u32 threads, const cuda::Stream& stream) {
  fillBuckets<<<buckets.blocks, threads, grid.segments() * sizeof(u32), stream.get()>>>(
      grid, primes.data(), static_cast<u32>(primes.size()), reinterpret_cast<const u32*>(gaps),
      buckets, divideUp(1U << 31, grid.tiles));
  cuda::checkLaunch("the bucket sieve");
}

}  // namespace bbp

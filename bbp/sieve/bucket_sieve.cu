// Sorts the multiples of the far primes into buckets, as primesieve's EratBig does on a CPU. It
// waits mostly for memory, so a few warps of it run beside the sums at little cost.
#include "bbp/sieve/far_multiples.h"
#include "bbp/sieve/segment_layout.cuh"

namespace bbp {
namespace {

constexpr u32 kOddsOfWheel = kWheel / 2;
constexpr u32 kGapWords = divideUp(kOddCofactors, 4U);
constexpr u32 kTableWords = kGapWords + divideUp(kOddsOfWheel, 4U);

// `rowFraction` is 2^31 / tiles, rounded up. The quotient by it is exact, as there are under 2^16
// half tiles in a class and under 2^12 in a row. `places` is how many odd numbers the range has.
__global__ BBP_SIEVE_BOUNDS void fillBuckets(const __grid_constant__ SieveGrid grid, OddStart start,
                                             const u32* primes, u32 count, const u32* gapWords,
                                             Buckets buckets, u32 rowFraction, u32 places) {
  extern __shared__ u32 tables[];
  u32 address = low32(__cvta_generic_to_shared(tables));
  asm("" : "+r"(address));  // or it is worked out again for every prime
  u32* const shared = static_cast<u32*>(__cvta_shared_to_generic(address));
  const u8* const gaps = reinterpret_cast<u8*>(shared);
  u8* const classes = reinterpret_cast<u8*>(shared + kGapWords);  // by place
  u32* const filled = shared + kTableWords;                       // by segment
  for (u32 i = threadIdx.x; i < kGapWords; i += blockDim.x) shared[i] = gapWords[i];
  for (u32 i = threadIdx.x; i < kOddsOfWheel; i += blockDim.x) {
    classes[i] = grid.classes[2 * i + 1 - grid.low % 2];
  }
  for (u32 i = threadIdx.x; i < grid.segments(); i += blockDim.x) filled[i] = 0;
  __syncthreads();

  u32* own = buckets.marks + blockIdx.x * grid.segments() * buckets.capacity;
  asm("" : "+l"(own));  // likewise for every mark
  __builtin_assume(__isGlobal(own));
  const u32 stride = gridDim.x * blockDim.x;
  u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  u32 next = index < count ? __ldcs(primes + index) : 0;
  while (index < count) {
    FarMultiples multiples(start, next);
    index += stride;
    if (index < count) next = __ldcs(primes + index);  // on its way while these are sorted
#pragma unroll 1
    for (u64 wide = multiples.next(gaps); wide < places; wide = multiples.next(gaps)) {
      const u32 place = low32(wide);
      const u32 candidate = quotientOf31Bits<kOddsOfWheel>(place);
      const u32 row = multiplyHigh32(candidate / (kTileCandidates / 2), rowFraction);
      const u32 segment = row * kWheelClasses + classes[place - kOddsOfWheel * candidate];
      const u32 slot = atomicAdd(filled + segment, 1);
      if (slot < buckets.capacity) {
        own[segment * buckets.capacity + slot] = candidate;
      } else {
        atomicOr(buckets.spilled + (segment - row) * grid.segmentWords() + wordOf(candidate),
                 maskOf(candidate));
      }
    }
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i < grid.segments(); i += blockDim.x) {
    buckets.sizes[blockIdx.x * grid.segments() + i] = filled[i];
  }
}

}  // namespace

void prepareBucketSieve() {
  BBP_CUDA(cudaFuncSetAttribute(fillBuckets, cudaFuncAttributePreferredSharedMemoryCarveout,
                                cudaSharedmemCarveoutMaxShared));
}

void launchBucketSieve(const SieveGrid& grid, std::span<const u32> primes, const u8* gaps,
                       const Buckets& buckets, u32 threads, const cuda::Stream& stream) {
  const std::size_t sharedBytes = (kTableWords + grid.segments()) * sizeof(u32);
  const u32 places = low32((grid.low + grid.size) / 2 - grid.low / 2);
  fillBuckets<<<buckets.blocks, threads, sharedBytes, stream.get()>>>(
      grid, OddStart::of(grid.low), primes.data(), static_cast<u32>(primes.size()),
      reinterpret_cast<const u32*>(gaps), buckets, divideUp(1U << 31, grid.tiles), places);
  cuda::checkLaunch("the bucket sieve");
}

}  // namespace bbp

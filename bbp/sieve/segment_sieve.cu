// Sieves one segment at a time in shared memory, and lists its primes.
#include <cub/warp/warp_reduce.cuh>
#include <utility>

#include "bbp/sieve/segment_layout.cuh"

namespace bbp {
namespace {

constexpr u32 kWarp = 32;
constexpr u32 kAllLanes = ~0U;

// A pattern costs the same for every prime and marks grow cheaper with size. They meet near 50.
__host__ __device__ constexpr u32 patternPrime(u32 index) {
  constexpr std::array<u32, kPatternPrimes> kPrimes{11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
  return kPrimes[index];
}

// The multiples of one small prime in a lane's word of tile after tile.
template <u32 kIndex>
class Pattern {
 public:
  __device__ Pattern(const u32* firstMultiples, u32 tile, u32 lane) {
    // The bit b of the word solves 1024 * tile + 32 * b + lane = firstMultiple.
    constexpr u32 kOver32 = over32();
    const u32 column = (firstMultiples[kIndex] + kWarp * kPrime - lane) * kOver32;
    bit_ = (column + (kPrime - 32 % kPrime) * tile) % kPrime;
  }

  __device__ u32 next() {
    constexpr u32 kTeeth = teeth();
    const u32 word = __funnelshift_lc(0, kTeeth, bit_);
    bit_ -= 32 % kPrime;
    bit_ = smaller(bit_, bit_ + kPrime);
    return word;
  }

 private:
  static constexpr u32 kPrime = patternPrime(kIndex);

  __host__ __device__ static constexpr u32 over32() {
    u32 inverse = 1;
    while (32 * inverse % kPrime != 1) ++inverse;
    return inverse;
  }

  __host__ __device__ static constexpr u32 teeth() {
    u32 word = 0;
    for (u32 bit = 0; bit < 32; bit += kPrime) word |= 1U << bit;
    return word;
  }

  u32 bit_;
};

// One thread's view of a segment in shared memory, where a set bit means "not prime".
struct Segment {
  u32* words;
  u32 address;  // of `words` in shared memory, a multiple of a tile's size
  u32 tiles;
  u32 firstTile;  // this warp lays out and reads the tiles from here
  u32 endTile;    // to here
  u32 lane;
  u32 offset;      // of candidate 0 from the start of the range
  u32 candidates;  // those that lie in the range
  u64 base;        // candidate 0
};

template <class... Patterns>
__device__ void layPatterns(const Segment& segment, Patterns... patterns) {
#pragma unroll 2
  for (u32 tile = segment.firstTile; tile < segment.endTile; ++tile) {
    const u32 at = tile * kTileWords + segment.lane;
    segment.words[at] = (... | patterns.next());
  }
}

template <u32... kIndices>
__device__ void layOut(const Segment& segment, const u32* firstMultiples,
                       std::integer_sequence<u32, kIndices...> /*patterns*/) {
  layPatterns(segment, Pattern<kIndices>(firstMultiples, segment.firstTile, segment.lane)...);
  // What lies past the end of the range counts as composite.
  for (u32 tile = larger(segment.firstTile, segment.candidates / kTileCandidates);
       tile < segment.endTile; ++tile) {
    const u32 first = tile * kTileCandidates + segment.lane;
    const u32 inRange = (segment.candidates + 31 - smaller(first, segment.candidates)) / 32;
    segment.words[tile * kTileWords + segment.lane] |= __funnelshift_lc(0, ~0U, inRange);
  }
}

// By address, since the compiler would add the start of shared memory to every index.
__device__ void mark(u32 address, u32 mask) {
  asm volatile("red.shared.or.b32 [%0], %1;" ::"r"(address), "r"(mask) : "memory");
}

// The same if `wanted`, without a branch.
__device__ void markIf(bool wanted, u32 address, u32 mask) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p red.shared.or.b32 [%0], %1; }" ::"r"(address),
      "r"(mask), "r"(u32{wanted})
      : "memory");
}

// A lane stays in one bank, as it moves on by 32 multiples at a time.
__device__ void markByWarps(const Segment& segment, const SievingPrimes& primes) {
  const u32 warps = blockDim.x / kWarp;
  const u32 end = segment.address + segment.tiles * kTileBytes;
  for (u32 first = kPatternPrimes + threadIdx.x / kWarp; first < primes.warpEnd;
       first += warps * kWarp) {
    const SievingPrime own =
        primes.primes[smaller(first + segment.lane * warps, primes.warpEnd - 1)];
    const u32 ownMultiple = own.firstMultiple(segment.base);
    const u32 count = smaller(kWarp, divideUp(primes.warpEnd - first, warps));
#pragma unroll 1
    for (u32 source = 0; source < count; ++source) {
      const u32 prime = __shfl_sync(kAllLanes, own.prime, static_cast<int>(source));
      const u32 candidate =
          __shfl_sync(kAllLanes, ownMultiple, static_cast<int>(source)) + segment.lane * prime;
      const u32 bank = 4 * candidate;
      // Four times the bit's number within its bank, so that its upper bits are the tile's address.
      u32 place = segment.address + 4 * (candidate / kWarp);
      u32 mask = __funnelshift_l(0, 1, candidate / kWarp);
      const auto markAndGoOn = [&] {
        mark(blend<kTileBytes - 1>(bank, place), mask);
        place += 4 * prime;
        mask = __funnelshift_l(mask, mask, prime);
      };
      const int endOfFour = static_cast<int>(end - 12 * prime);
#pragma unroll 1
      while (static_cast<int>(place) < endOfFour)
        markAndGoOn(), markAndGoOn(), markAndGoOn(), markAndGoOn();
#pragma unroll
      for (int i = 0; i < 3; ++i) {
        markIf(place < end, blend<kTileBytes - 1>(bank, place), mask);
        place += 4 * prime;
        mask = __funnelshift_l(mask, mask, prime);
      }
    }
  }
}

// A thread takes two primes at a time, or it would wait for them longer than it marks. Past the
// last prime it repeats that one.
__device__ void markByThreads(const Segment& segment, const SievingPrimes& primes) {
  constexpr u32 kAtOnce = 2;
  u32 end = segment.tiles * kTileCandidates;
  asm("" : "+r"(end));  // or it is worked out again for every prime
  u32 index = primes.warpEnd + threadIdx.x;
  if (index >= primes.end) return;
  std::array<SievingPrime, kAtOnce> next;
  const auto load = [&] {
#pragma unroll
    for (u32 i = 0; i < kAtOnce; ++i) {
      next[i] = primes.primes[smaller(index + i * blockDim.x, primes.end - 1)];
    }
  };
  load();
#pragma unroll 1
  do {
    std::array<u32, kAtOnce> steps;
    std::array<u32, kAtOnce> firsts;
#pragma unroll
    for (u32 i = 0; i < kAtOnce; ++i) {
      steps[i] = next[i].prime;
      firsts[i] = next[i].firstMultiple(segment.base);
    }
    index += kAtOnce * blockDim.x;
    load();  // on their way while these are marked
#pragma unroll
    for (u32 i = 0; i < kAtOnce; ++i) {
#pragma unroll 1
      for (u32 candidate = firsts[i]; candidate < end; candidate += steps[i]) {
        mark(segment.address + 4 * wordOf(candidate), maskOf(candidate));
      }
    }
  } while (index < primes.end);
}

// A warp takes one bucket at a time. Returns whether one of this warp's was full.
__device__ bool markFromBuckets(const Segment& segment, const Buckets& buckets, u32 index,
                                u32 segments) {
  const u32 address = segment.address - index / kWheelClasses * segment.tiles * kTileBytes;
  const auto markOne = [&](u32 candidate) {
    mark(address + 4 * wordOf(candidate), maskOf(candidate));
  };
  bool full = false;
  for (u32 block = threadIdx.x / kWarp; block < buckets.blocks; block += blockDim.x / kWarp) {
    const u32 bucket = block * segments + index;
    full = full || buckets.sizes[bucket] > buckets.capacity;
    const u32 size = smaller(buckets.sizes[bucket], buckets.capacity);
    const u32* marks = buckets.marks + bucket * buckets.capacity;
    const auto* fours = reinterpret_cast<const uint4*>(marks);
    uint4 next = segment.lane < size / 4 ? __ldcs(fours + segment.lane) : uint4{};
#pragma unroll 1
    for (u32 i = segment.lane; i < size / 4;) {
      const uint4 four = next;
      i += kWarp;
      if (i < size / 4) next = __ldcs(fours + i);
      markOne(four.x), markOne(four.y), markOne(four.z), markOne(four.w);
    }
    if (segment.lane < size % 4) markOne(marks[size - 1 - segment.lane]);
  }
  return full;
}

__device__ void markFromSpilled(const Segment& segment, u32* spilled) {
  for (u32 i = threadIdx.x; i < segment.tiles * kTileWords; i += blockDim.x) {
    segment.words[i] |= spilled[i];
    spilled[i] = 0;
  }
  __syncthreads();
}

struct Least {
  __device__ u32 operator()(u32 a, u32 b) const { return smaller(a, b); }
};

// Each lane reads down its own bank, and the warp writes one prime from each at a time. The
// even lanes hold one class modulo 4, and the odd lanes the other.
__device__ void listPrimes(const Segment& segment, const PrimeLists& lists) {
  u32 own = 0;
  for (u32 tile = segment.firstTile; tile < segment.endTile; ++tile) {
    own += static_cast<u32>(__popc(~segment.words[tile * kTileWords + segment.lane]));
  }
  __shared__ cub::WarpReduce<u32>::TempStorage storage[32];
  cub::WarpReduce<u32> reduce(storage[threadIdx.x / kWarp]);
  const u32 side = segment.lane % 2;
  const u32 all = __shfl_sync(kAllLanes, reduce.Sum(own), 0);
  const u32 ofOddLanes = __shfl_sync(kAllLanes, reduce.Sum(own * side), 0);
  const u32 total = side == 1 ? ofOddLanes : all - ofOddLanes;
  const u32 common = __shfl_sync(kAllLanes, reduce.Reduce(own, Least{}), 0);
  const u32 list = (low32(segment.base) / 2 + side) % 2;
  const u32 start =
      __shfl_sync(kAllLanes, segment.lane < 2 ? atomicAdd(lists.sizes + list, total) : 0,
                  static_cast<int>(side));
  if (__any_sync(kAllLanes, start + total > lists.capacity)) return;

  const u32* nextWord = segment.words + segment.firstTile * kTileWords + segment.lane;
  u32 offset = segment.offset + kWheel * ((segment.firstTile - 1) * kTileCandidates + segment.lane);
  u32 found = 0;
  const auto readWord = [&] {
    found = ~*nextWord;
    nextWord += kTileWords;
    offset += kWheel * kTileCandidates;
  };
  const auto nextPrime = [&] {
    if (found == 0) readWord();
#pragma unroll 1
    while (found == 0) readWord();  // rarely, so the first read is best done without a branch
    const auto bit = static_cast<u32>(31 - __clz(static_cast<int>(found)));
    found ^= 1U << bit;
    return offset + kWheel * kWarp * bit;
  };

  // Full rounds write whole sectors of memory. The last rounds fill the gap before them, and the
  // end.
  constexpr u32 kRound = kWarp / 2;
  const u32 first = list * lists.capacity + start;
  const u32 gap = (0 - first) % kRound;
  const u32 fullRounds = larger(common, 1U) - 1;
  u32* out = lists.offsets + first + gap + segment.lane / 2;
#pragma unroll 4
  for (u32 i = 0; i < fullRounds; ++i, out += kRound) *out = nextPrime();
  const u32 alike = 0x55555555U << side;
  const u32 before = alike & ((1U << segment.lane) - 1);
  for (u32 i = fullRounds, written = 0;; ++i) {
    const u32 active = __ballot_sync(kAllLanes, i < own);
    if (active == 0) break;
    const u32 at = written + static_cast<u32>(__popc(active & before));
    if (i < own) lists.offsets[first + at + (at < gap ? 0 : fullRounds * kRound)] = nextPrime();
    written += static_cast<u32>(__popc(active & alike));
  }
}

__global__ BBP_SIEVE_BOUNDS void sieveSegments(const __grid_constant__ SieveGrid grid,
                                               SievingPrimes primes, PrimeLists lists) {
  extern __shared__ __align__(kTileBytes) u32 words[];
  __shared__ u32 firstMultiples[kPatternPrimes];
  const u32 warp = threadIdx.x / kWarp;
  const u32 warps = blockDim.x / kWarp;
  Segment segment{};
  segment.words = words;
  segment.address = low32(__cvta_generic_to_shared(words));
  asm("" : "+r"(segment.address));  // or it is worked out again before every loop
  segment.tiles = grid.tiles;
  segment.firstTile = grid.tiles * warp / warps;
  segment.endTile = grid.tiles * (warp + 1) / warps;
  segment.lane = threadIdx.x % kWarp;

  for (u32 index = blockIdx.x; index < grid.segments(); index += gridDim.x) {
    const u32 row = index / kWheelClasses;
    const u32 wheelClass = index % kWheelClasses;
    const u64 offset = grid.offsets[wheelClass] + u64{kWheel} * kTileCandidates * grid.tiles * row;
    if (offset >= grid.size) continue;
    segment.offset = low32(offset);
    segment.candidates = divideUp(grid.size - segment.offset, kWheel);
    segment.base = grid.low + offset;
    if (threadIdx.x < kPatternPrimes) {
      firstMultiples[threadIdx.x] = primes.primes[threadIdx.x].firstMultiple(segment.base);
    }
    __syncthreads();
    layOut(segment, firstMultiples, std::make_integer_sequence<u32, kPatternPrimes>{});
    __syncthreads();
    markByWarps(segment, primes);
    markByThreads(segment, primes);
    const bool full = markFromBuckets(segment, primes.buckets, index, grid.segments());
    if (__syncthreads_or(full) != 0) {
      markFromSpilled(segment, primes.buckets.spilled + index * grid.segmentWords());
    }
    listPrimes(segment, lists);
  }
}

}  // namespace

void prepareSegmentSieve(u32 segmentBytes) {
  BBP_CUDA(cudaFuncSetAttribute(sieveSegments, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(segmentBytes)));
  BBP_CUDA(cudaFuncSetAttribute(sieveSegments, cudaFuncAttributePreferredSharedMemoryCarveout,
                                cudaSharedmemCarveoutMaxShared));
}

void launchSegmentSieve(const SieveGrid& grid, const SievingPrimes& primes, const PrimeLists& lists,
                        SieveShape shape, const cuda::Stream& stream) {
  sieveSegments<<<smaller(shape.blocks, grid.segments()), shape.threads,
                  grid.segmentWords() * sizeof(u32), stream.get()>>>(grid, primes, lists);
  cuda::checkLaunch("the sieve");
}

}  // namespace bbp

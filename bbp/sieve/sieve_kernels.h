// The launches of the GPU sieve.
//
// A range is cut into rows, and a row into one segment for each class of the wheel. A segment is a
// bitmap of whole tiles. A tile has 1024 candidates in 32 words, candidate i at bit i / 32 of word
// i % 32. That way 32 successive multiples of an odd prime lie in 32 different banks.
#pragma once

#include <array>

#include "bbp/cuda/resources.h"
#include "bbp/sieve/wheel.h"

namespace bbp {

inline constexpr u32 kTileWords = 32;
inline constexpr u32 kTileBytes = kTileWords * sizeof(u32);
inline constexpr u32 kTileCandidates = 32 * kTileWords;

// How many of the sieving primes, from 11, are laid down as patterns rather than marked.
inline constexpr u32 kPatternPrimes = 12;

struct SieveGrid {
  u64 low;
  u32 size;
  u32 rows;
  u32 tiles;                              // of a segment
  std::array<u8, kWheelClasses> offsets;  // from `low`, of each class's first number
  std::array<u8, kWheel> classes;         // by offset; kWheelClasses where there is none

  [[nodiscard]] BBP_INLINE u32 segmentWords() const { return tiles * kTileWords; }
  [[nodiscard]] BBP_INLINE u32 segments() const { return rows * kWheelClasses; }
};

// The primes of a range in two lists: those that are 1 modulo 4, and those that are 3. Each is in
// no particular order, though neighbours in it are close in size.
struct PrimeLists {
  u32* offsets;  // from the start of the range; the second list begins at `capacity`
  u32* sizes;    // if one passes `capacity`, the lists are useless
  u32 capacity;

  // mostPrimesIn() leaves enough to spare for either list to take half.
  static PrimeLists in(const cuda::Buffer<u32>& offsets, const cuda::Buffer<u32>& sizes) {
    return {offsets.data(), sizes.data(), static_cast<u32>(offsets.size() / 2)};
  }
};

// The multiples of the far primes, sorted by segment. Each block that sorts has a bucket of its own
// for each segment, so it counts in shared memory, and L2 gathers its stores into whole sectors.
struct Buckets {
  u32* marks = nullptr;  // candidates of the class, counted from the first row
  u32* sizes = nullptr;  // both by block and then by segment, so a block stores to few pages
  // What a full bucket cannot take is marked here, in a bitmap of all segments. Whoever reads a
  // mark clears it.
  u32* spilled = nullptr;
  u32 blocks = 0;    // 0 if there are no far primes
  u32 capacity = 0;  // of each, a multiple of 8
};

struct SievingPrimes {
  const SievingPrime* primes;
  u32 warpEnd;  // up to this index a warp marks each prime's multiples
  u32 end;      // and up to this one a thread does
  Buckets buckets;
};

struct SieveShape {
  u32 blocks;
  u32 threads;
};

// These load the kernels, and let a segment take this much shared memory.
void prepareSegmentSieve(u32 segmentBytes);
void prepareBucketSieve();

// Fills `buckets`. `gaps` is cofactorGaps(), in device memory.
void launchBucketSieve(const SieveGrid& grid, std::span<const u32> primes, const u8* gaps,
                       const Buckets& buckets, u32 threads, const cuda::Stream& stream);

// Appends to `lists`. Every sieving prime is below grid.low.
void launchSegmentSieve(const SieveGrid& grid, const SievingPrimes& primes, const PrimeLists& lists,
                        SieveShape shape, const cuda::Stream& stream);

}  // namespace bbp

// An exact sieve of Eratosthenes on the current GPU, for ranges from 2^14 to 2^62.
#pragma once

#include <stop_token>
#include <vector>

#include "bbp/arith/range.h"
#include "bbp/sieve/sieve_kernels.h"

namespace bbp {

struct SieveTuning {
  u32 segmentBytes;
  SieveShape shape;
  u32 warpMarks;    // a warp takes a prime if it has this many multiples in a segment
  double farRatio;  // primes this many times a segment's length go through buckets
  u64 bucketBytes;  // at most, for all buckets

  // Fewer threads take longer, but leave more registers to the sums. From `busyRoot` on there are
  // so many marks that the sums would wait for the sieve.
  struct Threads {
    u32 ofSegments;
    u32 ofBuckets;
  };
  Threads besideSums;
  Threads busyBesideSums;
  u64 busyRoot;

  static SieveTuning forCurrentDevice();
};

class GpuSieve {
 public:
  explicit GpuSieve(const SieveTuning& tuning);

  // The start of `range` that one launch does best: it fits in the buckets, and if it is shorter
  // than `range` for that or for `limit`, it leaves no SM idle.
  [[nodiscard]] Range window(Range range, u64 limit) const;

  // Finds the sieving primes for ranges that end by `high`, unless it has them. Waits for the
  // device if it must replace them. It takes 4 bytes for each prime up to the square root.
  // False if `stop` came first, which leaves it unprepared.
  bool prepare(u64 high, const std::stop_token& stop = {});
  [[nodiscard]] bool isPreparedFor(u64 high) const;

  // Fills `lists`, in the order of stream(). `range` holds fewer than 2^32 numbers.
  // `besideSums` says that other kernels are running, for which it may leave room.
  void launch(Range range, const PrimeLists& lists, bool besideSums = false);

  [[nodiscard]] const cuda::Stream& stream() const { return stream_; }

 private:
  [[nodiscard]] SieveGrid gridFor(Range range) const;
  [[nodiscard]] u32 nearPrimesUpTo(u64 limit) const;
  [[nodiscard]] u64 evenSize(u64 limit) const;
  [[nodiscard]] double marksOfNumber(u64 root) const;
  Buckets fillBuckets(const SieveGrid& grid, u64 root, u32 threads);

  SieveTuning tuning_;
  u32 maxTiles_;
  u64 nearLimit_;
  u64 root_ = 0;  // the sieving primes go up to here
  cuda::Stream stream_{true};

  std::vector<u32> nearOnHost_;
  cuda::Buffer<SievingPrime> near_;             // from 11 to nearLimit_
  cuda::Buffer<u32> far_;                       // the rest
  std::vector<std::pair<u64, u32>> farCounts_;  // how many of those lie below some numbers
  cuda::Buffer<u8> gaps_;
  cuda::Buffer<u32> marks_;  // these three are as in Buckets
  cuda::Buffer<u32> sizes_;
  cuda::Buffer<u32> spilled_;
};

}  // namespace bbp

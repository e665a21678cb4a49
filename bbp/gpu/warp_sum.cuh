// The kernels' side of device_sum.h. Every lane of a warp must make the same calls.
#pragma once

#include <cub/warp/warp_reduce.cuh>

#include "bbp/gpu/device_sum.h"

namespace bbp {

class WarpSum {
 public:
  __device__ explicit WarpSum(const SumRows& rows)
      : row_(rows.counters + blockIdx.x % SumRows::kRows * rows.rowLength()), limbs_(rows.limbs) {}

  WarpSum(const WarpSum&) = delete;
  WarpSum& operator=(const WarpSum&) = delete;

  __device__ ~WarpSum() {
    const u32 fractions = warpTotal(fractions_);
    if (leads() && fractions > 0) atomicAdd(row_ + SumRows::kFractions, fractions);
  }

  [[nodiscard]] __device__ int limbs() const { return limbs_; }
  __device__ void countFractions(u32 count) { fractions_ += count; }

  // |value| < 2^53
  __device__ void add(int limb, i64 value) {
    const int high = warpTotal(static_cast<int>(value >> SumRows::kLowBits));
    const u32 low = warpTotal(static_cast<u32>(value) & ((1U << SumRows::kLowBits) - 1));
    if (leads()) {
      unsigned long long* counters = row_ + SumRows::kFirstLimb + 2 * limb;
      addQuietly(counters, static_cast<u64>(i64{high}));
      addQuietly(counters + 1, low);
    }
  }

 private:
  __device__ static bool leads() { return threadIdx.x % 32 == 0; }

  // In PTX, or the compiler would once more gather the additions of a warp.
  __device__ static void addQuietly(unsigned long long* counter, u64 value) {
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(counter)),
                 "l"(value));
  }

  // Valid in the leading lane. A full warp shuffles, and leaves the storage alone.
  template <class T>
  __device__ static T warpTotal(T value) {
    __shared__ typename cub::WarpReduce<T>::TempStorage unused;
    return cub::WarpReduce<T>(unused).Sum(value);
  }

  unsigned long long* row_;
  int limbs_;
  u32 fractions_ = 0;
};

}  // namespace bbp

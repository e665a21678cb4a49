// Where a GPU adds its fractions: for each total, rows of 64-bit counters in device memory.
//
// A warp adds up each limb at once, and sends the total off as two atomic additions. So threads
// keep no sums of their own, and one kernel serves every width. Blocks spread over the rows, so
// that no counter is busy. Each addition is below 2^32, which leaves room for 2^31 a row.
#pragma once

#include <vector>

#include "bbp/arith/drawn_modulus.h"
#include "bbp/cuda/resources.h"
#include "bbp/plan/planner.h"

namespace bbp {

struct SumRows {
  static constexpr u32 kRows = 32;
  static constexpr int kLowBits = 26;  // a limb's total is split here, so that 32 add up in 32 bits

  // The counters of a row. Limb j has kFirstLimb + 2j for its high part, and the next for its low.
  static constexpr u32 kFractions = 0;
  static constexpr u32 kPrimes = 1;
  static constexpr u32 kOverflowedLists = 2;
  static constexpr u32 kResidue = 4;  // the high half of a sum modulo 2^61 - 1, and then the low
  static constexpr u32 kDrawnResidue = 6;  // likewise
  static constexpr u32 kFirstLimb = 8;

  unsigned long long* counters;
  int limbs;
  bool hashes = false;
  DrawnModulus drawn = DrawnModulus();

  [[nodiscard]] BBP_INLINE u32 rowLength() const {
    return kFirstLimb + 2 * static_cast<u32>(limbs);
  }

  // The rows of a later total of the same pass.
  [[nodiscard]] BBP_INLINE SumRows total(u32 index) const {
    return {counters + index * kRows * rowLength(), limbs, hashes, drawn};
  }
};

class DeviceSum {
 public:
  DeviceSum();

  // Zeroes the totals, and waits for that.
  void start(const SumSpec& spec, const cuda::Stream& stream);

  // Those of its first total. Passes with the same weights share their totals.
  [[nodiscard]] SumRows rowsFor(const Pass& pass);

  // All kernels that add to it must have finished. The count is that of the primes.
  [[nodiscard]] Share read(const cuda::Stream& stream) const;

 private:
  struct PassTotals {
    std::vector<Weights> weights;
    u32 first;
    u32 count;
  };

  [[nodiscard]] u32 totalsInUse() const;

  cuda::Buffer<unsigned long long> counters_;
  SumSpec spec_;
  int limbs_ = 0;  // of a total
  std::vector<PassTotals> passes_;
};

}  // namespace bbp

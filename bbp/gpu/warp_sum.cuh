// The kernels' side of device_sum.h. Every thread of a block must make the same calls.
#pragma once

#include "bbp/arith/mersenne.h"
#include "bbp/gpu/device_sum.h"

namespace bbp {

// Small blocks that end soon, so that they fit in beside the sieve and make way for it.
inline constexpr u32 kPassThreads = 128;

// Lane i keeps counter i of the first limbs until the end, so most sums make one atomic addition a
// warp.
class WarpSum {
 public:
  __device__ explicit WarpSum(const SumRows& rows)
      : row_(rows.counters + blockIdx.x % SumRows::kRows * rows.rowLength()),
        limbs_(rows.limbs),
        hashes_(rows.hashes),
        drawnModulus_(rows.drawn) {}

  WarpSum(const WarpSum&) = delete;
  WarpSum& operator=(const WarpSum&) = delete;

  __device__ ~WarpSum() {
    const u32 fractions = warpTotal(fractions_);
    if (lane() == 0 && fractions > 0) atomicAdd(row_ + SumRows::kFractions, fractions);
    if (kept_ != 0) atomicAdd(row_ + SumRows::kFirstLimb + lane(), static_cast<u64>(kept_));
  }

  [[nodiscard]] __device__ int limbs() const { return limbs_; }
  __device__ void countFractions(u32 count) { fractions_ += count; }

  [[nodiscard]] __device__ bool hashes() const { return hashes_; }

  template <std::size_t K>
  __device__ void addResidues(const Words<K>& numerators, const Words<K>& denominators) {
    BBP_FOR_LANES(k, K) residue_.add(numerators[k], denominators[k]);
  }

  [[nodiscard]] __device__ const DrawnModulus& drawnModulus() const { return drawnModulus_; }
  __device__ void addDrawn(const DrawnFraction& x) {
    drawnModulus_.add(drawn_, x.numerator, x.denominator);
  }

  // Comes after the last addResidues() and addDrawn().
  __device__ void finishResidues() {
    if (!hashes_) return;
    finishHash();
    if (drawnModulus_.m != 0) finishDrawn();
  }

  __device__ void finishHash() {
    finish(
        residue_, SumRows::kResidue,
        [&](u64 numerator, u64 denominator) { residue_.add(numerator, denominator); },
        [&] { return hashResidue(residue_); });
  }

  // For a block's second total. The first warp may still be reading the first's shared memory.
  __device__ void finishSecondHash() {
    __syncthreads();
    finishHash();
  }

  __device__ void finishDrawn() {
    finish(
        drawn_, SumRows::kDrawnResidue,
        [&](u64 numerator, u64 denominator) {
          addDrawn({drawnModulus_.least(numerator), drawnModulus_.least(denominator)});
        },
        [&] { return drawnModulus_.residue(drawn_); });
  }

  // |value| < 2^52
  __device__ void add(int limb, i64 value) {
    const int high = warpTotal(static_cast<int>(value >> SumRows::kLowBits));
    const int low = warpTotal(static_cast<int>(value) & ((1 << SumRows::kLowBits) - 1));
    const int counter = lane() - 2 * limb;
    if (2 * limb < kLanes) {
      kept_ += counter == 0 ? high : counter == 1 ? low : 0;
    } else if (lane() < 2) {
      atomicAdd(row_ + SumRows::kFirstLimb + 2 * limb + lane(),
                static_cast<u64>(i64{lane() == 0 ? high : low}));
    }
  }

 private:
  static constexpr int kLanes = 32;

  __device__ static int lane() { return static_cast<int>(threadIdx.x % kLanes); }

  // A block adds up its fractions, so that it inverts only once. `add` adds another to `own`.
  template <class Fraction, class Add, class ResidueOfOwn>
  __device__ void finish(const Fraction& own, u32 counter, Add add, ResidueOfOwn residueOfOwn) {
#pragma unroll 1
    for (int distance = 1; distance < kLanes; distance *= 2) {
      add(__shfl_xor_sync(~0U, own.numerator, distance),
          __shfl_xor_sync(~0U, own.denominator, distance));
    }
    // Little shared memory, since the sieve has nearly all. Each kind of fraction has its own.
    __shared__ HashFraction<u64> ofWarp[kPassThreads / kLanes];
    if (lane() == 0) ofWarp[threadIdx.x / kLanes] = {own.numerator, own.denominator};
    __syncthreads();
    if (threadIdx.x >= kLanes) return;
#pragma unroll 1
    for (u32 i = 1; i < kPassThreads / kLanes; ++i) add(ofWarp[i].numerator, ofWarp[i].denominator);
    const u64 residue = residueOfOwn();
    if (lane() < 2)
      atomicAdd(row_ + counter + lane(), lane() == 0 ? high32(residue) : low32(residue));
  }

  // Valid in every lane.
  template <class T>
  __device__ static T warpTotal(T value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0U, value);
#else
    for (int distance = 1; distance < kLanes; distance *= 2)
      value += __shfl_xor_sync(~0U, value, distance);
    return value;
#endif
  }

  unsigned long long* row_;
  int limbs_;
  bool hashes_;
  HashFraction<u64> residue_{0, 1};
  DrawnModulus drawnModulus_;
  DrawnFraction drawn_;
  u32 fractions_ = 0;
  i64 kept_ = 0;
};

}  // namespace bbp

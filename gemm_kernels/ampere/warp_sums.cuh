// One warp's part of a tile of C. Its work is a chain of turns: each loads one fragment of A, and
// multiplies the one from P::kLead turns before. So the tensor cores have work across a barrier.
#pragma once

#include "gemm_kernels/ampere/instructions.cuh"
#include "gemm_kernels/ampere/plan.cuh"

namespace bbp::gemm::ampere {

template <class P>
class WarpSums {
  static constexpr u32 kFragmentsOfA = P::kWarpRows / 16;
  static constexpr u32 kFragmentColumns = P::kSparse ? 8 : 16;
  static constexpr u32 kFragmentsOfB = P::kWarpColumns / kFragmentColumns;
  static_assert(kFragmentsOfA % P::kLead == 0 && kFragmentsOfB % P::kLead == 0);

 public:
  static constexpr u32 kTurns = P::kSlices * kFragmentsOfA;  // for a stage

  // The first turns multiply zeros, whose picks must still ascend.
  __device__ WarpSums() {
    for (Rows& rows : a_) rows.metadata = 0x44444444;
  }

  __device__ void takeTurn(u32 turn, u32 stage) {
    const u32 slice = turn / kFragmentsOfA;
    const u32 i = turn % kFragmentsOfA;
    if (i == P::kLead % kFragmentsOfA) advanceB();
    const Rows a = a_[turn % P::kLead];
    if (i < P::kLead) {
      constexpr u32 kEach = kFragmentsOfB / P::kLead;
#pragma unroll
      for (u32 j = i * kEach; j < (i + 1) * kEach; ++j) nextB_[j] = loadB(stage, slice, j);
    }
    a_[turn % P::kLead] = loadA(stage, slice, i);
    multiply((i + kFragmentsOfA - P::kLead) % kFragmentsOfA, a);
  }

  __device__ void finish() {
    if (P::kLead == kFragmentsOfA) advanceB();
#pragma unroll
    for (u32 turn = 0; turn < P::kLead; ++turn) multiply(kFragmentsOfA - P::kLead + turn, a_[turn]);
  }

  // Lanes swap halves of two fragments, so that each store fills whole sectors.
  __device__ void store(__half* tile, u32 stride) const {
    const bool odd = lane_ % 2 != 0;
    __half* own = tile + (top_ + lane_ / 4) * stride + left_ + lane_ % 2 * 8 + lane_ % 4 / 2 * 4;
#pragma unroll
    for (u32 i = 0; i < 2 * kFragmentsOfA; ++i) {
#pragma unroll
      for (u32 j = 0; j < P::kWarpColumns / 8; j += 2) {
        const u32 first = pairOf(sums_[i / 2][j], i % 2);
        const u32 second = pairOf(sums_[i / 2][j + 1], i % 2);
        const u32 given = __shfl_xor_sync(~0U, odd ? first : second, 1);
        *reinterpret_cast<uint2*>(own + 8 * i * stride + 8 * j) = {odd ? given : first,
                                                                   odd ? second : given};
      }
    }
  }

 private:
  struct Rows {
    Fragment values;
    u32 metadata;
  };

  __device__ static u32 pairOf(uint2 sums, u32 lower) { return lower != 0 ? sums.y : sums.x; }
  __device__ static u32 pairOf(float4 sums, u32 lower) {
    const __half2_raw pair =
        lower != 0 ? __floats2half2_rn(sums.z, sums.w) : __floats2half2_rn(sums.x, sums.y);
    return pair.x | u32{pair.y} << 16;
  }

  __device__ void advanceB() {
#pragma unroll
    for (u32 j = 0; j < kFragmentsOfB; ++j) b_[j] = nextB_[j];
  }

  // Moving along a row by `chunks` flips bits that the lane's own chunk leaves clear, so the
  // swizzle is worked out once.
  __device__ static u32 bytesAlong(u32 ownChunk, u32 chunks) {
    return (ownChunk * kChunkBytes ^ chunks % 8 * kChunkBytes) + chunks / 8 * 8 * kChunkBytes;
  }

  __device__ Rows loadA(u32 stage, u32 slice, u32 i) const {
    const u32 own = swizzledChunk<P::kChunksOfA>(top_ + lane_ % 16, lane_ / 16);
    Rows rows{loadMatrices<false>(stage + bytesAlong(own, 2 * slice) +
                                  i * 16 * P::kChunksOfA * kChunkBytes),
              0};
    if constexpr (P::kSparse) {
      // The first two lanes of each four take the words of this slice.
      rows.metadata = loadWord(stage + P::kMetadata + 8 * slice +
                               4 * (metadataIndex(0, 0, top_ + 16 * i) + (lane_ & ~2U)));
    }
    return rows;
  }

  __device__ Fragment loadB(u32 stage, u32 slice, u32 j) const {
    const u32 own =
        swizzledChunk<P::kChunksOfB>(lane_ % P::kSliceDepth, left_ / 8 + lane_ / P::kSliceDepth);
    return loadMatrices<true>(stage + P::kB + bytesAlong(own, j * kFragmentColumns / 8) +
                              slice * P::kSliceDepth * P::kChunksOfB * kChunkBytes);
  }

  // Back and forth over B, so that each instruction shares an operand with the one before.
  __device__ void multiply(u32 i, const Rows& a) {
    constexpr u32 kCount = P::kWarpColumns / 8;
#pragma unroll
    for (u32 n = 0; n < kCount; ++n) {
      const u32 j = i % 2 == 0 ? n : kCount - 1 - n;
      if constexpr (P::kSparse) {
        multiplySparse<0>(sums_[i][j], a.values, b_[j], a.metadata);
      } else {
        const u32* words = b_[j / 2].words + j % 2 * 2;
        multiplyDense(sums_[i][j], a.values, {words[0], words[1]});
      }
    }
  }

  u32 lane_ = threadIdx.x % 32;
  u32 top_ = threadIdx.x / 32 / (P::kColumns / P::kWarpColumns) * P::kWarpRows;
  u32 left_ = threadIdx.x / 32 % (P::kColumns / P::kWarpColumns) * P::kWarpColumns;
  Rows a_[P::kLead] = {};
  Fragment b_[kFragmentsOfB] = {};
  Fragment nextB_[kFragmentsOfB] = {};
  typename P::Sums sums_[kFragmentsOfA][P::kWarpColumns / 8] = {};
};

}  // namespace bbp::gemm::ampere

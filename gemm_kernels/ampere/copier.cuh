// A thread's share of the copies that fill a stage, in parts that can go between multiplications.
// Every instruction here delays the tensor cores, so the parts differ by constant offsets where
// they can.
#pragma once

#include "gemm_kernels/ampere/instructions.cuh"
#include "gemm_kernels/ampere/plan.cuh"
#include "gemm_kernels/workload.h"

namespace bbp::gemm::ampere {

template <class P>
class Copier {
  static constexpr u32 kRowsOfAAtOnce = P::kThreads / P::kChunksOfA;
  static constexpr u32 kPartsOfA = P::kRows / kRowsOfAAtOnce;

  // They take 128 bytes of a row of B at a time. More would each have more rows to keep track of.
  static constexpr u32 kThreadsOfRow = 8;
  static constexpr u32 kRowsOfBAtOnce = P::kThreads / kThreadsOfRow;
  static constexpr u32 kRowsOfB = P::kDepth / kRowsOfBAtOnce;
  static constexpr u32 kPartsOfRow = P::kChunksOfB / kThreadsOfRow;
  static constexpr u32 kPartsOfB = kRowsOfB * kPartsOfRow;
  static_assert(kPartsOfA > 0 && kPartsOfB > 0 && kRowsOfAAtOnce % 8 == 0 &&
                kRowsOfBAtOnce % 8 == 0);

 public:
  static constexpr u32 kParts = kPartsOfA + kPartsOfB + (P::kSparse ? 1 : 0);

  __device__ Copier(const Operands& p, TileIndex corner)
      : depth_(P::kSparse ? p.shape.gatheredK() : p.shape.k),
        groupRows_(P::kSparse ? p.shape.g : 4),
        rowBytesOfB_(2 * p.shape.n) {
    const u32 strideOfA = P::kSparse ? depth_ / 2 : depth_;
#pragma unroll
    for (u32 i = 0; i < kPartsOfA; ++i) {
      const u32 row = corner.row + threadIdx.x / P::kChunksOfA + i * kRowsOfAAtOnce;
      a_[i] = opaque(static_cast<const __half*>(P::kSparse ? p.values : p.a) + row * strideOfA +
                     threadIdx.x % P::kChunksOfA * 8);
    }
    const u32 row = P::kSparse ? rowOfB() / 4 * groupRows_ : rowOfB();
    b_ = opaque(static_cast<const __half*>(p.b) + row * p.shape.n + corner.column +
                threadIdx.x % kThreadsOfRow * 8);
    if constexpr (P::kSparse) {
      kept_ = p.columns + corner.row / p.shape.v * depth_;
      const void* metadata = p.metadata + metadataIndex(p.shape.m, 0, corner.row) + 4 * threadIdx.x;
      indexes_ = opaque(copiesMetadata() ? metadata
                                         : kept_ + (threadIdx.x - kMetadataChunks) * kChunkBytes);
      indexBytes_ = copiesMetadata() ? 4 * metadataIndex(p.shape.m, 1, 0) : P::kDepth;
    }
  }

  [[nodiscard]] __device__ u32 steps() const { return depth_ / P::kDepth; }

  // One of these comes before the parts of a step. Steps past the end repeat the last, which saves
  // a branch around each copy.
  __device__ void startEarlyStep(u32 step) {
    start(step, [&](u32 row) { return kept_[step_ * P::kDepth + row]; });
  }
  __device__ void startStep(u32 step, u32 stageInUse) {
    start(step, [&](u32 row) { return loadByte(stageInUse + P::kKept + row); });
  }

  __device__ void copy(u32 part, u32 stage) const {
    if (part < kPartsOfA) return copyOfA(part, stage);
    if (part < kPartsOfA + kPartsOfB) return copyOfB(part - kPartsOfA, stage);
    if constexpr (P::kSparse) copyIndexes(stage);
  }

 private:
  static constexpr u32 kMetadataChunks = P::kRows * 8 / kChunkBytes;

  __device__ static u32 rowOfB() { return threadIdx.x / kThreadsOfRow; }
  __device__ static bool copiesMetadata() { return threadIdx.x < kMetadataChunks; }

  // Keeps the compiler from taking a pointer apart, to add it up again in each step.
  __device__ static const char* opaque(const void* pointer) {
    asm("" : "+l"(pointer));
    return static_cast<const char*>(pointer);
  }

  template <class KeptOf>
  __device__ void start(u32 step, KeptOf keptOf) {
    step_ = smaller(step, steps() - 1);
#pragma unroll
    for (u32 i = 0; i < kRowsOfB; ++i) {
      u32 row = (step_ * P::kDepth + i * kRowsOfBAtOnce) / 4 * groupRows_;
      if constexpr (P::kSparse) row += keptOf(rowOfB() + i * kRowsOfBAtOnce);
      rowsOfB_[i] = b_ + u64{row} * rowBytesOfB_;
    }
  }

  __device__ void copyOfA(u32 part, u32 stage) const {
    const u32 first =
        swizzledChunk<P::kChunksOfA>(threadIdx.x / P::kChunksOfA, threadIdx.x % P::kChunksOfA);
    copyChunk(stage + (first + part * P::kThreads) * kChunkBytes,
              a_[part] + u64{step_} * (P::kChunksOfA * kChunkBytes));
  }

  __device__ void copyOfB(u32 part, u32 stage) const {
    const u32 first = swizzledChunk<P::kChunksOfB>(rowOfB(), threadIdx.x % kThreadsOfRow);
    const u32 i = part / kPartsOfRow;
    const u32 along = part % kPartsOfRow * kThreadsOfRow;
    copyChunk(stage + P::kB + (first + i * kRowsOfBAtOnce * P::kChunksOfB + along) * kChunkBytes,
              rowsOfB_[i] + along * kChunkBytes);
  }

  // The metadata, and after it the kept columns.
  __device__ void copyIndexes(u32 stage) const {
    static_assert(kMetadataChunks + P::kDepth / kChunkBytes <= P::kThreads);
    const u32 step = copiesMetadata() ? step_ : smaller(step_ + P::kStages - 1, steps() - 1);
    if (threadIdx.x >= kMetadataChunks + P::kDepth / kChunkBytes) return;
    copyChunk(stage + P::kMetadata + threadIdx.x * kChunkBytes, indexes_ + u64{step} * indexBytes_);
  }

  u32 depth_;      // the rows of B that a row of A meets
  u32 groupRows_;  // of B, of which four are used
  u32 rowBytesOfB_;
  const char* a_[kPartsOfA];
  const char* b_;
  const u8* kept_ = nullptr;
  const char* indexes_ = nullptr;
  u32 indexBytes_ = 0;  // from one step to the next
  u32 step_ = 0;
  const char* rowsOfB_[kRowsOfB] = {};
};

}  // namespace bbp::gemm::ampere

// Copies of tiles from device memory to shared memory, 16 bytes a thread at a time.
#pragma once

#include <cuda_pipeline.h>

#include "gemm_kernels/common/layout.h"

namespace bbp::gemm {

inline constexpr u32 kChunkBytes = 16;

__device__ inline u32 sharedAddress(const void* pointer) {
  return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

struct ThroughRegisters {
  __device__ void operator()(void* to, const void* from) const {
    *static_cast<uint4*>(to) = *static_cast<const uint4*>(from);
  }
};

// cp.async, completed by __pipeline_commit and __pipeline_wait_prior. Turing copies at once.
struct InBackground {
  __device__ void operator()(void* to, const void* from) const {
    __pipeline_memcpy_async(to, from, kChunkBytes);
  }
};

template <class T, u32 kRows, u32 kColumns, u32 kPadding = 0>
struct alignas(32) SharedTile {
  static constexpr u32 kStride = kColumns + kPadding;
  static constexpr u32 kChunk = kChunkBytes / sizeof(T);
  static constexpr u32 kRowChunks = kColumns / kChunk;

  T elements[kRows * kStride];

  __device__ T* at(u32 row, u32 column) { return elements + row * kStride + column; }

  // By the whole block. rowAt(row) is where that row starts in device memory.
  template <u32 kThreads, bool kSpread = false, class RowAt, class Copy>
  __device__ void load(RowAt rowAt, Copy copy) {
    static_assert(kRows * kRowChunks % kThreads == 0 && kThreads % kRowChunks == 0);
    const u32 column = threadIdx.x % kRowChunks * kChunk;
    const u32 firstRow = kSpread ? spreadRow(threadIdx.x / kRowChunks) : threadIdx.x / kRowChunks;
#pragma unroll
    for (u32 rows = 0; rows < kRows; rows += kThreads / kRowChunks) {
      copy(at(firstRow + rows, column), rowAt(firstRow + rows) + column);
    }
  }
};

// Keeps kStages - 1 steps on their way while one is used. Both functions take a stage, and `load`
// a step too.
template <u32 kStages, class Load, class Use>
__device__ void runStages(u32 steps, Load load, Use use) {
  for (u32 step = 0; step < kStages - 1; ++step) {
    if (step < steps) load(step, step);
    __pipeline_commit();
  }
  for (u32 step = 0; step < steps; ++step) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();  // this stage has arrived, and nobody still reads the one before
    const u32 ahead = step + kStages - 1;
    if (ahead < steps) load(ahead % kStages, ahead);
    __pipeline_commit();
    use(step % kStages);
  }
}

}  // namespace bbp::gemm

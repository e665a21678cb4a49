// The sizes of one kernel, and the layout of its shared memory.
#pragma once

#include "gemm_kernels/common/layout.h"
#include "gemm_kernels/common/tile_copy.cuh"
#include "gemm_kernels/spmm/format.h"

namespace bbp::gemm::ampere {

// What a block may have on compute capabilities 8.6, 8.9 and 12.0.
inline constexpr u32 kMostSharedBytes = 99 * 1024;

struct Sizes {
  u32 rows;  // of a block's tile of C
  u32 columns;
  u32 warpRows;
  u32 warpColumns;
  u32 slices;  // in a stage. A slice is the depth of one instruction
  u32 stages;
  u32 lead;       // how many fragments of A are loaded ahead of their use
  u32 copyShare;  // the copies of a stage are spread over the first 1/copyShare of a step
  u32 blocks;     // that a multiprocessor is to hold, where its shared memory allows
};

template <Sizes kSizes, bool kIsSparse, class SumsOfLane = float4>
struct Plan {
  using Sums = SumsOfLane;  // a lane's four of 16 x 8
  static constexpr bool kSparse = kIsSparse;
  static constexpr u32 kRows = kSizes.rows;
  static constexpr u32 kColumns = kSizes.columns;
  static constexpr u32 kWarpRows = kSizes.warpRows;
  static constexpr u32 kWarpColumns = kSizes.warpColumns;
  static constexpr u32 kSlices = kSizes.slices;
  static constexpr u32 kStages = kSizes.stages;
  static constexpr u32 kLead = kSizes.lead;
  static constexpr u32 kCopyShare = kSizes.copyShare;
  static constexpr u32 kBlocks = kSizes.blocks;

  static constexpr u32 kThreads = kRows / kWarpRows * kColumns / kWarpColumns * 32;
  static constexpr u32 kSliceDepth = kSparse ? 32 : 16;  // rows of B
  static constexpr u32 kDepth = kSlices * kSliceDepth;

  // In a row. A slice has 16 values in each row of A, whether it is sparse or not.
  static constexpr u32 kChunksOfA = 2 * kSlices;
  static constexpr u32 kChunksOfB = kColumns / 8;

  // The parts of a stage, in bytes from its start. A comes first. The kept columns are those of the
  // step that is copied while this stage is used.
  static constexpr u32 kB = kRows * kChunksOfA * kChunkBytes;
  static constexpr u32 kMetadata = kB + kDepth * kChunksOfB * kChunkBytes;
  static constexpr u32 kKept = kMetadata + (kSparse ? kRows * 8 : 0);
  static constexpr u32 kStageBytes = kKept + (kSparse ? 128 : 0);

  static_assert(kSlices % 2 == 0, "the fragments of B alternate between two sets of registers");
  static_assert(!kSparse || kDepth == kSparseStep);
  static_assert(kStages * kStageBytes <= kMostSharedBytes);
};

}  // namespace bbp::gemm::ampere

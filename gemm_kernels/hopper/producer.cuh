// The warpgroup that fills the stages.
#pragma once

#include "gemm_kernels/hopper/plan.cuh"
#include "gemm_kernels/spmm/format.h"

namespace bbp::gemm {

// By one thread: all of a stage that TMA can bring.
template <class Plan>
__device__ void requestBoxes(const HopperProduct& p, typename Plan::Memory& memory,
                             const Ring<Plan>& ring, const TileWork& tile, u32 step) {
  constexpr bool kGathered = Plan::kFeed == Feed::kGathered;
  const Barrier full = ring.full();
  full.arriveExpecting(Plan::kBytesOfA + Plan::kMetadataBytes + (kGathered ? 0 : Plan::kBytesOfB));
  loadBox(sharedAddress(memory.a[ring.stage()]), p.a, tile.top, step * Plan::kRowBytesOfA / 2,
          full);
  if constexpr (Plan::kFeed != Feed::kDense) {
    copyBytes(sharedAddress(memory.metadata(ring.stage())),
              p.metadata + metadataIndex(p.shape.m, step, tile.top), Plan::kMetadataBytes, full);
  }
  if constexpr (!kGathered) {
#pragma unroll
    for (u32 i = 0; i < Plan::kColumns / kBoxColumns; i += 2) {
      const u32 box = i + blockIdx.x % 2;
      loadBoxForPair(sharedAddress(memory.b[ring.stage()]) + box * Plan::kBoxBytes, p.b,
                     step * kHopperStep, tile.left + box * kBoxColumns, full);
    }
  }
}

// A warp gathers 16 rows of B for each step, which are four groups of four. Its lanes hold the
// indices of eight steps, a group each, so that no copy waits for its index.
template <class Plan>
__device__ void gatherTile(const HopperProduct& p, typename Plan::Memory& memory, Ring<Plan>& ring,
                           const TileWork& tile) {
  constexpr u32 kRowChunks = Plan::kColumns / 8;
  const u32 warp = threadIdx.x / 32;
  const u32 lane = threadIdx.x % 32;
  const u32 chunk = lane % kRowChunks;
  const auto* groups = reinterpret_cast<const u32*>(p.columns) +
                       tile.top / p.shape.v * p.steps * 16 + warp * 4 + lane % 4;
  const auto indicesFrom = [&](u32 step) {
    return __ldg(groups + smaller(step + lane / 4, tile.endStep - 1) * 16);
  };
  const __half* from = p.rowsOfB + tile.left + chunk * 8;

  u32 indices = 0;
  u32 nextIndices = indicesFrom(tile.firstStep);
  for (u32 step = tile.firstStep; step < tile.endStep; ++step, ring.advance()) {
    const u32 held = (step - tile.firstStep) % 8;
    ring.awaitEmpty();
    if (held == 0) {
      indices = nextIndices;
      nextIndices = indicesFrom(step + 8);
    }
    const u32 box = sharedAddress(memory.b[ring.stage()]) + chunk / 8 * Plan::kBoxBytes;
#pragma unroll
    for (u32 group = 0; group < 4; ++group) {
      const u32 four = __shfl_sync(~0U, indices, static_cast<int>(held * 4 + group));
      const u32 firstRow = (step * 16 + warp * 4 + group) * p.shape.g;
#pragma unroll
      for (u32 i = 0; i < 4; i += 32 / kRowChunks) {
        const u32 member = i + lane / kRowChunks;
        copyChunk(box + 16 * swizzledChunk(warp * 16 + group * 4 + member, chunk % 8),
                  from + (firstRow + (four >> 8 * member & 0xFF)) * p.shape.n);
      }
    }
    ring.full().arriveAfterChunks();
    // The warps take turns, after their own copies: one that always asked first held up each step.
    if (lane == 0 && warp == step % 4) requestBoxes(p, memory, ring, tile, step);
  }
}

template <class Plan>
__device__ void produce(const HopperProduct& p, typename Plan::Memory& memory) {
  Ring<Plan> ring(memory);
  if constexpr (Plan::kFeed == Feed::kGathered) {
    eachTile<Plan>(p, [&](const TileWork& tile) { gatherTile(p, memory, ring, tile); });
    asm volatile("cp.async.wait_all;" ::: "memory");
  } else if (threadIdx.x == 0) {
    eachTile<Plan>(p, [&](const TileWork& tile) {
      for (u32 step = tile.firstStep; step < tile.endStep; ++step, ring.advance()) {
        ring.awaitEmpty();
        requestBoxes(p, memory, ring, tile, step);
      }
    });
  }
}

}  // namespace bbp::gemm

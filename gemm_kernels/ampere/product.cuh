// The dense and the sparse product for GPUs without wgmma: ldmatrix and mma.sync, fed by swizzled
// stages of cp.async. On an H100, mma.sync itself bounds the dense one: other tiles, stages and
// orders of the copies gain nothing.
#pragma once

#include "gemm_kernels/ampere/copier.cuh"
#include "gemm_kernels/ampere/warp_sums.cuh"
#include "gemm_kernels/common/launch.cuh"

namespace bbp::gemm::ampere {

// Rows of tiles. Those in work together then cover a patch whose inputs fit in L2.
inline constexpr u32 kBand = 16;

template <class P>
__global__ __launch_bounds__(P::kThreads,
                             P::kBlocks) void ampereProduct(const __grid_constant__ Operands p) {
  extern __shared__ __align__(128) unsigned char memory[];
  const TileIndex tile =
      bandedTile(blockIdx.x, p.shape.m / P::kRows, p.shape.n / P::kColumns, kBand);
  const TileIndex corner{tile.row * P::kRows, tile.column * P::kColumns};
  Copier<P> copier(p, corner);
  WarpSums<P> sums;
  constexpr u32 kParts = Copier<P>::kParts;
  constexpr u32 kPartsInTurn = divideUp(kParts, WarpSums<P>::kTurns / P::kCopyShare);

  const u32 firstStage = sharedAddress(memory);
  const u32 lastStage = firstStage + (P::kStages - 1) * P::kStageBytes;
#pragma unroll
  for (u32 step = 0; step < P::kStages - 1; ++step) {
    copier.startEarlyStep(step);
#pragma unroll
    for (u32 part = 0; part < kParts; ++part) copier.copy(part, firstStage + step * P::kStageBytes);
    __pipeline_commit();
  }

  u32 stage = firstStage;
  u32 free = lastStage;
  for (u32 step = 0; step < copier.steps(); ++step) {
    __pipeline_wait_prior(P::kStages - 2);
    __syncthreads();  // this stage has arrived, and nobody still reads the one before
    copier.startStep(step + P::kStages - 1, stage);
#pragma unroll
    for (u32 turn = 0; turn < WarpSums<P>::kTurns; ++turn) {
      sums.takeTurn(turn, stage);
#pragma unroll
      for (u32 part = turn * kPartsInTurn; part < (turn + 1) * kPartsInTurn; ++part) {
        if (part < kParts) copier.copy(part, free);
      }
    }
    __pipeline_commit();
    free = stage;
    stage = stage == lastStage ? firstStage : stage + P::kStageBytes;
  }
  sums.finish();
  sums.store(static_cast<__half*>(p.c) + corner.row * p.shape.n + corner.column, p.shape.n);
  __pipeline_wait_prior(0);
}

template <class P>
Launch prepare(const Operands& operands) {
  const dim3 tiles = tilesOf(operands.shape, P::kRows, P::kColumns);
  return launcher(ampereProduct<P>, {tiles.x * tiles.y, P::kThreads, P::kStages * P::kStageBytes},
                  operands);
}

}  // namespace bbp::gemm::ampere

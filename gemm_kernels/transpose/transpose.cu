// Out-of-place fp32 transposes, from m x n to n x m.
//
// A stride touches a 32-byte sector for each element. Strided writes cost more than strided reads,
// since sectors leave L2 half written and come back.
#include "gemm_kernels/common/launch.cuh"
#include "gemm_kernels/common/layout.h"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {
namespace {

using Matrices = Product<float>;

__device__ void moveElement(const Matrices& p, u32 row, u32 column) {
  if (row < p.shape.m && column < p.shape.n) {
    p.c[column * p.shape.m + row] = p.a[row * p.shape.n + column];
  }
}

__global__ void coalescedRead(Matrices p) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  moveElement(p, index / p.shape.n, index % p.shape.n);
}

__global__ void coalescedWrite(Matrices p) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  moveElement(p, index % p.shape.m, index / p.shape.m);
}

__global__ void indexed2d(Matrices p) {
  moveElement(p, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x);
}

constexpr u32 kTransposeTile = 64;
constexpr u32 kThreads = 256;

// A layout of 32 x 8 threads repeats over the tile. All loads come before the first store.
__global__ void tiled(Matrices p) {
  const u32 row = blockIdx.y * kTransposeTile + threadIdx.x % 32;
  const u32 column = blockIdx.x * kTransposeTile + threadIdx.x / 32;
  const auto eachElement = [&](auto visit) {
#pragma unroll
    for (u32 i = 0; i < kTransposeTile * kTransposeTile / kThreads; ++i) {
      const u32 r = row + i % 2 * 32;
      const u32 c = column + i / 2 * 8;
      if (r < p.shape.m && c < p.shape.n) visit(i, r, c);
    }
  };
  float fragment[kTransposeTile * kTransposeTile / kThreads];
  eachElement([&](u32 i, u32 r, u32 c) { fragment[i] = p.a[r * p.shape.n + c]; });
  eachElement([&](u32 i, u32 r, u32 c) { p.c[c * p.shape.m + r] = fragment[i]; });
}

// Each thread turns 4 x 4 elements in its registers, so every access is 16 bytes wide.
__global__ __launch_bounds__(kThreads) void swizzled(Matrices p) {
  __shared__ float4 tile[kTransposeTile * kTransposeTile / 4];
  const u32 firstRow = blockIdx.x * kTransposeTile;
  const u32 firstColumn = blockIdx.y * kTransposeTile;
  const u32 down = threadIdx.x / 16;
  const u32 along = threadIdx.x % 16;

  float4 in[4];
#pragma unroll
  for (u32 i = 0; i < 4; ++i) {
    const float* row = p.a + (firstRow + 4 * down + i) * p.shape.n + firstColumn;
    in[i] = reinterpret_cast<const float4*>(row)[along];
  }
  tile[transposeChunk(4 * along, down)] = {in[0].x, in[1].x, in[2].x, in[3].x};
  tile[transposeChunk(4 * along + 1, down)] = {in[0].y, in[1].y, in[2].y, in[3].y};
  tile[transposeChunk(4 * along + 2, down)] = {in[0].z, in[1].z, in[2].z, in[3].z};
  tile[transposeChunk(4 * along + 3, down)] = {in[0].w, in[1].w, in[2].w, in[3].w};
  __syncthreads();
#pragma unroll
  for (u32 i = 0; i < kTransposeTile; i += 16) {
    float* row = p.c + (firstColumn + down + i) * p.shape.m + firstRow;
    reinterpret_cast<float4*>(row)[along] = tile[transposeChunk(down + i, along)];
  }
}

Grid oneElementEach(const Shape& shape) {
  return {divideUp(shape.m * shape.n, kThreads), kThreads};
}

}  // namespace

Launch transposeCoalescedRead(const Operands& operands) {
  return launcher(coalescedRead, oneElementEach(operands.shape), Matrices(operands));
}

Launch transposeCoalescedWrite(const Operands& operands) {
  return launcher(coalescedWrite, oneElementEach(operands.shape), Matrices(operands));
}

Launch transposeIndexed2d(const Operands& operands) {
  return launcher(indexed2d, {tilesOf(operands.shape, 16, 16), {16, 16}}, Matrices(operands));
}

Launch transposeTiled(const Operands& operands) {
  return launcher(tiled, {tilesOf(operands.shape, kTransposeTile, kTransposeTile), kThreads},
                  Matrices(operands));
}

// Neighbouring blocks write along the same rows, which memory likes more than reading along them.
Launch transposeSwizzled(const Operands& operands) {
  const dim3 tiles(operands.shape.m / kTransposeTile, operands.shape.n / kTransposeTile);
  return launcher(swizzled, {tiles, kThreads}, Matrices(operands));
}

}  // namespace bbp::gemm

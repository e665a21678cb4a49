// The textbook SGEMM: 32 x 32 tiles in shared memory, and 2 x 2 results a thread, 16 apart.
// Shared loads bound it, not the FP32 pipe. Unrolled, one load takes four k of A.
#include "gemm_kernels/common/launch.cuh"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {
namespace {

constexpr u32 kPlainTile = 32;
constexpr u32 kPlainSide = 16;

template <class Visit>
__device__ void eachOwnElement(Visit visit) {
#pragma unroll
  for (u32 i = 0; i < 4; ++i)
    visit(i, threadIdx.y + i / 2 * kPlainSide, threadIdx.x + i % 2 * kPlainSide);
}

template <int kUnroll>
__global__ void tiledProduct(Product<float> p) {
  __shared__ float a[kPlainTile][kPlainTile];
  __shared__ float b[kPlainTile][kPlainTile];
  const u32 top = blockIdx.y * kPlainTile;
  const u32 left = blockIdx.x * kPlainTile;
  const Shape& shape = p.shape;
  float sums[4] = {};
  for (u32 from = 0; from < shape.k; from += kPlainTile) {
    eachOwnElement([&](u32 /*i*/, u32 y, u32 x) {
      a[y][x] = top + y < shape.m && from + x < shape.k ? p.a[(top + y) * shape.k + from + x] : 0;
      b[y][x] = from + y < shape.k && left + x < shape.n ? p.b[(from + y) * shape.n + left + x] : 0;
    });
    __syncthreads();
#pragma unroll kUnroll
    for (u32 k = 0; k < kPlainTile; ++k) {
      eachOwnElement([&](u32 i, u32 y, u32 x) { sums[i] = fmaf(a[y][k], b[k][x], sums[i]); });
    }
    __syncthreads();
  }
  eachOwnElement([&](u32 i, u32 y, u32 x) {
    if (top + y < shape.m && left + x < shape.n) p.c[(top + y) * shape.n + left + x] = sums[i];
  });
}

template <int kUnroll>
Launch prepareTiled(const Operands& operands) {
  return launcher(tiledProduct<kUnroll>,
                  {tilesOf(operands.shape, kPlainTile, kPlainTile), {kPlainSide, kPlainSide}},
                  Product<float>(operands));
}

}  // namespace

Launch sgemmTiledRolled(const Operands& operands) { return prepareTiled<1>(operands); }
Launch sgemmTiledUnrolled(const Operands& operands) { return prepareTiled<kPlainTile>(operands); }

}  // namespace bbp::gemm

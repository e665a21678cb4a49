// Gathered 2:4 SpMM in the style of Ampere: mma.sp, fed by stages of cp.async.
// L2 bounds the small tile, which reads each gathered row of B four times as often as the large.
#include "gemm_kernels/ampere/instructions.cuh"
#include "gemm_kernels/common/launch.cuh"
#include "gemm_kernels/common/tile_copy.cuh"
#include "gemm_kernels/kernels.h"
#include "gemm_kernels/spmm/format.h"

namespace bbp::gemm {
namespace {

constexpr u32 kColumns = 64;
constexpr u32 kStages = 4;
constexpr u32 kWarpRows = 32;

template <u32 kRows>
struct Stage {
  SharedTile<__half, kRows, kSparseStep / 2, 8> values;
  SharedTile<__half, kSparseStep, kColumns, 8> b;
  alignas(kChunkBytes) u32 metadata[kRows * 2];
};

template <u32 kThreads, u32 kRows>
__device__ void loadStage(Stage<kRows>& stage, const Operands& p, u32 step) {
  const u32 top = blockIdx.y * kRows;
  const u32 gathered = p.shape.gatheredK();
  const u32 first = step * kSparseStep;
  const auto* values = static_cast<const __half*>(p.values) + (top * gathered + first) / 2;
  const auto* b = static_cast<const __half*>(p.b) + blockIdx.x * kColumns;
  const u8* columns = p.columns + top / p.shape.v * gathered + first;
  stage.values.template load<kThreads, true>([&](u32 row) { return values + row * gathered / 2; },
                                             InBackground{});
  stage.b.template load<kThreads>(
      [&](u32 row) { return b + ((first + row) / 4 * p.shape.g + columns[row]) * p.shape.n; },
      InBackground{});
  if (const u32 word = threadIdx.x * 4; word < kRows * 2) {
    InBackground{}(stage.metadata + word, p.metadata + metadataIndex(p.shape.m, step, top) + word);
  }
}

// One warp's kWarpRows x kWarpColumns of the results.
template <u32 kWarpColumns>
class WarpSums {
 public:
  template <u32 kHalf, u32 kRows>
  __device__ void add(Stage<kRows>& stage) {
    Fragment a[2];
    u32 metadata[2];
#pragma unroll
    for (u32 i = 0; i < 2; ++i) {
      a[i] = loadMatrices<false>(
          sharedAddress(stage.values.at(top_ + 16 * i + lane_ % 16, 16 * kHalf + lane_ / 16 * 8)));
      metadata[i] = stage.metadata[metadataIndex(kRows, 0, top_ + 16 * i) + lane_];
    }
#pragma unroll
    for (u32 j = 0; j < kWarpColumns / 8; ++j) {
      const Fragment b =
          loadMatrices<true>(sharedAddress(stage.b.at(32 * kHalf + lane_, left_ + 8 * j)));
#pragma unroll
      for (u32 i = 0; i < 2; ++i) multiplySparse<kHalf>(sums_[i][j], a[i], b, metadata[i]);
    }
  }

  // Straight from the fragments, which fills only half of each 32-byte sector at a time.
  __device__ void store(__half* tile, u32 stride) const {
    auto* to = reinterpret_cast<__half2*>(tile + (top_ + lane_ / 4) * stride + left_) + lane_ % 4;
#pragma unroll
    for (u32 i = 0; i < 2; ++i) {
#pragma unroll
      for (u32 j = 0; j < kWarpColumns / 8; ++j) {
        to[8 * i * stride + 4 * j] = __floats2half2_rn(sums_[i][j].x, sums_[i][j].y);
        to[(8 * i + 4) * stride + 4 * j] = __floats2half2_rn(sums_[i][j].z, sums_[i][j].w);
      }
    }
  }

 private:
  u32 lane_ = threadIdx.x % 32;
  u32 top_ = threadIdx.x / 32 / (kColumns / kWarpColumns) * kWarpRows;
  u32 left_ = threadIdx.x / 32 % (kColumns / kWarpColumns) * kWarpColumns;
  float4 sums_[2][kWarpColumns / 8] = {};
};

constexpr u32 kThreads = 128;

template <u32 kRows>
__global__ __launch_bounds__(kThreads) void sparseProduct(const __grid_constant__ Operands p) {
  extern __shared__ __align__(128) unsigned char memory[];
  auto* stages = reinterpret_cast<Stage<kRows>*>(memory);
  WarpSums<kRows * kColumns / kWarpRows / (kThreads / 32)> sums;
  runStages<kStages>(
      p.shape.gatheredK() / kSparseStep,
      [&](u32 stage, u32 step) { loadStage<kThreads>(stages[stage], p, step); },
      [&](u32 stage) {
        sums.template add<0>(stages[stage]);
        sums.template add<1>(stages[stage]);
      });
  sums.store(static_cast<__half*>(p.c) + blockIdx.y * kRows * p.shape.n + blockIdx.x * kColumns,
             p.shape.n);
}

template <u32 kRows>
Launch prepare(const Operands& operands) {
  const Grid grid{tilesOf(operands.shape, kRows, kColumns), kThreads,
                  kStages * sizeof(Stage<kRows>)};
  return launcher(sparseProduct<kRows>, grid, operands);
}

}  // namespace

Launch mmaSparseSmall(const Operands& operands) { return prepare<32>(operands); }
Launch mmaSparseLarge(const Operands& operands) { return prepare<128>(operands); }

}  // namespace bbp::gemm

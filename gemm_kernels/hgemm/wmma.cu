// HGEMM through the WMMA interface, in 128 x 128 x 32 tiles. The variants differ in how tiles reach
// shared memory, and in how many warps share them. One asynchronous stage removes the store
// conflicts but gains little, since warps still wait for each tile: only stages in flight help.
#include <mma.h>

#include <cuda/pipeline>

#include "gemm_kernels/common/launch.cuh"
#include "gemm_kernels/common/tile_copy.cuh"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {
namespace {

namespace wmma = nvcuda::wmma;

constexpr u32 kTile = 128;
constexpr u32 kStep = 32;
constexpr u32 kSide = 16;  // of a fragment

// Three stages fit the 64 KiB of Turing.
constexpr u32 kStages = 3;

// The padding frees the reads of conflicts.
struct Stage {
  SharedTile<__half, kTile, kStep, 8> a;
  SharedTile<__half, kStep, kTile, 8> b;

  template <u32 kThreads, bool kSpread = false, class Copy>
  __device__ void load(const Product<__half>& p, u32 step, Copy copy) {
    const __half* fromA = p.a + blockIdx.y * kTile * p.shape.k + step * kStep;
    const __half* fromB = p.b + step * kStep * p.shape.n + blockIdx.x * kTile;
    a.load<kThreads, kSpread>([&](u32 row) { return fromA + row * p.shape.k; }, copy);
    b.load<kThreads>([&](u32 row) { return fromB + row * p.shape.n; }, copy);
  }
};

// One warp's square of the results.
template <class Sum, u32 kWarpTile>
class WarpSums {
 public:
  static constexpr u32 kThreads = kTile / kWarpTile * kTile / kWarpTile * 32;

  __device__ WarpSums() {
    eachFragment([&](u32 i, u32 j) { wmma::fill_fragment(sums_[i][j], Sum(0.F)); });
  }

  __device__ void add(Stage& stage) {
#pragma unroll
    for (u32 k = 0; k < kStep; k += kSide) {
      wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major> a[kFragments];
      wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::row_major> b[kFragments];
#pragma unroll
      for (u32 i = 0; i < kFragments; ++i) {
        wmma::load_matrix_sync(a[i], stage.a.at(top() + i * kSide, k), stage.a.kStride);
        wmma::load_matrix_sync(b[i], stage.b.at(k, left() + i * kSide), stage.b.kStride);
      }
      eachFragment([&](u32 i, u32 j) { wmma::mma_sync(sums_[i][j], a[i], b[j], sums_[i][j]); });
    }
  }

  // The layout of a fragment is private, so each passes through `scratch`, which was a stage.
  __device__ void store(const Product<__half>& p, void* scratch) {
    __syncthreads();
    Sum* own = static_cast<Sum*>(scratch) + threadIdx.x / 32 * kSide * kSide;
    const u32 lane = threadIdx.x % 32;
    __half* to = p.c + (blockIdx.y * kTile + top() + lane / 2) * p.shape.n + blockIdx.x * kTile +
                 left() + lane % 2 * 8;
    eachFragment([&](u32 i, u32 j) {
      wmma::store_matrix_sync(own, sums_[i][j], kSide, wmma::mem_row_major);
      __syncwarp();
      alignas(kChunkBytes) __half chunk[8];
#pragma unroll
      for (u32 e = 0; e < 8; ++e) chunk[e] = __half(own[lane * 8 + e]);
      ThroughRegisters{}(to + i * kSide * p.shape.n + j * kSide, chunk);
      __syncwarp();
    });
  }

 private:
  static constexpr u32 kFragments = kWarpTile / kSide;

  __device__ static u32 top() { return threadIdx.x / 32 / (kTile / kWarpTile) * kWarpTile; }
  __device__ static u32 left() { return threadIdx.x / 32 % (kTile / kWarpTile) * kWarpTile; }

  template <class Visit>
  __device__ static void eachFragment(Visit visit) {
#pragma unroll
    for (u32 i = 0; i < kFragments * kFragments; ++i) visit(i / kFragments, i % kFragments);
  }

  wmma::fragment<wmma::accumulator, kSide, kSide, kSide, Sum> sums_[kFragments][kFragments];
};

template <class Sum>
using SmallSums = WarpSums<Sum, 32>;
template <class Sum>
using LargeSums = WarpSums<Sum, 64>;

template <class Sum, bool kAsync>
__global__ __launch_bounds__(SmallSums<Sum>::kThreads, 2) void singleStage(Product<__half> p) {
  constexpr u32 kThreads = SmallSums<Sum>::kThreads;
  __shared__ Stage stage;
  SmallSums<Sum> sums;
  for (u32 step = 0; step < p.shape.k / kStep; ++step) {
    __syncthreads();
    if constexpr (kAsync) {
      auto pipeline = ::cuda::make_pipeline();
      pipeline.producer_acquire();
      stage.load<kThreads>(p, step, [&](void* to, const void* from) {
        // CUDA 12.0 cannot take void pointers here.
        ::cuda::memcpy_async(static_cast<char*>(to), static_cast<const char*>(from),
                             ::cuda::aligned_size_t<kChunkBytes>(kChunkBytes), pipeline);
      });
      pipeline.producer_commit();
      pipeline.consumer_wait();
      pipeline.consumer_release();
    } else {
      stage.load<kThreads>(p, step, ThroughRegisters{});
    }
    __syncthreads();
    sums.add(stage);
  }
  sums.store(p, &stage);
}

template <class Sum>
__global__ __launch_bounds__(LargeSums<Sum>::kThreads) void pipelined(Product<__half> p) {
  extern __shared__ __align__(128) unsigned char memory[];
  auto* stages = reinterpret_cast<Stage*>(memory);
  LargeSums<Sum> sums;
  runStages<kStages>(
      p.shape.k / kStep,
      [&](u32 stage, u32 step) {
        stages[stage].load<LargeSums<Sum>::kThreads, true>(p, step, InBackground{});
      },
      [&](u32 stage) { sums.add(stages[stage]); });
  sums.store(p, memory);
}

Launch prepare(void (*kernel)(Product<__half>), u32 threads, u32 bytes, const Operands& operands) {
  return launcher(kernel, {tilesOf(operands.shape, kTile, kTile), threads, bytes},
                  Product<__half>(operands));
}

}  // namespace

template <class Sum>
Launch wmmaSync(const Operands& operands) {
  return prepare(singleStage<Sum, false>, SmallSums<Sum>::kThreads, 0, operands);
}

template <class Sum>
Launch wmmaAsync(const Operands& operands) {
  return prepare(singleStage<Sum, true>, SmallSums<Sum>::kThreads, 0, operands);
}

template <class Sum>
Launch wmmaPipelined(const Operands& operands) {
  return prepare(pipelined<Sum>, LargeSums<Sum>::kThreads, kStages * sizeof(Stage), operands);
}

template Launch wmmaSync<float>(const Operands&);
template Launch wmmaSync<__half>(const Operands&);
template Launch wmmaAsync<float>(const Operands&);
template Launch wmmaAsync<__half>(const Operands&);
template Launch wmmaPipelined<float>(const Operands&);
template Launch wmmaPipelined<__half>(const Operands&);

}  // namespace bbp::gemm

// The tensor-core and copy instructions of compute capability 8.0 and later. Shared memory is named
// by its 32-bit addresses. Code for older GPUs, which an architecture such as `all` still builds,
// traps.
#pragma once

#include <cuda_fp16.h>

#include "gemm_kernels/common/tile_copy.cuh"

#if __CUDA_ARCH__ >= 800
#define BBP_AMPERE_ASM(...) asm volatile(__VA_ARGS__)
#else
#define BBP_AMPERE_ASM(...) __trap()
#endif

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1205
#define BBP_MMA_SP "mma.sp::ordered_metadata"
#else
#define BBP_MMA_SP "mma.sp"
#endif

namespace bbp::gemm {

struct Fragment {
  u32 words[4];
};

// Four 8 x 8 matrices. Each lane names one of their rows.
template <bool kTransposed>
__device__ Fragment loadMatrices(u32 row) {
  Fragment f;
#define BBP_LOAD_MATRICES(form)                                                         \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0,%1,%2,%3}, [%4];"  \
               : "=r"(f.words[0]), "=r"(f.words[1]), "=r"(f.words[2]), "=r"(f.words[3]) \
               : "r"(row)                                                               \
               : "memory")
  if constexpr (kTransposed) {
    BBP_LOAD_MATRICES(".trans");
  } else {
    BBP_LOAD_MATRICES("");
  }
  return f;
}

__device__ inline u32 loadWord(u32 address) {
  u32 word;
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(address) : "memory");
  return word;
}

__device__ inline u32 loadByte(u32 address) {
  u32 byte;
  asm volatile("ld.shared.u8 %0, [%1];" : "=r"(byte) : "r"(address) : "memory");
  return byte;
}

// 16 bytes, completed by __pipeline_commit and __pipeline_wait_prior.
__device__ inline void copyChunk([[maybe_unused]] u32 to, [[maybe_unused]] const void* from) {
  BBP_AMPERE_ASM("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to),
                 "l"(from) : "memory");
}

// 16 x 8 x 16, with sums in fp32 or in pairs of fp16.
__device__ inline void multiplyDense([[maybe_unused]] float4& sums,
                                     [[maybe_unused]] const Fragment& a, [[maybe_unused]] uint2 b) {
  BBP_AMPERE_ASM(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" : "+f"(sums.x),
      "+f"(sums.y), "+f"(sums.z), "+f"(sums.w) : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]),
      "r"(a.words[3]), "r"(b.x), "r"(b.y));
}

__device__ inline void multiplyDense([[maybe_unused]] uint2& sums,
                                     [[maybe_unused]] const Fragment& a, [[maybe_unused]] uint2 b) {
  BBP_AMPERE_ASM(
      "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, "
      "{%0,%1};" : "+r"(sums.x),
      "+r"(sums.y) : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]), "r"(b.x),
      "r"(b.y));
}

// 16 x 8 x 32. Of each four lanes, the pair `kPair` gives the metadata.
template <u32 kPair>
__device__ void multiplySparse([[maybe_unused]] float4& sums, [[maybe_unused]] const Fragment& a,
                               [[maybe_unused]] const Fragment& b, [[maybe_unused]] u32 metadata) {
  BBP_AMPERE_ASM(
      BBP_MMA_SP
      ".sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, %13;" : "+f"(sums.x),
      "+f"(sums.y), "+f"(sums.z), "+f"(sums.w) : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]),
      "r"(a.words[3]), "r"(b.words[0]), "r"(b.words[1]), "r"(b.words[2]), "r"(b.words[3]),
      "r"(metadata), "n"(kPair));
}

}  // namespace bbp::gemm

// What the two kernels of the sieve share.
#pragma once

#include "bbp/sieve/sieve_kernels.h"

// The kernels that use the list need registers beside the sieve. Where an SM holds 2048 threads, 32
// a thread leave them half. Elsewhere 32 would spill, and before Blackwell it takes about 40
// unasked.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define BBP_SIEVE_BOUNDS __launch_bounds__(1024, 2)
#elif __CUDA_ARCH__ > 1000
#define BBP_SIEVE_BOUNDS __maxnreg__(40)
#else
#define BBP_SIEVE_BOUNDS __launch_bounds__(1024)
#endif

namespace bbp {

// The bits of `a` where `mask` has them, and the others of `b`, in one instruction.
template <u32 kMask>
__device__ u32 blend(u32 a, u32 b) {
  asm("lop3.b32 %0, %0, %1, %2, 0xE4;" : "+r"(a) : "r"(b), "n"(kMask));
  return a;
}

__device__ inline u32 wordOf(u32 candidate) { return blend<31>(candidate, candidate >> 5); }
__device__ inline u32 maskOf(u32 candidate) { return __funnelshift_l(0, 1, candidate >> 5); }

}  // namespace bbp

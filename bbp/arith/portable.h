// What lets one source serve the host compiler and nvcc.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define BBP_INLINE __host__ __device__ __forceinline__
#else
// Forced, so that the code takes on the instruction set of the function that calls it.
#define BBP_INLINE inline __attribute__((always_inline))
#endif

#define BBP_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__)
#define BBP_UNROLL(times) BBP_PRAGMA(unroll times)
#elif defined(__CUDACC__)
#define BBP_UNROLL(times)  // the host pass of nvcc knows neither spelling
#else
#define BBP_UNROLL(times) BBP_PRAGMA(GCC unroll times)
#endif

namespace bbp {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using u128 = __uint128_t;
using i128 = __int128_t;

BBP_INLINE u32 low32(u64 x) { return static_cast<u32>(x); }
BBP_INLINE u32 high32(u64 x) { return static_cast<u32>(x >> 32); }
BBP_INLINE u64 join32(u32 high, u32 low) { return u64{high} << 32 | low; }

BBP_INLINE int bitWidth(u64 x) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(x));
#else
  return x == 0 ? 0 : 64 - __builtin_clzll(x);
#endif
}

template <class T>
BBP_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BBP_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
BBP_INLINE constexpr T divideUp(T a, T b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

}  // namespace bbp

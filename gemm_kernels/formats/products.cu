#include "bbp/arith/portable.h"
#include "gemm_kernels/formats/products.h"

#ifdef __CUDA_ARCH__
#define BBP_ARCH __CUDA_ARCH__
#else
#define BBP_ARCH 0
#endif

namespace bbp::gemm {
namespace {

// A warp for each tensor core of an SM, and on Hopper one warpgroup.
constexpr u32 kProductThreads = 128;

// On Hopper and on 10.x, mma.sync turns FP8 into FP16, which would prove nothing.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool kHasFp8 = true;

__device__ void multiplyFp8(const u32 (&a)[4], const u32 (&b)[2], float (&d)[4]) {
  // Two core matrices of 8 columns by 16 bytes, with no swizzle.
  __shared__ alignas(128) u32 tile[2 * kLanesOfProduct];
  __syncthreads();
  if (threadIdx.x < 2 * kLanesOfProduct)
    tile[threadIdx.x] = threadIdx.x < kLanesOfProduct ? b[0] : b[1];
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  constexpr u64 kStride = 128 >> 4;
  const u64 descriptor =
      (__cvta_generic_to_shared(tile) & 0x3FFFF) >> 4 | kStride << 16 | kStride << 32;
  asm volatile(
      "{ wgmma.fence.sync.aligned;\n"
      "wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e4m3 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, "
      "1, 1, 1;\n"
      "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor)
      : "memory");
}
#else
constexpr bool kHasFp8 = (BBP_ARCH == 890 || BBP_ARCH >= 1200) && CUDART_VERSION >= 12040;

[[maybe_unused]] __device__ void multiplyFp8(const u32 (&a)[4], const u32 (&b)[2], float (&d)[4]) {
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
#endif

template <Format kFormat>
constexpr bool kIsCompiled =
    kFormat == Format::kFp8
        ? kHasFp8
        : BBP_ARCH >= (kFormat == Format::kFp16 || kFormat == Format::kInt8 ? 750 : 800);

// NOLINTBEGIN(bugprone-macro-parentheses): `form` is a string
#define BBP_MMA_16_ROWS(form)                                                                  \
  asm volatile("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                                \
               : "r"(a[0]), "r"(a[1]), "r"(b[0]))
// NOLINTEND(bugprone-macro-parentheses)

template <Format kFormat>
__device__ std::array<double, 4> productOf(const LaneOfProduct& lane) {
  const u32 a[4] = {low32(lane.a[0]), low32(lane.a[1]), low32(lane.a[2]), low32(lane.a[3])};
  const u32 b[2] = {low32(lane.b[0]), low32(lane.b[1])};
  if constexpr (kFormat == Format::kFp64) {
    std::array<double, 4> d{};
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(d[0]), "+d"(d[1])
                 : "d"(__longlong_as_double(static_cast<i64>(lane.a[0]))),
                   "d"(__longlong_as_double(static_cast<i64>(lane.b[0]))));
    return d;
  } else if constexpr (kFormat == Format::kInt8) {
    int d[2] = {};
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(b[0]));
    return {static_cast<double>(d[0]), static_cast<double>(d[1])};
  } else {
    float d[4] = {};
    if constexpr (kFormat == Format::kFp16) BBP_MMA_16_ROWS("m16n8k8.row.col.f32.f16.f16.f32");
    if constexpr (kFormat == Format::kBf16) BBP_MMA_16_ROWS("m16n8k8.row.col.f32.bf16.bf16.f32");
    if constexpr (kFormat == Format::kTf32) BBP_MMA_16_ROWS("m16n8k4.row.col.f32.tf32.tf32.f32");
    if constexpr (kFormat == Format::kFp8) multiplyFp8(a, b, d);
    return {d[0], d[1], d[2], d[3]};
  }
}

template <Format kFormat>
__global__ __launch_bounds__(kProductThreads) void compareProducts(
    [[maybe_unused]] const LaneOfProduct* lanes, [[maybe_unused]] u32 count,
    [[maybe_unused]] u32 faultyMultiprocessor, [[maybe_unused]] ProductTally* tallies) {
  if constexpr (kIsCompiled<kFormat>) {
    u32 multiprocessor = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    u32 wrong = 0;
    for (u32 first = 0; first < count; first += kLanesOfProduct) {
      const LaneOfProduct& lane = lanes[first + threadIdx.x % kLanesOfProduct];
      std::array<double, 4> results = productOf<kFormat>(lane);
      if (multiprocessor == faultyMultiprocessor && first + threadIdx.x == 0) results[0] += 1;
      for (u32 i = 0; i < results.size(); ++i) wrong += results[i] != lane.expected[i] ? 1 : 0;
    }
    ProductTally& tally = tallies[multiprocessor % kMostMultiprocessors];
    if (threadIdx.x == 0) atomicAdd(&tally.blocks, 1);
    if (wrong > 0) atomicAdd(&tally.wrongResults, wrong);
  }
}

}  // namespace

void launchProducts(Format format, const cuda::Buffer<LaneOfProduct>& lanes, unsigned blocks,
                    unsigned faultyMultiprocessor, ProductTally* tallies,
                    const cuda::Stream& stream) {
  // In the order of the enumeration.
  const std::array kernels{compareProducts<Format::kFp16>, compareProducts<Format::kBf16>,
                           compareProducts<Format::kTf32>, compareProducts<Format::kFp8>,
                           compareProducts<Format::kInt8>, compareProducts<Format::kFp64>};
  kernels.at(static_cast<std::size_t>(format))<<<blocks, kProductThreads, 0, stream.get()>>>(
      lanes.data(), static_cast<u32>(lanes.size()), faultyMultiprocessor, tallies);
  cuda::checkLaunch("the products of the tensor formats");
}

}  // namespace bbp::gemm

// The one table of variants.
#include <cuda_fp16.h>
#include <fmt/format.h>

#include <array>

#include "gemm_kernels/kernels.h"
#include "gemm_kernels/vendor/vendor.h"

namespace bbp::gemm {
namespace {

using enum Workload;
using enum Role;

constexpr Capabilities kAny{};
constexpr Capabilities kFromAmpere{80};
constexpr Capabilities kHopper{90, 90};  // sm_90a runs on nothing later

constexpr Constraints kWmmaTiles{128, 128, 32};
constexpr Constraints kMmaTiles{128, 256, 64};
constexpr Constraints kWgmmaTiles{256, 256, 64};

constexpr auto kVariants = std::to_array<Variant>({
    {kTranspose, "swizzled", kTuned, kAny, {64, 64}, transposeSwizzled},
    {kTranspose, "tiled", kPlain, kAny, {}, transposeTiled},
    {kTranspose, "indexed_2d", kPlain, kAny, {}, transposeIndexed2d},
    {kTranspose, "coalesced_write", kPlain, kAny, {}, transposeCoalescedWrite},
    {kTranspose, "coalesced_read", kPlain, kAny, {}, transposeCoalescedRead},
    {kTranspose, "device_copy", kVendor, kAny, {}, deviceCopy, nullptr, false},

    {kSgemm, "warp_tiled", kTuned, kAny, {128, 128, 16}, sgemmWarpTiled},
    {kSgemm, "tiled_unrolled", kPlain, kAny, {}, sgemmTiledUnrolled},
    {kSgemm, "tiled_rolled", kPlain, kAny, {}, sgemmTiledRolled},
    {kSgemm, "cublas", kVendor, kAny, {}, cublasFloats, whyNoCublas},

    {kHgemm, "wgmma", kTuned, kHopper, kWgmmaTiles, wgmmaDense<float>, whyNoHopperKernels},
    {kHgemm, "mma_swizzled", kTuned, kFromAmpere, kMmaTiles, mmaDense<float>},
    {kHgemm, "wmma_pipelined", kTuned, kAny, kWmmaTiles, wmmaPipelined<float>},
    {kHgemm, "wmma_async", kPlain, kAny, kWmmaTiles, wmmaAsync<float>},
    {kHgemm, "wmma_sync", kPlain, kAny, kWmmaTiles, wmmaSync<float>},
    {kHgemm, "cublas", kVendor, kAny, {8, 8, 8}, cublasHalves, whyNoCublas},

    {kHgemmHalfSums, "wgmma", kTuned, kHopper, kWgmmaTiles, wgmmaDense<__half>, whyNoHopperKernels},
    {kHgemmHalfSums, "mma_swizzled", kTuned, kFromAmpere, kMmaTiles, mmaDense<__half>},
    {kHgemmHalfSums, "wmma_pipelined", kTuned, kAny, kWmmaTiles, wmmaPipelined<__half>},
    {kHgemmHalfSums, "wmma_async", kPlain, kAny, kWmmaTiles, wmmaAsync<__half>},
    {kHgemmHalfSums, "wmma_sync", kPlain, kAny, kWmmaTiles, wmmaSync<__half>},
    {kHgemmHalfSums, "cublas", kVendor, kAny, {8, 8, 8}, cublasHalfSums, whyNoCublas},

    {kSpmm, "wgmma_sp", kTuned, kHopper, {64, 256, 64, 64}, wgmmaSparse, whyNoHopperKernels},
    {kSpmm, "mma_sp_swizzled", kTuned, kFromAmpere, {64, 64, 64, 64}, mmaSparseSwizzled},
    {kSpmm, "mma_sp_large", kPlain, kFromAmpere, {128, 64, 64, 128}, mmaSparseLarge},
    {kSpmm, "mma_sp_small", kPlain, kFromAmpere, {32, 64, 64, 32}, mmaSparseSmall},
    {kSpmm, "cublas", kVendor, kAny, {8, 8, 8}, cublasHalves, whyNoCublas},
    {kSpmm, "cusparselt", kVendor, kFromAmpere, {32, 32, 32}, cusparseLt, whyNoCusparseLt},
});

std::string dotted(int capability) {
  return fmt::format("{}.{}", capability / 10, capability % 10);
}

}  // namespace

std::span<const Variant> variants() { return kVariants; }

std::string_view name(Workload workload) {
  constexpr std::array kNames{"transpose", "sgemm", "hgemm", "hgemm_fp16", "spmm"};
  return kNames.at(static_cast<std::size_t>(workload));
}

int currentCapability() {
  return 10 * cuda::attribute(cudaDevAttrComputeCapabilityMajor) +
         cuda::attribute(cudaDevAttrComputeCapabilityMinor);
}

std::optional<std::string> whyNot(const Variant& variant, const Shape& shape, int capability) {
  const auto [least, most] = variant.capabilities;
  if (capability < least || capability > most) {
    return fmt::format("it needs compute capability {}{}, and this GPU has {}", dotted(least),
                       least == most ? "" : " or later", dotted(capability));
  }
  if (auto broken = brokenConstraint(shape, variant.constraints, variant.workload == kSpmm)) {
    return broken;
  }
  return variant.whyMissing != nullptr ? variant.whyMissing() : std::nullopt;
}

const Variant* bestVariant(Workload workload, const Shape& shape, int capability) {
  for (const Variant& variant : kVariants) {
    const bool ours = variant.workload == workload && variant.role != kVendor;
    if (ours && !whyNot(variant, shape, capability)) return &variant;
  }
  return nullptr;
}

Work workOf(Workload workload, const Shape& shape) {
  const double m = shape.m;
  const double n = shape.n;
  const double k = shape.k;
  if (workload == kTranspose) return {0, 0, 8 * m * n};
  const double dense = 2 * m * n * k;
  if (workload != kSpmm) {
    return {dense, dense, (workload == kSgemm ? 4 : 2) * (m * k + k * n + m * n)};
  }
  // Two values of 16 bits and two picks of 2 for each row of a group, and four bytes for its block.
  const double groups = m * k / shape.g;
  return {dense * 2 / shape.g, dense, groups * (4.5 + 4.0 / shape.v) + 2 * (k * n + m * n)};
}

}  // namespace bbp::gemm

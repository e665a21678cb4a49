// The tuned matrix kernels against a reference in doubles, and the tensor cores in every format.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "app/selftest/checks/result.h"
#include "bbp/backend.h"

namespace bbp::selftest {

// As WORKLOAD/VARIANT. A build without CUDA has no table of variants, yet must take the same steps
// as the other ranks of its job.
inline constexpr auto kTunedKernels = std::to_array<std::string_view>(
    {"transpose/swizzled", "sgemm/warp_tiled", "hgemm/wgmma", "hgemm/mma_swizzled",
     "hgemm/wmma_pipelined", "hgemm_fp16/wgmma", "hgemm_fp16/mma_swizzled",
     "hgemm_fp16/wmma_pipelined", "spmm/wgmma_sp", "spmm/mma_sp_swizzled"});

Result checkMatrixKernel(const Backend& backend, std::string_view kernel, std::uint64_t seed);

// As gemm::checkTensorFormats().
Result checkFormats(const Backend& backend, std::uint64_t seed);

}  // namespace bbp::selftest

#include "gemm_kernels/hopper/tensor_map.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "bbp/cuda/shared_library.h"

namespace bbp::gemm {

CUtensorMap tensorMap(const void* matrix, Extent size, Extent box) {
  // Found at run time, so that the program starts without a driver.
  static const cuda::SharedLibrary kDriver("libcuda.so.1");
  const auto encode = kDriver.function<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled");
  const std::array<cuuint64_t, 2> sizes{size.columns, size.rows};
  const cuuint64_t rowBytes = cuuint64_t{size.columns} * 2;
  const std::array<cuuint32_t, 2> boxSizes{box.columns, box.rows};
  const std::array<cuuint32_t, 2> steps{1, 1};
  CUtensorMap map{};
  const CUresult status =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, const_cast<void*>(matrix), sizes.data(),
             &rowBytes, boxSizes.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
             box.columns == 64 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw std::runtime_error(
        fmt::format("cuTensorMapEncodeTiled failed with error {}", static_cast<int>(status)));
  }
  return map;
}

}  // namespace bbp::gemm

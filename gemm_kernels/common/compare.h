// Compares every element of a result with its reference, on the device.
#pragma once

#include "gemm_kernels/common/reference.h"
#include "gemm_kernels/workload.h"

namespace bbp::gemm {

Check compareOnDevice(const TransposeReference& reference, const float* found,
                      const cuda::Stream& stream);
Check compareOnDevice(const ProductReference<float>& reference, const float* found,
                      const cuda::Stream& stream);
Check compareOnDevice(const ProductReference<__half>& reference, const __half* found,
                      const cuda::Stream& stream);

}  // namespace bbp::gemm

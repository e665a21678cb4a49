// The Hopper kernels in a build for other GPUs, or whose toolkit is too old for them.
#include <cuda_fp16.h>

#include <stdexcept>

#include "gemm_kernels/kernels.h"

namespace bbp::gemm {

std::optional<std::string> whyNoHopperKernels() {
  return "it needs a build for compute capability 9.0, with CUDA 12.2 or later";
}

Launch wgmmaSparse(const Operands& /*operands*/) { throw std::logic_error(*whyNoHopperKernels()); }

template <class Sum>
Launch wgmmaDense(const Operands& /*operands*/) {
  throw std::logic_error(*whyNoHopperKernels());
}

template Launch wgmmaDense<float>(const Operands&);
template Launch wgmmaDense<__half>(const Operands&);

}  // namespace bbp::gemm

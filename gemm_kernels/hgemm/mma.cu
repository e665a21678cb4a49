#include <type_traits>

#include "gemm_kernels/ampere/product.cuh"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {

// The largest tile whose fp32 sums fit in a multiprocessor's registers.
constexpr ampere::Sizes kDenseSizes{.rows = 128,
                                    .columns = 256,
                                    .warpRows = 64,
                                    .warpColumns = 64,
                                    .slices = 4,
                                    .stages = 2,
                                    .lead = 4,
                                    .copyShare = 4,
                                    .blocks = 1};

template <class Sum>
struct DensePlan : ampere::Plan<kDenseSizes, false,
                                std::conditional_t<std::is_same_v<Sum, float>, float4, uint2>> {};

template <class Sum>
Launch mmaDense(const Operands& operands) {
  return ampere::prepare<DensePlan<Sum>>(operands);
}

template Launch mmaDense<float>(const Operands&);
template Launch mmaDense<__half>(const Operands&);

}  // namespace bbp::gemm

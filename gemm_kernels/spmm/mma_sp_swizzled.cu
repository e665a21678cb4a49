#include "gemm_kernels/ampere/product.cuh"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {

constexpr ampere::Sizes kLargeSizes{.rows = 128,
                                    .columns = 128,
                                    .warpRows = 64,
                                    .warpColumns = 64,
                                    .slices = 2,
                                    .stages = 3,
                                    .lead = 2,
                                    .copyShare = 1,
                                    .blocks = 2};
constexpr ampere::Sizes kSmallSizes{.rows = 64,
                                    .columns = 64,
                                    .warpRows = 32,
                                    .warpColumns = 32,
                                    .slices = 2,
                                    .stages = 4,
                                    .lead = 2,
                                    .copyShare = 1,
                                    .blocks = 1};

struct LargeSparsePlan : ampere::Plan<kLargeSizes, true> {};
struct SmallSparsePlan : ampere::Plan<kSmallSizes, true> {};

// The rows of a tile must keep the same columns, so it is no taller than V.
Launch mmaSparseSwizzled(const Operands& operands) {
  const Shape& shape = operands.shape;
  const auto processors = static_cast<u32>(cuda::attribute(cudaDevAttrMultiProcessorCount));
  const bool fits = shape.v == kLargeSizes.rows && shape.n % kLargeSizes.columns == 0;
  const dim3 tiles = tilesOf(shape, kLargeSizes.rows, kLargeSizes.columns);
  return fits && tiles.x * tiles.y >= processors ? ampere::prepare<LargeSparsePlan>(operands)
                                                 : ampere::prepare<SmallSparsePlan>(operands);
}

}  // namespace bbp::gemm

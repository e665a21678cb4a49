#include "gemm_kernels/hopper/product.cuh"
#include "gemm_kernels/kernels.h"

namespace bbp::gemm {

Launch wgmmaSparse(const Operands& operands) {
  const Shape& shape = operands.shape;
  using Split = HopperPlan<Feed::kGathered, 1, 128, 2>;
  const auto processors = static_cast<u32>(cuda::attribute(cudaDevAttrMultiProcessorCount));
  const bool fewTiles = clusterTiles<Split>(shape) * Split::kSplits <= processors;
  // A band reads the same columns of B, and a sparse A is small enough for it to be tall.
  constexpr u32 kBand = 64;
  if (fewTiles && shape.gatheredK() >= Split::kSplits * kHopperStep) {
    return prepareHopper<Split>(operands, kBand);
  }
  // With G = 4 every row of B is used, so there is nothing to gather.
  if (shape.g == 4 && shape.m % 256 == 0) {
    return prepareHopper<HopperPlan<Feed::kSparse, 2, 256>>(operands, 8);
  }
  return shape.v == 128 ? prepareHopper<HopperPlan<Feed::kGathered, 2, 256>>(operands, kBand)
                        : prepareHopper<HopperPlan<Feed::kGathered, 1, 256>>(operands, kBand);
}

}  // namespace bbp::gemm

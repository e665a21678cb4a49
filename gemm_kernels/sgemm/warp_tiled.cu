#include "gemm_kernels/kernels.h"
#include "gemm_kernels/sgemm/warp_tiled.cuh"

namespace bbp::gemm {

Launch sgemmWarpTiled(const Operands& operands) {
  const dim3 tiles = tilesOf(operands.shape, 128, 128);
  const auto processors = static_cast<u32>(cuda::attribute(cudaDevAttrMultiProcessorCount));
  return tiles.x * tiles.y < processors ? prepareWarpTiled<64, 128, 16, 8, 8>(operands)
                                        : prepareWarpTiled<128, 128, 16, 8, 16>(operands);
}

}  // namespace bbp::gemm

#include "app/calibrate/benchmarks/squaring_batch.cuh"

namespace bbp::calibration {

SquaringBatch SquaringBatch::plan(bool doubles, u64 seed) {
  return {seed,
          doubles ? fp64Ladder(kModuli, kLargestExponent, Rounding::kByInstruction)
                  : montgomeryLadder(Square::kHalves, kModuli, kLargestExponent),
          kBlocksOfProcessor * static_cast<u32>(cuda::attribute(cudaDevAttrMultiProcessorCount))};
}

void SquaringBatch::launch(bool doubles, u64* sum, const cuda::Stream& stream) const {
  if (doubles) return launchSquaring<Fp64Moduli<Doubles<kLanes>>>(*this, sum, stream);
  launchSquaring<MontgomeryModuli<kLanes, Squares::kOfGpu, /*kUnrolled=*/true>>(*this, sum, stream);
}

}  // namespace bbp::calibration

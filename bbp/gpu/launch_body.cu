#include "bbp/gpu/launch.h"
#include "bbp/gpu/warp_sum.cuh"
#include "bbp/series/drawn_body.h"

namespace bbp {
namespace {

__global__ __launch_bounds__(kPassThreads, 4) void sumBody(const __grid_constant__ BodyPass pass,
                                                           SumRows rows) {
  const BodyLane lane(pass, blockIdx.x * kPassThreads + threadIdx.x);
  HashFraction<u64> terms = ReciprocalSum<u64>::of(lane.first, 2 * u64{pass.lanes}, pass.rounds);
  terms.add(lane.lastNumerator, lane.lastDenominator);
  const auto [ofFormula, ofTwin] = lane.numerators(pass);
  WarpSum sum(rows);
  sum.addResidues<1>({hashProduct(ofFormula, terms.numerator)}, {terms.denominator});
  sum.finishHash();
  WarpSum twin(rows.total(1));
  twin.addResidues<1>({hashProduct(ofTwin, terms.numerator)}, {terms.denominator});
  twin.finishSecondHash();
}

// A row of the grid for each series.
__global__ __launch_bounds__(kPassThreads,
                             4) void sumDrawnBody(const __grid_constant__ BodyPass pass,
                                                  const __grid_constant__ SumRows rows) {
  const DrawnFraction terms = DrawnBodyLane::sum(rows.drawn, pass, pass.series[blockIdx.y],
                                                 blockIdx.x * kPassThreads + threadIdx.x);
  WarpSum sum(rows);
  sum.addDrawn(terms);
  sum.finishDrawn();
}

}  // namespace

void prepareBodyKernel() {
  for (const auto kernel : {sumBody, sumDrawnBody}) {
    BBP_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                  cudaSharedmemCarveoutMaxShared));
  }
}

void launchBody(const BodyPass& pass, const SumRows& rows, const cuda::Stream& stream) {
  sumBody<<<divideUp(pass.allLanes(), kPassThreads), kPassThreads, 0, stream.get()>>>(pass, rows);
  if (rows.drawn.m != 0) {
    const u32 blocks = divideUp(pass.lanes, kPassThreads);
    sumDrawnBody<<<dim3(blocks, low32(pass.series.size)), kPassThreads, 0, stream.get()>>>(pass,
                                                                                           rows);
  }
  cuda::checkLaunch("the body of the hash");
}

}  // namespace bbp

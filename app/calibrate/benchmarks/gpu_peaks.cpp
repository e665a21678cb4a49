#include "app/calibrate/benchmarks/gpu_peaks.h"

#include <algorithm>
#include <array>

#include "bbp/cuda/resources.h"
#include "gemm_kernels/workload.h"

namespace bbp::calibration {
namespace {

// Multiply-adds of one multiprocessor in a cycle, from NVIDIA's figures. GeForce cards reach half
// of the tensor figure with fp32 sums.
struct Design {
  int capability;
  double fp32;
  double tensor;
};

constexpr auto kDesigns = std::to_array<Design>({{75, 64, 512},
                                                 {80, 64, 1024},
                                                 {86, 128, 512},
                                                 {89, 128, 512},
                                                 {90, 128, 2048},
                                                 {100, 128, 4096},
                                                 {101, 128, 4096},  // 11.0, before CUDA 13
                                                 {103, 128, 4096},
                                                 {110, 128, 4096},
                                                 {120, 128, 512},
                                                 {121, 128, 512}});
constexpr double kIntegerMultiplyAdds = 64;

// Of a square: five instructions in doubles, or seven wide products that count twice and two
// narrow.
constexpr double kDoublesOfSquare = 5;
constexpr double kIntegersOfSquare = 16;

double hertz(cudaDeviceAttr kilohertz) { return 1e3 * cuda::attribute(kilohertz); }

}  // namespace

GpuPeaks peaksOfCurrentGpu() {
  const double cycles =
      hertz(cudaDevAttrClockRate) * cuda::attribute(cudaDevAttrMultiProcessorCount);
  // Memory moves data on both edges of its clock.
  const double bytes =
      2 * hertz(cudaDevAttrMemoryClockRate) * cuda::attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  GpuPeaks peaks;
  if (bytes > 0) peaks.ofMatrices.bytes = bytes;
  const auto* design = std::ranges::find(kDesigns, gemm::currentCapability(), &Design::capability);
  if (design == kDesigns.end() || cycles <= 0) return peaks;

  peaks.ofMatrices.fp32 = 2 * design->fp32 * cycles;
  peaks.ofMatrices.tensor = 2 * design->tensor * cycles;
  const double fp64 = design->fp32 / cuda::attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  peaks.squaresInDoubles = fp64 * cycles / kDoublesOfSquare;
  peaks.squaresInMontgomery = kIntegerMultiplyAdds * cycles / kIntegersOfSquare;
  return peaks;
}

}  // namespace bbp::calibration

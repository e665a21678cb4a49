// The four matrix workloads, on the current GPU.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "app/calibrate/measure/benchmark.h"
#include "gemm_kernels/workload.h"

namespace bbp::calibration {

// Nothing unless it is a matrix workload.
std::optional<gemm::Workload> matrixWorkloadOf(Workload workload);

// Keeps the inputs from one variant to the next, since the host takes a second to generate them.
class Matrices {
 public:
  // As BenchmarkDevice::prepare.
  std::unique_ptr<Benchmark> prepare(gemm::Workload workload, const Trial& trial,
                                     const Peaks& peaks, Row& row);

 private:
  gemm::Problem& problemFor(gemm::Workload workload, const gemm::Shape& shape);

  std::unique_ptr<gemm::Problem> problem_;
  gemm::Workload workload_{};
  std::array<u32, 3> sides_{};
};

}  // namespace bbp::calibration

// A GPU, which runs every workload.
#include <array>

#include "app/calibrate/benchmarks/benchmarks.h"
#include "app/calibrate/benchmarks/cpu_device.h"
#include "app/calibrate/benchmarks/devices.h"
#include "app/calibrate/benchmarks/gpu_peaks.h"
#include "app/calibrate/benchmarks/matrix_benchmark.h"
#include "app/calibrate/benchmarks/nvml.h"

namespace bbp::calibration {
namespace {

std::string pciAddressOfCurrentGpu() {
  int index = 0;
  BBP_CUDA(cudaGetDevice(&index));
  std::array<char, 32> address{};
  BBP_CUDA(cudaDeviceGetPCIBusId(address.data(), address.size(), index));
  return address.data();
}

class GpuDevice final : public BenchmarkDevice {
 public:
  explicit GpuDevice(std::unique_ptr<Backend> backend) : backend_(std::move(backend)) {}

  [[nodiscard]] Device describe() const override {
    return {{0, "", backend_->info()}, pci_, peaks_.ofMatrices, nvml_.readBoard()};
  }

  std::unique_ptr<Benchmark> prepare(const Trial& trial, Row& row) override {
    // A failed allocation would otherwise be blamed on this trial's first launch.
    static_cast<void>(cudaGetLastError());
    if (const auto workload = matrixWorkloadOf(trial.workload)) {
      return matrices_.prepare(*workload, trial, peaks_.ofMatrices, row);
    }
    matrices_ = {};
    switch (trial.workload) {
      case Workload::kSquareFp64:
        row.peak = peaks_.squaresInDoubles;
        return prepareSquares(/*doubles=*/true, row);
      case Workload::kSquareMontgomery:
        row.peak = peaks_.squaresInMontgomery;
        return prepareSquares(/*doubles=*/false, row);
      case Workload::kSieve:
        return prepareSieve(row);
      case Workload::kMemory:
        row.peak = peaks_.ofMatrices.bytes;
        return prepareMemory(row);
      case Workload::kHostLink:
        return prepareHostLink(pci_, row);
      default:
        return preparePi(*backend_, trial.workload, row);
    }
  }

  [[nodiscard]] Reading readTelemetry() const override { return nvml_.read(); }
  ErrorCounts readErrors() override { return nvml_.readErrors(); }

  [[nodiscard]] Link readLink() const override { return integrated_ ? Link{} : nvml_.readLink(); }

 private:
  std::unique_ptr<Backend> backend_;
  std::string pci_ = pciAddressOfCurrentGpu();
  GpuPeaks peaks_ = peaksOfCurrentGpu();
  bool integrated_ = cuda::attribute(cudaDevAttrIntegrated) != 0;
  Nvml nvml_{pci_};
  Matrices matrices_;
};

}  // namespace

std::unique_ptr<BenchmarkDevice> makeBenchmarkDevice(std::unique_ptr<Backend> backend) {
  if (backend->info().kind == DeviceKind::kGpu)
    return std::make_unique<GpuDevice>(std::move(backend));
  return std::make_unique<CpuDevice>(std::move(backend));
}

}  // namespace bbp::calibration

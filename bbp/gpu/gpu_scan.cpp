#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "bbp/cuda/check.h"
#include "bbp/gpu/built_code.h"
#include "bbp/gpu/gpu_scan.h"

namespace bbp {
namespace {

// As nvidia-smi writes it.
std::string uuidText(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

GpuScan explain(cudaError_t status) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return {{}, "no NVIDIA driver is installed", false};
  }
  if (status == cudaErrorNoDevice) return {{}, "the NVIDIA driver shows no GPU", false};
  if (status == cudaErrorInsufficientDriver) {
    return {{},
            fmt::format("the NVIDIA driver supports CUDA {}, which is too old for this build's {}",
                        cudaVersionText(driver), cudaVersionText(CUDART_VERSION)),
            true};
  }
  return {{}, fmt::format("the NVIDIA driver failed: {}", cudaGetErrorString(status)), true};
}

}  // namespace

GpuInfo describeGpu(int index) {
  cudaDeviceProp properties{};
  BBP_CUDA(cudaGetDeviceProperties(&properties, index));
  GpuInfo gpu{index, properties.name, uuidText(properties.uuid)};
  int driver = 0;
  BBP_CUDA(cudaDriverGetVersion(&driver));
  gpu.whyUnusable = whyCannotRun({BBPPI_CUDA_ARCHITECTURES, CUDART_VERSION}, gpu.name,
                                 10 * properties.major + properties.minor, driver);
  return gpu;
}

GpuScan findGpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return explain(status);
  if (count == 0) return explain(cudaErrorNoDevice);
  GpuScan scan;
  try {
    for (int index = 0; index < count; ++index) scan.gpus.push_back(describeGpu(index));
  } catch (const std::exception& error) {
    return {{}, error.what(), true};
  }
  return scan;
}

}  // namespace bbp

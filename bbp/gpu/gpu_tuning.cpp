#include "bbp/gpu/gpu_tuning.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "bbp/cuda/free_memory.h"
#include "bbp/gpu/gpu_scan.h"
#include "bbp/gpu/launch.h"

namespace bbp {
namespace {

// The least of a few times for a short batch by term.
double secondsOfTerms(Arithmetic arithmetic, u64 terms) {
  const SumSpec spec{1'000'000'000'000, Method::kTerm, kFastestFormula, arithmetic};
  const Planner planner(spec, {DeviceKind::kGpu, Arithmetic::kAuto, kDenseReach, 1});
  const u64 low = 2 * spec.position;
  const Pass pass = planner.firstBatch({low, low + 2 * terms}).passes.front();
  const cuda::Stream stream;
  DeviceSum sum;
  sum.start(spec, stream);
  const PassInputs inputs{sum.rowsFor(pass), {}, {}, 0};
  const auto launch = [&] {
    (pass.inDoubles() ? launchInDoubles : launchInMontgomery)(pass, inputs, stream);
  };
  double least = std::numeric_limits<double>::max();
  for (int i = 0; i < 4; ++i) least = std::min(least, stream.secondsOf(launch));
  return least;
}

}  // namespace

GpuTuning GpuTuning::forDevice(int index) {
  if (const GpuInfo gpu = describeGpu(index); !gpu.whyUnusable.empty()) {
    throw std::runtime_error(gpu.whyUnusable);
  }
  BBP_CUDA(cudaSetDevice(index));
  // The thread that feeds the GPU may share its core with the one that coordinates.
  BBP_CUDA(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  const auto processors = static_cast<u64>(cuda::attribute(cudaDevAttrMultiProcessorCount));
  const std::size_t freeBytes = cuda::deviceMemory().free;

  GpuTuning tuning{};
  tuning.sieve = SieveTuning::forCurrentDevice();
  // One batch is sieved while one is summed, and the host prepares a third.
  tuning.queues = 3;
  // A list holds a few waves of the sieve. Together the lists take at most 1.3 GiB, and at most
  // half of the free memory.
  const u64 wanted = std::min<u64>(processors * tuning.sieve.segmentBytes * 4, u64{112} << 20);
  tuning.listCapacity = low32(std::min<u64>(wanted, freeBytes / 2 / tuning.queues / sizeof(u32)));
  tuning.residentThreads =
      processors * static_cast<u64>(cuda::attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
  // Measured, since the ratio that the driver states is only that of the pipes.
  const u64 terms = 32 * tuning.residentThreads;
  const bool fastDoubles =
      secondsOfTerms(Arithmetic::kFp64, terms) < secondsOfTerms(Arithmetic::kMontgomery, terms);
  tuning.automatic = fastDoubles ? Arithmetic::kAuto : Arithmetic::kMontgomery;
  tuning.slowness = 132.0 / static_cast<double>(processors);
  return tuning;
}

}  // namespace bbp

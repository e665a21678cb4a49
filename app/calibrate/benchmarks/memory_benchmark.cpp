#include "app/calibrate/benchmarks/memory_benchmark.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "app/calibrate/benchmarks/benchmarks.h"
#include "bbp/cuda/free_memory.h"
#include "bbp/util/heartbeat.h"

namespace bbp::calibration {
namespace {

constexpr std::size_t kFewestBlocks = 2;

// Of the free memory. Where that is the host's too, the host needs more of it.
constexpr double kShare = 0.9;
constexpr double kShareIfIntegrated = 0.5;

}  // namespace

MemoryBenchmark::MemoryBenchmark(std::size_t wantedBlocks) {
  allocate(std::max(wantedBlocks, kFewestBlocks));
  for (std::size_t i = 0; i < 2 * blocks_.size(); ++i) {
    checkNextBlock();
    stream_.synchronize();
    heartbeat();
  }
}

void MemoryBenchmark::allocate(std::size_t wantedBlocks) {
  const Pattern pattern{std::mt19937_64(std::random_device{}())()};
  while (blocks_.size() < wantedBlocks) {
    try {
      blocks_.emplace_back(kBlockBytes, pattern, stream_);
    } catch (const std::runtime_error&) {
      // Another program may take memory meanwhile.
      if (cudaGetLastError() != cudaErrorMemoryAllocation || blocks_.size() < kFewestBlocks) throw;
      return;
    }
    stream_.synchronize();
    heartbeat();
  }
}

void MemoryBenchmark::checkNextBlock() {
  blocks_[next_].advance(log_, stream_);
  next_ = (next_ + 1) % blocks_.size();
}

Timing MemoryBenchmark::run(int repeats) {
  const double seconds = stream_.secondsOf([&] {
    for (int i = 0; i < repeats; ++i) checkNextBlock();
  });
  return {2.0 * kBlockBytes * repeats, seconds, static_cast<std::uint64_t>(repeats),
          describe(log_.read(stream_))};
}

std::unique_ptr<Benchmark> prepareMemory(Row& row) {
  constexpr double kBlock = MemoryBenchmark::kBlockBytes;
  row.size = MemoryBenchmark::kBlockBytes;
  const auto [freeBytes, totalBytes] = cuda::deviceMemory();
  const double share = cuda::attribute(cudaDevAttrIntegrated) != 0 ? kShareIfIntegrated : kShare;
  auto benchmark = std::make_unique<MemoryBenchmark>(
      static_cast<std::size_t>(std::round(share * static_cast<double>(freeBytes) / kBlock)));
  row.coverage =
      kBlock * static_cast<double>(benchmark->blocks().size()) / static_cast<double>(totalBytes);
  return benchmark;
}

}  // namespace bbp::calibration

// Copies a pattern between pinned host memory and the current GPU, and checks it where it arrives.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "app/calibrate/benchmarks/patterned_block.h"
#include "app/calibrate/measure/benchmark.h"

namespace bbp::calibration {

// Before each copy its target holds other words, so that a copy that is lost shows too.
class HostLinkBenchmark final : public Benchmark {
 public:
  // The slowest PCIe link copies it in a third of a second.
  static constexpr std::size_t kBytes = std::size_t{64} << 20;

  HostLinkBenchmark(const std::string& pciAddress, bool toDevice);

  Timing run(int repeats) override;

  [[nodiscard]] std::span<u64> hostWords() const { return {host_.get(), kBytes / sizeof(u64)}; }
  [[nodiscard]] const PatternedBlock& block() const { return block_; }

 private:
  [[nodiscard]] double secondsToCopy(void* to, const void* from) const;

  bool toDevice_;
  std::unique_ptr<u64, cuda::Releaser<cudaFreeHost>> host_;
  cuda::Stream stream_;
  FaultLog log_{stream_};
  PatternedBlock block_;
  Pattern uploaded_ = block_.pattern().next();
};

}  // namespace bbp::calibration

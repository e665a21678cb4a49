// Goes round and round blocks of memory, checking each block's pattern and writing the next.
#pragma once

#include <cstddef>
#include <vector>

#include "app/calibrate/benchmarks/patterned_block.h"
#include "app/calibrate/measure/benchmark.h"

namespace bbp::calibration {

class MemoryBenchmark final : public Benchmark {
 public:
  // One launch takes one block, so the rate does not depend on how many there are.
  static constexpr std::size_t kBlockBytes = std::size_t{256} << 20;

  // Takes fewer blocks if the memory runs out, and throws if it gets too few to outgrow L2. It
  // checks a pattern and its complement in all of them, however short the measurement will be.
  explicit MemoryBenchmark(std::size_t wantedBlocks);

  // One repeat is one block.
  Timing run(int repeats) override;

  [[nodiscard]] const std::vector<PatternedBlock>& blocks() const { return blocks_; }

 private:
  void allocate(std::size_t wantedBlocks);
  void checkNextBlock();

  cuda::Stream stream_;
  FaultLog log_{stream_};
  std::vector<PatternedBlock> blocks_;
  std::size_t next_ = 0;
};

}  // namespace bbp::calibration

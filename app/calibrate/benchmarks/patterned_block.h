// A plain allocation on the current GPU, which holds a pattern.
#pragma once

#include <cstddef>

#include "app/calibrate/benchmarks/pattern.h"
#include "bbp/cuda/resources.h"

namespace bbp::calibration {

// Collects faults in device memory.
class FaultLog {
 public:
  explicit FaultLog(const cuda::Stream& stream) { faults_.clear(stream, 1); }

  [[nodiscard]] Faults* data() const { return faults_.data(); }

  // All since it was made. Waits for the stream.
  [[nodiscard]] Faults read(const cuda::Stream& stream) const {
    return faults_.download(stream, 1)[0];
  }

 private:
  cuda::Buffer<Faults> faults_{1};
};

// No member waits for the stream.
class PatternedBlock {
 public:
  // `bytes` is a multiple of 4096.
  PatternedBlock(std::size_t bytes, Pattern pattern, const cuda::Stream& stream);

  // Reads every word, checks it against `expected`, and writes that of `next` in its place.
  void replace(Pattern expected, Pattern next, const FaultLog& log, const cuda::Stream& stream);

  // Checks the pattern that it holds, and writes the next.
  void advance(const FaultLog& log, const cuda::Stream& stream) {
    replace(pattern_, pattern_.next(), log, stream);
  }

  [[nodiscard]] Pattern pattern() const { return pattern_; }
  [[nodiscard]] u64* data() const { return words_.data(); }
  [[nodiscard]] u64 address() const { return reinterpret_cast<u64>(data()); }

 private:
  void launch(Pattern expected, Faults* faults, const cuda::Stream& stream) const;

  cuda::Buffer<u64> words_;
  Pattern pattern_;
};

}  // namespace bbp::calibration

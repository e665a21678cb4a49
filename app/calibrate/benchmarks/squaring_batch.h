// Random powers of two, which are modular squares and little else. Every block of a
// launch computes the same ones, so that the host can check their sum cheaply.
#pragma once

#include "bbp/arith/ladder.h"
#include "bbp/cuda/resources.h"

namespace bbp::calibration {

struct SquaringBatch {
  static constexpr u32 kThreads = 128;
  static constexpr u32 kLanes = 4;
  static constexpr u32 kOfLane = 64;
  static constexpr u32 kBlocksOfProcessor = 64;
  static constexpr Range kModuli{u64{1} << 40, u64{1} << 41};
  static constexpr u64 kLargestExponent = (u64{1} << 62) - 1;

  u64 seed;
  Ladder ladder;
  u32 blocks;

  // Enough to fill the current GPU many times.
  static SquaringBatch plan(bool doubles, u64 seed);

  [[nodiscard]] double squares() const {
    return static_cast<double>(blocks) * kThreads * kLanes * kOfLane * ladder.steps;
  }

  // A lane's words: the first gives its modulus, and each later one an exponent. This is Knuth's
  // linear generator.
  [[nodiscard]] BBP_INLINE u64 firstWord(u32 lane) const { return nextWord(seed + lane); }
  BBP_INLINE static u64 nextWord(u64 word) { return word * 6364136223846793005 + 1; }
  BBP_INLINE static u64 modulusOf(u64 word) { return kModuli.low | word >> 24 | 1; }
  BBP_INLINE static u64 exponentOf(u64 word) { return word >> 2; }

  // Adds every residue, from 0 to its modulus, to `*sum`.
  void launch(bool doubles, u64* sum, const cuda::Stream& stream) const;
};

}  // namespace bbp::calibration

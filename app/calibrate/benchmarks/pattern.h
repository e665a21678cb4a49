// Words that depend on their address, and the faults that a check of them finds.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bbp/arith/portable.h"

namespace bbp::calibration {

// No two addresses have the same word, so two that reach the same cell are found out.
struct Pattern {
  u64 seed = 0;
  u64 inverted = 0;  // no bits or all

  [[nodiscard]] BBP_INLINE u64 at(u64 address) const {
    const u64 product = (address ^ seed) * 0x9E3779B97F4A7C15;
    return product ^ (product >> 32) ^ inverted;
  }

  // Its complement, and after that a new pattern.
  [[nodiscard]] Pattern next() const {
    return inverted == 0 ? Pattern{seed, ~u64{0}} : Pattern{at(0), 0};
  }
};

// Of the type that atomicAdd takes.
struct Faults {
  unsigned long long words = 0;
  unsigned long long bits = 0;  // that were wrong in any word

  // Of one wrong word.
  unsigned long long address = 0;
  unsigned long long expected = 0;
  unsigned long long found = 0;
};

// For a copy, in host memory, of words that lie at `address`.
Faults faultsIn(std::span<const u64> words, u64 address, Pattern expected);

// A clause, or nothing if no word was wrong.
std::optional<std::string> describe(const Faults& faults);

}  // namespace bbp::calibration

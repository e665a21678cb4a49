// The size of a problem, and what a kernel demands of it.
#pragma once

#include <optional>
#include <string>

#include "bbp/arith/portable.h"

namespace bbp::gemm {

// C (m x n) = A (m x k) * B (k x n). A transpose reads m x n and ignores k.
struct Shape {
  u32 m = 1;
  u32 n = 1;
  u32 k = 1;
  u32 v = 0;  // SpMM: each block of v rows and g columns of A keeps four columns
  u32 g = 0;

  // SpMM: how many rows of B one row of A can reach.
  [[nodiscard]] BBP_INLINE u32 gatheredK() const { return k / g * 4; }
};

// Small integers make every result exact. Faulty units often fail only at some magnitudes.
enum class Inputs : u8 { kRandom, kSmallIntegers, kManyMagnitudes };

// Each size must be a multiple of its entry. For SpMM, k means gatheredK().
struct Constraints {
  u32 m = 1;
  u32 n = 1;
  u32 k = 1;
  u32 v = 1;
};

// Indices of elements fit 32 bits.
inline constexpr u32 kLongestSide = 32768;

std::optional<std::string> brokenConstraint(const Shape& shape, const Constraints& constraints,
                                            bool sparse);

}  // namespace bbp::gemm

// What each element of a result should be, in doubles, and how far from that it may lie.
#pragma once

#include <cuda_fp16.h>

#include <cmath>
#include <cstddef>

#include "gemm_kernels/common/shape.h"

namespace bbp::gemm {

BBP_INLINE double widened(float x) { return x; }
BBP_INLINE double widened(__half x) { return __half2float(x); }

// The worst-case bound, k roundings of the sum of all |a*b|, would pass anything with fp16 sums.
// But the inputs have mean zero, so partial sums stay near s = sqrt(sum of (a*b)^2), and their
// roundings add up like a random walk.
struct Tolerance {
  double ofSpread = 0;  // times s
  double ofValue = 0;   // for rounding the result itself
  double absolute = 0;  // for rounding to fp16 below 2^-14, where its unit stays 2^-24

  // Tensor cores truncate fp32 sums, once in four products at most, and that error is one-sided.
  static Tolerance ofFloatSums(u32 k, bool halfResult) {
    return {0x1p-23 * (4 * std::sqrt(k) + k / 4.0), halfResult ? 0x1p-10 : 0x1p-23,
            halfResult ? 0x1p-24 : 0};
  }
  static Tolerance ofHalfSums(u32 k) {
    const double walk = std::sqrt(k + 16.0);
    return {0x1p-10 * walk, 0x1p-10, 0x1p-24 * walk};
  }
};

struct Expected {
  double value;
  double tolerance;

  // Above 1 if `found` is wrong, as a poisoned element always is.
  [[nodiscard]] BBP_INLINE float shareOfTolerance(double found) const {
    if (found == value) return 0;
    const double miss = ::fabs(found - value);
    return miss <= tolerance ? static_cast<float>(miss / tolerance) : 2;
  }
};

template <class T>
struct ProductReference {
  const T* a;
  const T* b;
  Shape shape;
  Tolerance tolerance;

  [[nodiscard]] BBP_INLINE Expected at(u32 index) const {
    const T* row = a + std::size_t{index / shape.n} * shape.k;
    const T* column = b + index % shape.n;
    double sum = 0;
    double squares = 0;
    for (u32 i = 0; i < shape.k; ++i) {
      const double product = widened(row[i]) * widened(column[std::size_t{i} * shape.n]);
      sum += product;
      squares += product * product;
    }
    return {sum, tolerance.ofSpread * ::sqrt(squares) + tolerance.ofValue * ::fabs(sum) +
                     tolerance.absolute};
  }
};

struct TransposeReference {
  const float* a;
  Shape shape;

  [[nodiscard]] BBP_INLINE Expected at(u32 index) const {
    return {a[index % shape.m * shape.n + index / shape.m], 0};
  }
};

}  // namespace bbp::gemm

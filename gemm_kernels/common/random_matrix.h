// Inputs with mean zero: zeros would hide faults, and run faster than real data.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <random>
#include <vector>

#include "gemm_kernels/common/shape.h"

namespace bbp::gemm {

// Uniform in (-1, 1), or from -1, 0 and 1, whose sums fp16 holds exactly up to 2048.
template <class T>
std::vector<T> randomMatrix(std::size_t size, Inputs inputs, std::mt19937_64& random) {
  // Drawing from a palette is four times as quick, which counts at 2^28 elements.
  std::vector<T> palette;
  for (int i = 0; i < 1 << 15; ++i) {
    const float x = inputs == Inputs::kRandom ? std::uniform_real_distribution(0.001F, 1.F)(random)
                                              : static_cast<float>(i % 3 != 0);
    palette.insert(palette.end(), {T(x), T(-x)});
  }
  std::vector<T> matrix(size);
  u64 bits = 0;
  for (std::size_t i = 0; i < size; ++i, bits >>= 16) {
    if (i % 4 == 0) bits = random();
    matrix[i] = palette[bits & 0xFFFF];
  }
  return matrix;
}

}  // namespace bbp::gemm

// Inputs with mean zero: zeros would hide faults, and run faster than real data.
#pragma once

#include <cuda_fp16.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <random>
#include <type_traits>
#include <vector>

#include "gemm_kernels/common/shape.h"

namespace bbp::gemm {

// From 2^-8 to 1, with each exponent as likely as the others.
inline float randomMagnitude(std::mt19937_64& random) {
  const float significand = std::uniform_real_distribution(1.F, 2.F)(random);
  return std::ldexp(significand, -1 - static_cast<int>(random() % 8));
}

// Within (-1, 1): uniform, or of many magnitudes. Or from -1, 0 and 1, whose sums fp16 holds
// exactly up to 2048.
template <class T>
std::vector<T> randomMatrix(std::size_t size, Inputs inputs, std::mt19937_64& random) {
  // Drawing from a palette is four times as quick, which counts at 2^28 elements.
  std::vector<T> palette;
  for (int i = 0; i < 1 << 15; ++i) {
    auto x = static_cast<float>(i % 3 != 0);
    if (inputs == Inputs::kRandom) x = std::uniform_real_distribution(0.001F, 1.F)(random);
    if (inputs == Inputs::kManyMagnitudes) x = randomMagnitude(random);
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

// Both `x` and the result are normal numbers.
inline float timesPowerOfTwo(float x, int exponent) {
  return std::bit_cast<float>(std::bit_cast<int>(x) + exponent * (1 << 23));
}
inline __half timesPowerOfTwo(__half x, int exponent) {
  __half_raw raw = x;
  raw.x = static_cast<u16>(raw.x + exponent * (1 << 10));
  return raw;
}

enum class Factor : u8 { kA, kB };

// One factor of a product. With many magnitudes, each row of A and each column of B also gets a
// power of two of its own. That scales an element of the result and its tolerance alike, so large
// elements hide no error in small ones.
template <class T>
std::vector<T> randomFactor(Factor factor, const Shape& shape, Inputs inputs,
                            std::mt19937_64& random) {
  const bool isA = factor == Factor::kA;
  const std::size_t rows = isA ? shape.m : shape.k;
  const std::size_t columns = isA ? shape.k : shape.n;
  std::vector<T> matrix = randomMatrix<T>(rows * columns, inputs, random);
  if (inputs != Inputs::kManyMagnitudes) return matrix;

  // In fp16 the inputs stay normal, and the largest number is 14 standard deviations of the
  // largest sums at the longest k.
  constexpr bool kHalves = std::is_same_v<T, __half>;
  std::uniform_int_distribution draw(kHalves ? -6 : -40, kHalves ? 4 : 40);
  std::vector<int> exponents(isA ? rows : columns);
  for (int& exponent : exponents) exponent = draw(random);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      T& element = matrix[row * columns + column];
      element = timesPowerOfTwo(element, exponents[isA ? row : column]);
    }
  }
  return matrix;
}

}  // namespace bbp::gemm

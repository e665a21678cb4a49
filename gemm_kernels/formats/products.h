// The kernel of check.h. It only multiplies and compares: the host lays out the operands.
#pragma once

#include <array>
#include <cstdint>

#include "bbp/cuda/resources.h"

namespace bbp::gemm {

enum class Format : std::uint8_t { kFp16, kBf16, kTf32, kFp8, kInt8, kFp64 };

inline constexpr unsigned kLanesOfProduct = 32;
inline constexpr unsigned kMostMultiprocessors = 1024;

// What one lane holds of one product. Only FP64 uses the high halves of the registers.
struct LaneOfProduct {
  std::array<std::uint64_t, 4> a;
  std::array<std::uint64_t, 2> b;
  std::array<std::int32_t, 4> expected;  // 0 past the lane's results
};

// Counted for each SM.
struct ProductTally {
  std::uint32_t blocks;
  std::uint32_t wrongResults;
};

// Every warp makes all products. Code that lacks the format counts no block.
void launchProducts(Format format, const cuda::Buffer<LaneOfProduct>& lanes, unsigned blocks,
                    unsigned faultyMultiprocessor, ProductTally* tallies,
                    const cuda::Stream& stream);

}  // namespace bbp::gemm

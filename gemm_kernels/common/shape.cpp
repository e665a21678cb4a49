#include "gemm_kernels/common/shape.h"

#include <fmt/format.h>

#include <array>
#include <tuple>

namespace bbp::gemm {

std::optional<std::string> brokenConstraint(const Shape& shape, const Constraints& constraints,
                                            bool sparse) {
  for (const u32 side : {shape.m, shape.n, shape.k}) {
    if (side < 1 || side > kLongestSide) {
      return fmt::format("each side must be from 1 to {}, not {}", kLongestSide, side);
    }
  }
  if (sparse) {
    if (shape.v != 32 && shape.v != 64 && shape.v != 128) return "V must be 32, 64 or 128";
    if (shape.g != 4 && shape.g != 8 && shape.g != 16) return "G must be 4, 8 or 16";
  }
  const std::array<std::tuple<char, u32, u32>, 4> sizes{{
      {'M', shape.m, sparse ? larger(shape.v, constraints.m) : constraints.m},
      {'N', shape.n, constraints.n},
      {'K', shape.k, sparse ? larger(constraints.k, 4U) / 4 * shape.g : constraints.k},
      {'V', shape.v, constraints.v},
  }};
  for (const auto& [letter, size, multiple] : sizes) {
    if (size % multiple != 0) {
      return fmt::format("{} must be a multiple of {}, not {}", letter, multiple, size);
    }
  }
  return std::nullopt;
}

}  // namespace bbp::gemm

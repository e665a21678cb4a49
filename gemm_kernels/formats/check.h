// Products on the tensor cores in every number format, on every SM. A faulty GPU can pass in one
// format and fail in another. The operands are small whole numbers, so each result is exact, and
// the host knows it from integer arithmetic.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bbp::gemm {

struct FormatCheck {
  std::vector<std::string_view> checked;
  std::vector<std::string_view> leftOut;  // the GPU has them, but this build has no code for them
  int multiprocessors = 0;
  std::optional<std::string> mismatch;  // names the format, the SM and the seed
};

// For tests: one result of this format is off by one on this SM.
struct PlantedFault {
  std::string_view format;
  unsigned multiprocessor = 0;
};

// On the current device, in some milliseconds. Throws if an SM cannot be reached.
FormatCheck checkTensorFormats(std::uint64_t seed, const std::optional<PlantedFault>& planted = {});

}  // namespace bbp::gemm

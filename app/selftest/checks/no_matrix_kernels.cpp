// For a build without CUDA.
#include "app/selftest/checks/matrix_kernels.h"

namespace bbp::selftest {

Result checkMatrixKernel(const Backend& /*backend*/, std::string_view /*kernel*/,
                         std::uint64_t /*seed*/) {
  return {CheckStatus::kSkipped, "this build has no CUDA"};
}

Result checkFormats(const Backend& backend, std::uint64_t seed) {
  return checkMatrixKernel(backend, "", seed);
}

}  // namespace bbp::selftest

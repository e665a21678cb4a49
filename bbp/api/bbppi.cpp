// All that the shared library exports.
#include <bbppi/bbppi.h>

#include "bbp/api/compute.h"
#include "bbp/api/verify_file.h"

namespace bbppi {

Result compute(std::uint64_t position, const Options& options) {
  return bbp::api::computeOn(bbp::realDevices(), position, options);
}

std::vector<Result> computeEach(const std::vector<std::uint64_t>& positions,
                                const Options& options) {
  return bbp::api::computeEachOn(bbp::realDevices(), positions, options);
}

Result computeHash(std::uint64_t upTo, const Options& options) {
  return bbp::api::computeHashOn(bbp::realDevices(), upTo, options);
}

Verdict verify(const std::filesystem::path& file, const VerifyOptions& options) {
  return bbp::api::verifyOn(bbp::realDevices(), file, options);
}

std::string version() { return BBPPI_VERSION; }

}  // namespace bbppi

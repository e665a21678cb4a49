// The threads and the GPU for the arithmetic on decimal digits.
#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <vector>

#include "bbp/backend.h"
#include "bbp/decimal/check.h"
#include "bbp/verify/options.h"

namespace bbp::verify {

// The first GPU among `local`, if there is one.
decimal::Resources resourcesFor(const Options& options, const std::vector<DeviceInfo>& local);

// While files are read, no device is open yet, so this counts on the GPU that the options suggest.
class ExpectedResources {
 public:
  explicit ExpectedResources(const Options& options) : options_(&options) {}

  // As decimal::requireRoom. It starts the GPU's driver only if the host alone has no room.
  void requireRoom(std::uint64_t count, std::uint64_t held) const;

  // As decimal::prepare. The destructor waits for it.
  void prepare(std::uint64_t count);

 private:
  [[nodiscard]] decimal::Resources withGpu() const;

  const Options* options_;
  std::future<void> preparing_;
};

}  // namespace bbp::verify

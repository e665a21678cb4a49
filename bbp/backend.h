// The one interface between the scheduler and whatever computes.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "bbp/exact/share.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// The scheduler sizes the ranges of a long run to take this long.
inline constexpr double kLongestUnitSeconds = 4;

enum class DeviceKind : std::uint8_t { kCpu, kGpu };

struct DeviceInfo {
  DeviceKind kind = DeviceKind::kCpu;
  std::string name;  // the model, such as "NVIDIA H200"
  std::string uuid;  // GPUs only
  int threads = 1;   // host threads that it keeps busy

  // What kAuto means there: kMontgomery if doubles are slow.
  Arithmetic automatic = Arithmetic::kAuto;
};

// Used by one thread at a time. Failures are exceptions.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;

  // The share of `range`, tail included, or nothing if `stop` came first. A stop takes effect
  // within some tens of milliseconds. Tables are kept for as long as the spec stays the same.
  virtual std::optional<Share> compute(const SumSpec& spec, Range range,
                                       const std::stop_token& stop) = 0;
};

}  // namespace bbp

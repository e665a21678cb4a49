// The memory that the check of decimal digits needs.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "bbp/decimal/check.h"
#include "bbp/decimal/cpu_power.h"
#include "bbp/decimal/gpu_power.h"
#include "bbp/util/memory.h"

namespace bbp::decimal {
namespace {

constexpr double kBytesOfDigit = static_cast<double>(sizeof(u64)) / Digits::kDigitsOfLimb;

// Two digits, rounded down after a tenth is taken off: free memory changes by the next try.
u64 roundedDown(u64 count) {
  count -= count / 10;
  u64 unit = 1;
  while (count / unit >= 100) unit *= 10;
  return count / unit * unit;
}

std::string inBytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

void requireRoom(u64 count, const Resources& resources, u64 held) {
  const double room = static_cast<double>(availableMemory()) +
                      kBytesOfDigit * static_cast<double>(std::min(held, count));
  const double onCpu = kBytesOfDigit + cpuBytesPerDigit(resources.threads);
  u64 most = static_cast<u64>(std::min<double>(kMostDigitsOnCpu, room / onCpu));
  if (count <= most) return;

  std::string need = fmt::format("{} of memory on the CPU, and {} is available",
                                 inBytes(onCpu * static_cast<double>(count)), inBytes(room));
  if (count > kMostDigitsOnCpu) need += fmt::format("; a CPU takes {} at most", kMostDigitsOnCpu);
  if (const auto gpu = resources.gpu ? GpuPower::open(*resources.gpu) : nullptr) {
    const double withGpu = 2.25 * kBytesOfDigit;  // the digits, the power, and some to spare
    const u64 onGpu = gpu->mostDigits();
    most = std::max(most, std::min(onGpu, static_cast<u64>(room / withGpu)));
    if (count <= most) return;
    need += fmt::format("; with the GPU it needs {}, and the GPU has room for {} digits",
                        inBytes(withGpu * static_cast<double>(count)), onGpu);
  }
  throw std::runtime_error(
      fmt::format("checking {} decimal digits needs {}. --up-to {} would check the first of them",
                  count, need, roundedDown(most)));
}

}  // namespace bbp::decimal

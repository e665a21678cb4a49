#include "bbp/decimal/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "bbp/decimal/check.h"
#include "bbp/decimal/cpu_power.h"
#include "bbp/decimal/gpu_power.h"
#include "bbp/util/control_groups.h"

namespace bbp::decimal {
namespace {

using std::filesystem::path;

constexpr u64 kUnlimited = std::numeric_limits<u64>::max();
// The stacks and heaps of new threads count against ulimit, though they stay empty.
constexpr u64 kBytesOfThreads = 256 << 20;
constexpr double kBytesOfDigit = static_cast<double>(sizeof(u64)) / Digits::kDigitsOfLimb;

// The number after the word `key`, or the first in the file.
std::optional<u64> numberIn(const path& file, std::string_view key = "") {
  std::ifstream stream(file);
  for (std::string word; word != key && stream >> word;) {
  }
  u64 number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

u64 leftOf(u64 limit, u64 used) { return limit - std::min(limit, used); }

// In version 2, where no limit is spelled "max", or version 1.
u64 leftInGroup(const path& group) {
  for (const auto& [file, key] :
       {std::pair{"memory.max", "anon"}, std::pair{"memory.limit_in_bytes", "total_rss"}}) {
    if (const auto limit = numberIn(group / file)) {
      return leftOf(*limit, numberIn(group / "memory.stat", key).value_or(0));
    }
  }
  return kUnlimited;
}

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

u64 availableMemory(const path& root) {
  u64 left = kUnlimited;
  for (const path& group : controlGroups("memory", root)) left = std::min(left, leftInGroup(group));
  if (const auto kibibytes = numberIn(root / "proc/meminfo", "MemAvailable:")) {
    left = std::min(left, *kibibytes * 1024);
  }
  for (const auto& [resource, key] :
       {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      const u64 used = numberIn(root / "proc/self/status", key).value_or(0) * 1024;
      const u64 free = leftOf(limit.rlim_cur, used);
      left = std::min(left, free - std::min(free / 2, kBytesOfThreads));
    }
  }
  return left;
}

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

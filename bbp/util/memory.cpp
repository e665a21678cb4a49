#include "bbp/util/memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "bbp/util/control_groups.h"

namespace bbp {
namespace {

using std::filesystem::path;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();
// The stacks and heaps of new threads count against ulimit, though they stay empty.
constexpr std::uint64_t kBytesOfThreads = 256 << 20;

// The number after the word `key`, or the first in the file.
std::optional<std::uint64_t> numberIn(const path& file, std::string_view key = "") {
  std::ifstream stream(file);
  for (std::string word; word != key && stream >> word;) {
  }
  std::uint64_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t leftOf(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

// In version 2, where no limit is spelled "max", or version 1.
std::uint64_t leftInGroup(const path& group) {
  for (const auto& [file, key] :
       {std::pair{"memory.max", "anon"}, std::pair{"memory.limit_in_bytes", "total_rss"}}) {
    if (const auto limit = numberIn(group / file)) {
      return leftOf(*limit, numberIn(group / "memory.stat", key).value_or(0));
    }
  }
  return kUnlimited;
}

}  // namespace

std::uint64_t availableMemory(const path& root) {
  std::uint64_t left = kUnlimited;
  for (const path& group : controlGroups("memory", root)) left = std::min(left, leftInGroup(group));
  if (const auto kibibytes = numberIn(root / "proc/meminfo", "MemAvailable:")) {
    left = std::min(left, *kibibytes * 1024);
  }
  for (const auto& [resource, key] :
       {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      const std::uint64_t used = numberIn(root / "proc/self/status", key).value_or(0) * 1024;
      const std::uint64_t free = leftOf(limit.rlim_cur, used);
      left = std::min(left, free - std::min(free / 2, kBytesOfThreads));
    }
  }
  return left;
}

}  // namespace bbp

#include "bbp/devices/rank_info.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>

#include "bbp/devices/describe.h"
#include "bbp/util/control_groups.h"

namespace bbp {
namespace {

// One cpu_set_t holds 1024 cores, and the kernel refuses a mask smaller than its own.
using CoreMask = std::array<cpu_set_t, 8>;

constexpr int kMaxDeviceFiles = 64;

std::vector<int> coresOfThisThread() {
  CoreMask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the CPU affinity");
  }
  std::vector<int> cores;
  for (std::size_t core = 0; core < mask.size() * CPU_SETSIZE; ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) cores.push_back(static_cast<int>(core));
  }
  return cores;
}

// A scratch thread asks for every core, and the kernel grants those of the job's cpuset.
std::vector<int> coresIfUnbound() {
  const auto probe = [] {
    CoreMask all{};
    std::memset(all.data(), 0xFF, sizeof all);
    sched_setaffinity(0, sizeof all, all.data());  // if refused, the binding is the answer
    return coresOfThisThread();
  };
  return std::async(std::launch::async, probe).get();
}

// Batch systems hide GPUs by variables, or by a control group that forbids their device files.
// Opening such a file would wake the GPU, but the kernel applies the same rules to this check.
std::string gpuVisibility() {
  std::string visibility;
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    if (const char* value = std::getenv(name)) {
      visibility += fmt::format("{}={} ", name, value);
    }
  }
  for (int minor = 0; minor < kMaxDeviceFiles; ++minor) {
    const std::string file = fmt::format("/dev/nvidia{}", minor);
    if (access(file.c_str(), R_OK | W_OK) == 0) visibility += file + " ";
  }
  return visibility;
}

// A list of GPUs starts with an index or a UUID. That leaves out "", "-1" and Slurm's "NoDevFiles",
// and "all", which CUDA's container images set on any machine.
std::string gpuGrant() {
  for (const char* name :
       {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES"}) {
    const char* const value = std::getenv(name);
    const std::string_view list = value == nullptr ? "" : value;
    if (list.find_first_of("0123456789") == 0 || list.starts_with("GPU-") ||
        list.starts_with("MIG-")) {
      return fmt::format("{}={}", name, list);
    }
  }
  const char* const count = std::getenv("SLURM_GPUS_ON_NODE");
  if (count == nullptr || std::string_view(count).find_first_of("123456789") != 0) return "";
  return fmt::format("SLURM_GPUS_ON_NODE={}", count);
}

using std::filesystem::path;

constexpr std::int64_t kNoLimit = std::numeric_limits<int>::max();

// No limit is spelled "max" in version 2 and -1 in version 1.
std::int64_t quotaOfGroup(const path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (std::ifstream version2(group / "cpu.max"); version2) {
    version2 >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::max<std::int64_t>(1, quota / period) : kNoLimit;
}

}  // namespace

RankInfo describeRank(bool launched) {
  RankInfo rankInfo{hostName(), gpuVisibility(), coresOfThisThread()};
  // Without a launcher, any binding is the user's own.
  rankInfo.coresIfUnbound =
      static_cast<int>(launched ? coresIfUnbound().size() : rankInfo.cores.size());
  rankInfo.coreQuota = cpuQuota().value_or(std::numeric_limits<int>::max());
  rankInfo.gpuGrant = gpuGrant();
  return rankInfo;
}

std::optional<int> cpuQuota(const path& root) {
  std::int64_t cores = kNoLimit;
  for (const path& group : controlGroups("cpu", root)) cores = std::min(cores, quotaOfGroup(group));
  if (cores == kNoLimit) return std::nullopt;
  return static_cast<int>(cores);
}

}  // namespace bbp

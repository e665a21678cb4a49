// The host and the cores of a rank: all that it can tell without starting a GPU driver.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bbp {

// A core is what the system calls a CPU: a hardware thread.
struct RankInfo {
  std::string host;
  std::string gpuVisibility;  // ranks of a host that agree on this see the same list of GPUs
  std::vector<int> cores;     // those it is bound to; never empty
  int coresIfUnbound = 1;     // how many it would have, had the launcher not bound it
  int coreQuota = 1;          // how many the job may keep busy on this host
  std::string gpuGrant = {};  // like "SLURM_JOB_GPUS=0,1"; empty if no variable gives it GPUs
};

// `launched` says whether an MPI launcher started this process, and so may have bound it.
RankInfo describeRank(bool launched);

// How many cores this process's control groups (version 1 or 2) let it keep busy, if they set a
// limit: at least 1, and in a container often fewer than it sees. `root` holds proc/ and sys/.
std::optional<int> cpuQuota(const std::filesystem::path& root = "/");

}  // namespace bbp

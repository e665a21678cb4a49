// What the ranks report, host by host.
#pragma once

#include <cstddef>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "bbp/devices/rank_info.h"
#include "bbp/gpu/gpu_backend.h"

namespace bbp {

struct Host {
  std::string name;
  std::vector<std::size_t> ranks;
  std::vector<std::vector<int>> bindings;  // of each of those ranks
  std::vector<std::vector<GpuInfo>> gpusSeen;
  std::vector<std::string> uuids;  // in the order that --gpus counts them
  std::string whyNoGpu;
  std::string gpuGrant;                // of the first rank that has one
  std::set<std::string> driverErrors;  // of drivers that are there but cannot be used
  int coreQuota = std::numeric_limits<int>::max();
  int coresIfUnbound = 1;
};

// `rankInfos` and `scans` are by rank. Hosts come in the order of their first ranks.
std::vector<Host> hostsOf(const std::vector<RankInfo>& rankInfos,
                          const std::vector<GpuScan>& scans);

// Gives each GPU of a host, told apart by UUID, to one of the ranks that see it, as evenly as it
// can. Here and below, lists are in the order of the host's ranks.
std::vector<std::vector<GpuInfo>> shareGpus(const std::vector<std::vector<GpuInfo>>& seen);

// Spreads up to `threads` threads so that each has a core to itself, though bindings may overlap.
std::vector<int> shareCores(const std::vector<std::vector<int>>& bindings, int threads);

}  // namespace bbp

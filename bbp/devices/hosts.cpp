#include "bbp/devices/hosts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>

namespace bbp {
namespace {

void addRank(Host& host, std::size_t rank, const RankInfo& rankInfo, const GpuScan& scan) {
  host.name = rankInfo.host;
  host.ranks.push_back(rank);
  host.bindings.push_back(rankInfo.cores);
  host.gpusSeen.push_back(scan.gpus);
  for (const GpuInfo& gpu : scan.gpus) {
    if (std::ranges::count(host.uuids, gpu.uuid) == 0) host.uuids.push_back(gpu.uuid);
  }
  if (host.whyNoGpu.empty()) host.whyNoGpu = scan.whyNone;
  if (host.gpuGrant.empty()) host.gpuGrant = rankInfo.gpuGrant;
  if (scan.needsAttention) host.driverErrors.insert(scan.whyNone);
  host.coreQuota = std::min(host.coreQuota, rankInfo.coreQuota);
  host.coresIfUnbound = std::max(host.coresIfUnbound, rankInfo.coresIfUnbound);
}

// Round robin: each rank takes the first item of its list that is still free, until `limit` items
// are taken or none is left. Ranks with the shortest lists go first, so that they get one too.
template <class Item, class Identity>
std::vector<std::vector<Item>> takeTurns(const std::vector<std::vector<Item>>& choices,
                                         std::size_t limit, Identity identity) {
  std::deque<std::size_t> turns(choices.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_sort(turns, {}, [&](std::size_t rank) { return choices[rank].size(); });

  std::vector<std::vector<Item>> picks(choices.size());
  std::set<decltype(identity(std::declval<Item>()))> taken;
  for (; !turns.empty() && taken.size() < limit; turns.pop_front()) {
    const std::size_t rank = turns.front();
    const auto pick = std::ranges::find_if(
        choices[rank], [&](const Item& item) { return !taken.contains(identity(item)); });
    if (pick == choices[rank].end()) continue;
    taken.insert(identity(*pick));
    picks[rank].push_back(*pick);
    turns.push_back(rank);
  }
  return picks;
}

}  // namespace

std::vector<Host> hostsOf(const std::vector<RankInfo>& rankInfos,
                          const std::vector<GpuScan>& scans) {
  std::vector<Host> hosts;
  std::map<std::string, std::size_t> indexOf;
  for (std::size_t rank = 0; rank < rankInfos.size(); ++rank) {
    const auto [entry, isNew] = indexOf.emplace(rankInfos[rank].host, hosts.size());
    if (isNew) hosts.emplace_back();
    addRank(hosts[entry->second], rank, rankInfos[rank], scans[rank]);
  }
  return hosts;
}

std::vector<std::vector<GpuInfo>> shareGpus(const std::vector<std::vector<GpuInfo>>& seen) {
  return takeTurns(seen, SIZE_MAX, [](const GpuInfo& gpu) { return gpu.uuid; });
}

std::vector<int> shareCores(const std::vector<std::vector<int>>& bindings, int threads) {
  const auto picks =
      takeTurns(bindings, static_cast<std::size_t>(threads), [](int core) { return core; });
  std::vector<int> counts;
  counts.reserve(picks.size());
  for (const std::vector<int>& cores : picks) counts.push_back(static_cast<int>(cores.size()));
  return counts;
}

}  // namespace bbp

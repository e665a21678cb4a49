#include "mpi/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <utility>

#include "mpi/host_sharing.h"

namespace bbp::mpi {
namespace {

constexpr const char* kUnbind = "give mpirun `--bind-to none`, or srun a larger `--cpus-per-task`";

struct Host {
  std::string name;
  std::vector<std::size_t> ranks;
  std::vector<std::vector<int>> bindings;  // of each of those ranks
  std::vector<std::vector<GpuInfo>> gpusSeen;
  std::vector<std::string> uuids;  // in the order that --gpus counts them
  std::string whyNoGpu;
  std::set<std::string> driverTroubles;
  int coreQuota = std::numeric_limits<int>::max();
  int coresIfUnbound = 1;
};

void addRank(Host& host, std::size_t rank, const Site& site, const GpuSurvey& survey) {
  host.name = site.host;
  host.ranks.push_back(rank);
  host.bindings.push_back(site.cores);
  host.gpusSeen.push_back(survey.gpus);
  for (const GpuInfo& gpu : survey.gpus) {
    if (std::ranges::count(host.uuids, gpu.uuid) == 0) host.uuids.push_back(gpu.uuid);
  }
  if (host.whyNoGpu.empty()) host.whyNoGpu = survey.whyNone;
  if (survey.needsAttention) host.driverTroubles.insert(survey.whyNone);
  host.coreQuota = std::min(host.coreQuota, site.coreQuota);
  host.coresIfUnbound = std::max(host.coresIfUnbound, site.coresIfUnbound);
}

std::vector<Host> hostsOf(const std::vector<Site>& sites, const std::vector<GpuSurvey>& surveys) {
  std::vector<Host> hosts;
  std::map<std::string, std::size_t> indexOf;
  for (std::size_t rank = 0; rank < sites.size(); ++rank) {
    const auto [entry, isNew] = indexOf.emplace(sites[rank].host, hosts.size());
    if (isNew) hosts.emplace_back();
    addRank(hosts[entry->second], rank, sites[rank], surveys[rank]);
  }
  return hosts;
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Long enough to act on, and short on a thousand hosts.
std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 8;
  std::string text = names.front();
  for (std::size_t i = 1; i < std::min(kShown, names.size()); ++i) text += ", " + names[i];
  if (names.size() > kShown) text += fmt::format(" and {} more", names.size() - kShown);
  return text;
}

// What each rank of the host sees of the GPUs in `chosen`.
std::vector<std::vector<GpuInfo>> chosenGpus(const Host& host, const std::vector<int>& chosen) {
  std::set<std::string> uuids;
  for (const int index : chosen) {
    if (index < 0 || std::cmp_greater_equal(index, host.uuids.size())) {
      throw std::runtime_error(
          fmt::format("--gpus names GPU {}, but host {} has {}, counted from 0", index, host.name,
                      counted(host.uuids.size(), "GPU")));
    }
    uuids.insert(host.uuids[static_cast<std::size_t>(index)]);
  }
  std::vector<std::vector<GpuInfo>> seen = host.gpusSeen;
  for (std::vector<GpuInfo>& gpus : seen) {
    std::erase_if(gpus, [&](const GpuInfo& gpu) { return !uuids.contains(gpu.uuid); });
  }
  return seen;
}

class Placer {
 public:
  Placer(DeviceRequest request, std::size_t ranks) : request_(std::move(request)), roles_(ranks) {}

  Placement place(const std::vector<Host>& hosts) {
    const bool jobHasGpus =
        request_.backend != BackendChoice::kCpu &&
        std::ranges::any_of(hosts, [](const Host& host) { return !host.uuids.empty(); });
    if (!jobHasGpus && needsGpu()) {
      throw std::runtime_error(
          fmt::format("no GPU on host {}: {}", hosts.front().name, hosts.front().whyNoGpu));
    }
    for (const Host& host : hosts) {
      if (jobHasGpus && !host.uuids.empty()) {
        placeGpus(host);
      } else {
        placeWithoutGpu(host, jobHasGpus);
      }
    }
    return {roles_, notes(hosts.front()), warnings()};
  }

 private:
  [[nodiscard]] bool needsGpu() const {
    return request_.backend == BackendChoice::kGpu ||
           (request_.backend == BackendChoice::kAuto && request_.gpus);
  }

  void placeGpus(const Host& host) {
    const auto shares = shareGpus(request_.gpus ? chosenGpus(host, *request_.gpus) : host.gpusSeen);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      roles_[host.ranks[i]].gpus = shares[i];
      gpus_ += shares[i].size();
      const std::size_t cores = host.bindings[i].size();
      if (cores < shares[i].size() && std::cmp_less(cores, host.coresIfUnbound)) {
        warn(host, fmt::format("a rank that drives {} is bound to {}: {}",
                               counted(shares[i].size(), "GPU"), counted(cores, "core"), kUnbind));
      }
    }
  }

  void placeWithoutGpu(const Host& host, bool othersHaveGpus) {
    if (othersHaveGpus) {
      warn(host, fmt::format("no GPU ({}), so {}", host.whyNoGpu,
                             needsGpu() ? "nothing is computed there" : "the CPU is used"));
    } else {
      for (const std::string& trouble : host.driverTroubles) {
        warn(host, fmt::format("falling back to the CPU: {}", trouble));
      }
    }
    if (!needsGpu()) placeThreads(host);
  }

  void placeThreads(const Host& host) {
    const int available = std::min(host.coreQuota, host.coresIfUnbound);
    const int wanted = request_.threads.value_or(available);
    const std::vector<int> shares = shareCores(host.bindings, std::min(wanted, host.coreQuota));
    for (std::size_t i = 0; i < shares.size(); ++i) roles_[host.ranks[i]].cpuThreads = shares[i];

    const auto threads = static_cast<std::size_t>(std::reduce(shares.begin(), shares.end()));
    threads_ += threads;
    if (std::cmp_less(threads, std::min(wanted, available))) {
      warn(host,
           fmt::format("running {}, not {}, because the ranks are bound to {} of {} cores: {}",
                       counted(threads, "thread"), wanted, threads, available, kUnbind));
    } else if (std::cmp_less(threads, wanted)) {
      warn(host, fmt::format("running {}, not {}, because the job has only {} there",
                             counted(threads, "thread"), wanted, counted(threads, "core")));
    }
  }

  void warn(const Host& host, const std::string& text) {
    std::vector<std::string>& names = hostsByWarning_[text];
    if (names.empty() || names.back() != host.name) names.push_back(host.name);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    warnings.reserve(hostsByWarning_.size());
    for (const auto& [text, names] : hostsByWarning_) {
      warnings.push_back(fmt::format("on {}: {}", listed(names), text));
    }
    return warnings;
  }

  [[nodiscard]] std::vector<std::string> notes(const Host& first) const {
    if (request_.backend != BackendChoice::kAuto) return {};
    const std::string gpus = counted(gpus_, "GPU");
    const std::string threads = counted(threads_, "CPU thread");
    if (gpus_ == 0)
      return {fmt::format("using {}, as there is no GPU: {}", threads, first.whyNoGpu)};
    if (threads_ == 0) return {fmt::format("using {}", gpus)};
    return {fmt::format("using {} and {}", gpus, threads)};
  }

  DeviceRequest request_;
  std::vector<Role> roles_;
  std::size_t gpus_ = 0;
  std::size_t threads_ = 0;
  std::map<std::string, std::vector<std::string>> hostsByWarning_;
};

}  // namespace

std::vector<std::size_t> surveyorsOf(const std::vector<Site>& sites) {
  std::map<std::pair<std::string, std::string>, std::size_t> firstWithView;
  std::vector<std::size_t> surveyors;
  surveyors.reserve(sites.size());
  for (const Site& site : sites) {
    const auto view = std::pair(site.host, site.gpuVisibility);
    surveyors.push_back(firstWithView.emplace(view, surveyors.size()).first->second);
  }
  return surveyors;
}

Placement place(const DeviceRequest& request, const std::vector<Site>& sites,
                const std::vector<GpuSurvey>& surveys) {
  return Placer(request, sites.size()).place(hostsOf(sites, surveys));
}

}  // namespace bbp::mpi

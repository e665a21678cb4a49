#include "bbp/devices/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <utility>

#include "bbp/devices/hosts.h"
#include "bbp/util/text.h"

namespace bbp {
namespace {

constexpr const char* kUnbind = "give mpirun `--bind-to none`, or srun a larger `--cpus-per-task`";

// mpirun starts one task on each other node, which before Slurm 23.11 gets only one task's GPUs.
constexpr const char* kGpusPerTask =
    ". If the job has --gpus-per-task, ask for --gpus-per-node instead, or launch it with srun";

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

// The GPUs in use on one host.
struct GpuCount {
  std::string host;
  std::size_t gpus = 0;
};

// "n2 has 7, n5 has 6, while n1 has 8", or nothing if all have as many.
std::optional<std::string> unevenness(const std::vector<GpuCount>& counts) {
  const auto most = std::ranges::max_element(counts, {}, &GpuCount::gpus);
  std::vector<std::string> fewer;
  for (const auto& [host, gpus] : counts) {
    if (gpus < most->gpus) fewer.push_back(fmt::format("{} has {}", host, gpus));
  }
  if (fewer.empty()) return std::nullopt;
  return fmt::format("{}, while {} has {}", listed(fewer), most->host, most->gpus);
}

// Says each thing once, however many hosts it applies to: "on n2, n3: no GPU".
class HostMessages {
 public:
  void add(const Host& host, const std::string& text) {
    std::vector<std::string>& names = hostsByText_[text];
    if (names.empty() || names.back() != host.name) names.push_back(host.name);
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    lines.reserve(hostsByText_.size());
    for (const auto& [text, names] : hostsByText_) {
      lines.push_back(fmt::format("on {}: {}", listed(names), text));
    }
    return lines;
  }

 private:
  std::map<std::string, std::vector<std::string>> hostsByText_;
};

class Placer {
 public:
  Placer(DeviceRequest request, std::size_t ranks) : request_(std::move(request)), byRank_(ranks) {}

  Placement place(std::vector<Host> hosts) {
    const bool wantsGpus = request_.backend != BackendChoice::kCpu;
    // --gpus counts the unusable ones too, and gets an error if it names one.
    if (wantsGpus && !request_.gpus) {
      for (Host& host : hosts) skipUnusableGpus(host);
    }
    const bool jobHasGpus = wantsGpus && std::ranges::any_of(hosts, [](const Host& host) {
                              return !host.uuids.empty();
                            });
    if (!jobHasGpus && needsGpu()) {
      throw std::runtime_error(
          fmt::format("no GPU on host {}: {}", hosts.front().name, hosts.front().whyNoGpu));
    }
    for (const Host& host : hosts) {
      counts_.push_back({host.name});
      if (wantsGpus) noteAbsentGpus(host, jobHasGpus);
      if (jobHasGpus && !host.uuids.empty()) {
        placeGpus(host);
      } else if (!needsGpu()) {
        placeThreads(host);
      }
    }
    Placement placement{byRank_, {}, {}, notes(hosts.front()), warnings_.lines(), missing_.lines()};
    const bool underSlurm = hosts.front().gpuGrant.starts_with("SLURM_");
    if (request_.reportMissing || underSlurm) compareGpuCounts(placement, underSlurm);
    return placement;
  }

 private:
  [[nodiscard]] bool needsGpu() const {
    return request_.backend == BackendChoice::kGpu ||
           (request_.backend == BackendChoice::kAuto && request_.gpus);
  }

  void skipUnusableGpus(Host& host) {
    for (std::vector<GpuInfo>& seen : host.gpusSeen) {
      for (const GpuInfo& gpu : seen) {
        if (gpu.whyUnusable.empty() || std::erase(host.uuids, gpu.uuid) == 0) continue;
        warnings_.add(host, fmt::format("skipping a GPU: {}", gpu.whyUnusable));
        host.whyNoGpu = gpu.whyUnusable;
      }
      std::erase_if(seen, [](const GpuInfo& gpu) { return !gpu.whyUnusable.empty(); });
    }
  }

  void placeGpus(const Host& host) {
    const auto shares = shareGpus(request_.gpus ? chosenGpus(host, *request_.gpus) : host.gpusSeen);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      byRank_[host.ranks[i]].gpus = shares[i];
      gpus_ += shares[i].size();
      counts_.back().gpus += shares[i].size();
      const std::size_t cores = host.bindings[i].size();
      if (cores < shares[i].size() && std::cmp_less(cores, host.coresIfUnbound)) {
        warnings_.add(
            host, fmt::format("a rank that drives {} is bound to {}: {}",
                              counted(shares[i].size(), "GPU"), counted(cores, "core"), kUnbind));
      }
    }
  }

  void noteAbsentGpus(const Host& host, bool jobHasGpus) {
    const bool unlikeOthers = jobHasGpus && host.uuids.empty();
    if (unlikeOthers && request_.reportMissing) {
      missing_.add(host, fmt::format("no GPU ({}), unlike other hosts", host.whyNoGpu));
    } else if (unlikeOthers) {
      warnings_.add(host,
                    fmt::format("no GPU ({}), so {}", host.whyNoGpu,
                                needsGpu() ? "nothing is computed there" : "the CPU is used"));
    } else if (!jobHasGpus && request_.reportMissing && !host.gpuGrant.empty()) {
      missing_.add(host, fmt::format("no GPU ({}), though the job was given some by {}",
                                     host.whyNoGpu, printable(host.gpuGrant)));
    }
    for (const std::string& error : host.driverErrors) {
      if (unlikeOthers && error == host.whyNoGpu) continue;
      if (request_.reportMissing) {
        missing_.add(host, "the GPU driver cannot be used: " + error);
      } else if (!jobHasGpus) {
        warnings_.add(host, "falling back to the CPU: " + error);
      }
    }
  }

  void placeThreads(const Host& host) {
    const int available = std::min(host.coreQuota, host.coresIfUnbound);
    const int wanted = request_.threads.value_or(available);
    const std::vector<int> shares = shareCores(host.bindings, std::min(wanted, host.coreQuota));
    for (std::size_t i = 0; i < shares.size(); ++i) byRank_[host.ranks[i]].cpuThreads = shares[i];

    const auto threads = static_cast<std::size_t>(std::reduce(shares.begin(), shares.end()));
    threads_ += threads;
    if (std::cmp_less(threads, std::min(wanted, available))) {
      warnings_.add(
          host, fmt::format("running {}, not {}, because the ranks are bound to {} of {} cores: {}",
                            counted(threads, "thread"), wanted, threads, available, kUnbind));
    } else if (std::cmp_less(threads, wanted)) {
      warnings_.add(host,
                    fmt::format("running {}, not {}, because the job has only {} there",
                                counted(threads, "thread"), wanted, counted(threads, "core")));
    }
  }

  void compareGpuCounts(Placement& placement, bool underSlurm) {
    if (!request_.expectedGpus) {
      std::erase_if(counts_, [](const GpuCount& count) { return count.gpus == 0; });
      if (const auto text = unevenness(counts_)) {
        placement.warnings.push_back("the hosts have unequal numbers of GPUs: " + *text +
                                     (underSlurm ? kGpusPerTask : ""));
      }
    } else if (std::cmp_less(gpus_, *request_.expectedGpus)) {
      std::vector<std::string> names;
      for (const GpuCount& count : counts_) names.push_back(count.host);
      const std::string even = fmt::format(
          "{} {} {}", listed(names), names.size() == 1 ? "has" : "each have", counts_[0].gpus);
      placement.missing.push_back(fmt::format("the job has {}, not the {} expected: {}",
                                              counted(gpus_, "GPU"), *request_.expectedGpus,
                                              unevenness(counts_).value_or(even)));
    }
  }

  [[nodiscard]] std::vector<std::string> notes(const Host& first) const {
    if (request_.backend != BackendChoice::kAuto) return {};
    const std::string gpus = counted(gpus_, "GPU");
    const std::string threads = counted(threads_, "CPU thread");
    if (gpus_ == 0) {
      return {fmt::format("using {}, as there is no GPU: {}", threads, first.whyNoGpu)};
    }
    if (threads_ == 0) return {fmt::format("using {}", gpus)};
    return {fmt::format("using {} and {}", gpus, threads)};
  }

  DeviceRequest request_;
  std::vector<RankDevices> byRank_;
  std::size_t gpus_ = 0;
  std::size_t threads_ = 0;
  std::vector<GpuCount> counts_;
  HostMessages warnings_;
  HostMessages missing_;
};

}  // namespace

std::vector<std::size_t> scanningRanks(const std::vector<RankInfo>& rankInfos) {
  std::map<std::pair<std::string, std::string>, std::size_t> firstWithView;
  std::vector<std::size_t> scanners;
  scanners.reserve(rankInfos.size());
  for (const RankInfo& rankInfo : rankInfos) {
    const auto view = std::pair(rankInfo.host, rankInfo.gpuVisibility);
    scanners.push_back(firstWithView.emplace(view, scanners.size()).first->second);
  }
  return scanners;
}

Placement place(const DeviceRequest& request, const std::vector<RankInfo>& rankInfos,
                const std::vector<GpuScan>& scans) {
  Placement placement = Placer(request, rankInfos.size()).place(hostsOf(rankInfos, scans));
  for (std::size_t rank = 0; rank < rankInfos.size(); ++rank) {
    const std::string& host = placement.hosts.emplace_back(rankInfos[rank].host);
    for (std::size_t i = 0; i < placement.byRank[rank].size(); ++i) {
      placement.devices.push_back({static_cast<int>(rank), host, placement.byRank[rank].info(i)});
    }
  }
  return placement;
}

void announce(const Placement& placement, const Observer& observer) {
  for (const std::string& warning : placement.warnings) observer.warn(warning);
  if (observer.note) {
    for (const std::string& note : placement.notes) observer.note(note);
  }
}

}  // namespace bbp

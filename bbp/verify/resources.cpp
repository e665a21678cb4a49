#include "bbp/verify/resources.h"

#include <algorithm>
#include <stdexcept>

#include "bbp/devices/rank_info.h"
#include "bbp/gpu/gpu_backend.h"

namespace bbp::verify {
namespace {

// For fewer digits, loading ahead saves nothing.
constexpr std::uint64_t kLeastToPrepare = 10'000'000;

unsigned hostThreads(const Options& options) {
  if (options.threads) return static_cast<unsigned>(*options.threads);
  const RankInfo rank = describeRank(/*launched=*/false);
  return static_cast<unsigned>(std::min(static_cast<int>(rank.cores.size()), rank.coreQuota));
}

}  // namespace

decimal::Resources resourcesFor(const Options& options, const std::vector<DeviceInfo>& local) {
  decimal::Resources resources{hostThreads(options), std::nullopt};
  const auto used = std::ranges::find(local, DeviceKind::kGpu, &DeviceInfo::kind);
  if (used == local.end()) return resources;
  for (const GpuInfo& gpu : findGpus().gpus) {
    if (gpu.uuid == used->uuid) resources.gpu = gpu.index;
  }
  return resources;
}

void ExpectedResources::requireRoom(std::uint64_t count, std::uint64_t held) const {
  try {
    decimal::requireRoom(count, resourcesFor(*options_, {}), held);
  } catch (const std::runtime_error&) {
    decimal::requireRoom(count, withGpu(), held);
  }
}

void ExpectedResources::prepare(std::uint64_t count) {
  if (preparing_.valid() || count < kLeastToPrepare) return;
  preparing_ =
      std::async(std::launch::async, [this, count] { decimal::prepare(count, withGpu()); });
}

decimal::Resources ExpectedResources::withGpu() const {
  decimal::Resources resources = resourcesFor(*options_, {});
  if (options_->backend == BackendChoice::kCpu) return resources;
  for (const GpuInfo& gpu : findGpus().gpus) {
    const bool isWanted = !options_->gpus || std::ranges::count(*options_->gpus, gpu.index) > 0;
    if (isWanted && gpu.whyUnusable.empty() && !resources.gpu) resources.gpu = gpu.index;
  }
  return resources;
}

}  // namespace bbp::verify

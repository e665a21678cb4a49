#include "bbp/plan/memory.h"

#include <algorithm>
#include <cmath>

#include "bbp/series/formula.h"

namespace bbp {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;

constexpr std::uint64_t kGpuContext = 530 * kMiB;
constexpr std::uint64_t kGpuPrimeLists = 1344 * kMiB;  // or half of what is free, if that is less
constexpr std::uint64_t kGpuTables = 35'000'000;
constexpr std::uint64_t kGpuBuckets = 1536 * kMiB;  // or a quarter of what is free
constexpr std::uint64_t kGpuSpill = 150 * kMiB;
constexpr std::uint64_t kHostOfGpu = 180 * kMiB;
constexpr std::uint64_t kHostOfCpu = 50 * kMiB;

// From here on an H100 sieves through buckets. They grow with the logarithm of the logarithm.
constexpr double kLog2OfFirstBuckets = 43.4;
constexpr double kBucketGrowth = 4.5e9;

// Those up to the root of the largest denominator, by Dusart's bound x / (ln x - 1.1).
std::uint64_t sievingPrimes(const SumSpec& spec) {
  constexpr double kLeastForBound = 60184;
  const double root =
      std::max(kLeastForBound, std::sqrt(static_cast<double>(largestDenominator(spec))));
  return static_cast<std::uint64_t>(root / (std::log(root) - 1.1));
}

std::uint64_t gpuBytesOfPrimes(const SumSpec& spec) {
  const double past =
      std::log2(static_cast<double>(largestDenominator(spec))) / kLog2OfFirstBuckets;
  if (past <= 1) return kGpuPrimeLists + kGpuTables;
  const auto buckets = static_cast<std::uint64_t>(kBucketGrowth * std::log(past));
  return kGpuPrimeLists + kGpuTables + std::min(buckets, kGpuBuckets) + kGpuSpill +
         4 * sievingPrimes(spec);
}

}  // namespace

MemoryNeed memoryNeed(const SumSpec& spec, const DeviceInfo& device) {
  const bool byPrime = spec.method == Method::kPrime;
  if (device.kind == DeviceKind::kGpu) {
    return {kHostOfGpu, kGpuContext + (byPrime ? gpuBytesOfPrimes(spec) : 0)};
  }
  const std::uint64_t ofThread = byPrime ? 8 * sievingPrimes(spec) : 0;
  return {kHostOfCpu + static_cast<std::uint64_t>(device.threads) * ofThread, 0};
}

}  // namespace bbp

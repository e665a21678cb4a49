#include "bbp/gpu/device_sum.h"

#include <algorithm>
#include <stdexcept>

namespace bbp {
namespace {

// Two for each short prefix, four for long ones, one for each walk, and two for the body of a hash.
// The batch of kTwinFactor has weights of its own.
constexpr u32 kMostTotals = 120;

// Enough for 64 digits, so that most runs allocate nothing.
constexpr int kUsualLimbs = 8;

std::size_t countersOf(u32 totals, int limbs) {
  return std::size_t{totals} * SumRows::kRows * SumRows{nullptr, limbs}.rowLength();
}

}  // namespace

DeviceSum::DeviceSum() : counters_(countersOf(kMostTotals, kUsualLimbs)) {}

void DeviceSum::start(const SumSpec& spec, const cuda::Stream& stream) {
  spec_ = spec;
  limbs_ = widthOfTotals(spec) / kLimbBits;
  passes_.clear();
  const std::size_t size = countersOf(kMostTotals, limbs_);
  if (counters_.size() < size) counters_ = cuda::Buffer<unsigned long long>(size);
  counters_.clear(stream, size);
  stream.synchronize();
}

u32 DeviceSum::totalsInUse() const {
  return passes_.empty() ? 0 : passes_.back().first + passes_.back().count;
}

SumRows DeviceSum::rowsFor(const Pass& pass) {
  auto totals = std::ranges::find(passes_, pass.weights, &PassTotals::weights);
  if (totals == passes_.end()) {
    const auto count = static_cast<u32>(pass.totals());
    if (totalsInUse() + count > kMostTotals) throw std::logic_error("a sum has too many totals");
    totals = passes_.insert(passes_.end(), {pass.weights, totalsInUse(), count});
  }
  return SumRows{counters_.data(), limbs_, spec_.hash, DrawnModulus(spec_.drawnPrime)}.total(
      totals->first);
}

Share DeviceSum::read(const cuda::Stream& stream) const {
  const auto counters = counters_.download(stream, countersOf(totalsInUse(), limbs_));
  auto counter = counters.begin();
  Share share = Share::zero(spec_.width);
  const auto nextTotal = [&] {
    std::vector<i128> sums(SumRows{nullptr, limbs_}.rowLength());
    for (u32 row = 0; row < SumRows::kRows; ++row) {
      for (i128& sum : sums) sum += static_cast<i64>(*counter++);
    }
    if (sums[SumRows::kOverflowedLists] != 0) {
      throw std::runtime_error("the sieve found more primes than a range can hold");
    }
    share.count += static_cast<u64>(sums[SumRows::kPrimes]);
    std::vector<i128> limbs;
    for (std::size_t i = SumRows::kFirstLimb; i < sums.size(); i += 2) {
      limbs.push_back(sums[i] * (i128{1} << SumRows::kLowBits) + sums[i + 1]);
    }
    const auto residueAt = [&](u32 at) { return (sums[at] << 32) + sums[at + 1]; };
    // Each fraction is off by at most one unit.
    return totalOfLimbs(spec_, limbs, static_cast<u64>(sums[SumRows::kFractions]),
                        {residueAt(SumRows::kResidue), residueAt(SumRows::kDrawnResidue)});
  };
  for (const PassTotals& pass : passes_) {
    std::vector<Share> totals(pass.count);
    std::ranges::generate(totals, nextTotal);
    share += shareOfTotals(pass.weights, totals);
  }
  return share;
}

}  // namespace bbp

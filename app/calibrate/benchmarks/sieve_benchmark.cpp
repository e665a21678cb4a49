#include "app/calibrate/benchmarks/benchmarks.h"

#include <fmt/format.h>

#include <primesieve.hpp>
#include <random>

#include "bbp/sieve/gpu_sieve.h"
#include "bbp/sieve/host_primes.h"
#include "bbp/util/pieces.h"

namespace bbp::calibration {
namespace {

constexpr u64 kStart = 1'000'000'000'000;

// About a batch of a run. One CPU thread counts its primes in half a second.
constexpr u64 kWidestRange = u64{1} << 31;
constexpr u32 kMostParts = 64;

class SieveBenchmark final : public Benchmark {
 public:
  SieveBenchmark() {
    range_ = partOfRange(
        partsThatFit(kMostParts, [&](u32 parts) { return secondsToSieve(partOfRange(parts)); }));
    expected_ = primesieve::count_primes(range_.low, range_.high - 1);
  }

  Timing run(int repeats) override {
    Timing timing;
    for (int i = 0; i < repeats; ++i, ++timing.checks) {
      timing.seconds += secondsToSieve(range_);
      timing.work += static_cast<double>(range_.size());
      const std::vector<u32> counts = counts_.download(sieve_.stream(), 2);
      if (const u32 found = counts[0] + counts[1]; found != expected_) {
        timing.mismatch = fmt::format("it finds {} primes in {}:{}, and primesieve {}", found,
                                      range_.low, range_.high, expected_);
      }
    }
    return timing;
  }

 private:
  [[nodiscard]] Range partOfRange(u32 parts) const {
    return sieve_.window({low_, low_ + 2 * kWidestRange}, kWidestRange / parts);
  }

  double secondsToSieve(Range range) {
    const PrimeLists lists = PrimeLists::in(offsets_, counts_);
    counts_.clear(sieve_.stream(), 2);
    return sieve_.stream().secondsOf([&] { sieve_.launch(range, lists); });
  }

  GpuSieve sieve_{SieveTuning::forCurrentDevice()};
  u64 low_ = kStart + std::random_device{}();
  Range range_ = partOfRange(1);
  u64 expected_ = 0;
  cuda::Buffer<u32> offsets_{mostPrimesIn(range_)};
  cuda::Buffer<u32> counts_{2};
};

}  // namespace

std::unique_ptr<Benchmark> prepareSieve(Row& row) {
  row.size = kStart;
  return std::make_unique<SieveBenchmark>();
}

}  // namespace bbp::calibration

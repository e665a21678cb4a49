#include "app/calibrate/benchmarks/benchmarks.h"

#include <utility>
#include <vector>

#include "bbp/plan/cost_model.h"
#include "bbp/reference/known_digits.h"
#include "bbp/util/pieces.h"

namespace bbp::calibration {
namespace {

// The middles of the eighths of the work at 1e13, where the cost model errs least from the other
// positions. An H200 takes a tenth of a second for them. The expected sum is from the CPU.
KnownShare sliceForGpus() {
  constexpr std::uint64_t kBillion = 1'000'000'000;
  KnownShare slice{10'000 * kBillion,
                   "717F2926CABCB669D814C8E2F772059F",
                   {{20'000'000, 20'450'000}, {300 * kBillion, 307 * kBillion}}};
  for (const std::uint64_t low : {3'400U, 7'600U, 11'800U, 16'100U, 20'300U, 24'500U}) {
    slice.ranges.push_back({low * kBillion, (low + 15) * kBillion});
  }
  return slice;
}

// A CPU would spend a short slice of a far run on starting its sieves, so it takes a whole run.
KnownShare sliceFor(const DeviceInfo& device) {
  if (device.kind == DeviceKind::kGpu) return sliceForGpus();
  if (device.threads == 1) return publishedDigits(7);
  return publishedDigits(device.threads < 16 ? 8 : 9);
}

// A slow GPU takes the slice in parts, each with as much of every range. The latest shares of all
// parts must add up to the known digits.
class PiBenchmark final : public Benchmark {
 public:
  PiBenchmark(Backend& backend, KnownShare slice, Arithmetic arithmetic, Clock clock)
      : backend_(&backend),
        slice_(std::move(slice)),
        spec_(slice_.spec(Method::kPrime, Formula::kHutton, arithmetic)),
        clock_(std::move(clock)) {
    spec_.width = widthFor(spec_, kUsualCount);
    const CostModel model(spec_);
    for (const Range range : slice_.rangesOf(spec_)) shareOfRun_ += model.cost(range);
    shareOfRun_ /= model.cost(wholeRange(spec_));

    // The parts of a whole run would be far from equal.
    const std::uint32_t parts = slice_.ranges.empty() ? 1 : measureParts();
    shares_.resize(parts, Share::zero(spec_.width));
    for (std::size_t part = 1; part < parts; ++part) shares_[part] = compute(part, parts);
  }

  // By the host's clock: a back end keeps several streams busy, and its planning counts too.
  Timing run(int repeats) override {
    Timing timing;
    for (int i = 0; i < repeats; ++i, ++timing.checks) {
      const double start = clock_();
      shares_[next_] = compute(next_, shares_.size());
      timing.seconds += clock_() - start;
      next_ = (next_ + 1) % shares_.size();
      Share sum = Share::zero(spec_.width);
      for (const Share& share : shares_) sum += share;
      if (auto mismatch = slice_.mismatchOf(sum)) timing.mismatch = std::move(mismatch);
    }
    timing.work = repeats * shareOfRun_ * static_cast<double>(spec_.position) /
                  static_cast<double>(shares_.size());
    return timing;
  }

 private:
  std::uint32_t measureParts() {
    constexpr std::uint32_t kMostParts = 512;
    return partsThatFit(kMostParts, [&](std::uint32_t parts) {
      const double start = clock_();
      compute(0, parts);
      return clock_() - start;
    });
  }

  Share compute(std::size_t part, std::size_t parts) {
    Share share = Share::zero(spec_.width);
    for (const Range range : slice_.rangesOf(spec_)) {
      const auto start = [&](std::size_t i) { return range.low + range.size() * i / parts; };
      share += backend_->compute(spec_, {start(part), start(part + 1)}, {}).value();
      heartbeat();
    }
    return share;
  }

  Backend* backend_;
  KnownShare slice_;
  SumSpec spec_;
  Clock clock_;
  double shareOfRun_ = 0;
  std::vector<Share> shares_;  // by part
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Benchmark> preparePi(Backend& backend, Workload workload, Row& row, Clock clock) {
  KnownShare slice = sliceFor(backend.info());
  row.size = slice.position;
  return std::make_unique<PiBenchmark>(
      backend, std::move(slice),
      workload == Workload::kPiFp64 ? Arithmetic::kFp64 : Arithmetic::kMontgomery,
      std::move(clock));
}

}  // namespace bbp::calibration

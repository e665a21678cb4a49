#include "tests/support/fake_backend.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

#include "bbp/checkpoint/plausibility.h"

namespace bbp::test {
namespace {

class FakeBackend final : public Backend {
 public:
  FakeBackend(DeviceInfo info, Compute compute)
      : info_(std::move(info)), compute_(std::move(compute)) {}

  [[nodiscard]] DeviceInfo info() const override { return info_; }

  std::optional<Share> compute(const SumSpec& spec, Range range,
                               const std::stop_token& stop) override {
    return compute_(spec, range, stop);
  }

 private:
  DeviceInfo info_;
  Compute compute_;
};

// A value that looks random, or with `negated` its negative.
Interval scrambled(std::uint64_t x, int width, bool negated) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  std::string hex;
  for (int bit = 0; bit < width; bit += 4) {
    x = ((x ^ (x >> 29)) + 1) * kOdd;
    hex += "0123456789ABCDEF"[(negated ? ~x : x) >> 60];
  }
  Interval value = Interval::fromHex(hex, 0).value();
  if (negated) value += singleBit(width, width);
  return value;
}

}  // namespace

Interval singleBit(int bit, int width) {
  std::string hex(static_cast<std::size_t>(width / 4), '0');
  hex.at(static_cast<std::size_t>((bit - 1) / 4)) = "8421"[(bit - 1) % 4];
  return Interval::fromHex(hex, 0).value();
}

Interval fraction(std::uint64_t k, std::uint64_t q, int width) {
  std::string hex;
  for (int bit = 0; bit < width; bit += 4, k = 16 * k % q) hex += "0123456789ABCDEF"[16 * k / q];
  return Interval::fromHex(hex, 1).value();
}

void shiftBoth(Share& share, const Interval& error) {
  share.sum += error;
  if (share.twin) *share.twin += error;
}

// The difference of a function at the two ends, so that adjacent ranges telescope.
Share fakeShare(const SumSpec& spec, Range range) {
  Share share{scrambled(range.high, spec.width, false),
              expectedCount(spec, range.high) - expectedCount(spec, range.low)};
  share.sum += scrambled(range.low, spec.width, true);
  if (spec.method != Method::kPrime) return share;
  // The twin's function has the same values at the ends of the whole range, and others between.
  const auto point = [end = wholeRange(spec).high](std::uint64_t x) {
    return x % end == 0 ? x : ~x;
  };
  share.twin = scrambled(point(range.high), spec.width, false);
  *share.twin += scrambled(point(range.low), spec.width, true);
  return share;
}

std::unique_ptr<Backend> makeBackend(DeviceInfo info, Compute compute) {
  return std::make_unique<FakeBackend>(std::move(info), std::move(compute));
}

std::optional<Share> computeFake(const SumSpec& spec, Range range,
                                 const std::stop_token& /*stop*/) {
  return fakeShare(spec, range);
}

std::optional<Share> stall(const SumSpec& /*spec*/, Range /*range*/, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
  return std::nullopt;
}

std::vector<std::unique_ptr<Backend>> fakeGpus(const std::vector<Compute>& computes) {
  std::vector<std::unique_ptr<Backend>> backends;
  backends.reserve(computes.size());
  for (const Compute& compute : computes) {
    backends.push_back(makeBackend(fakeGpu("GPU-" + std::to_string(backends.size())), compute));
  }
  return backends;
}

}  // namespace bbp::test

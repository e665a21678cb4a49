// Work is sized by measuring it. The devices here are modelled, and their clocks only count work.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "app/calibrate/benchmarks/benchmarks.h"
#include "app/calibrate/measure/result_size.h"
#include "bbp/plan/cost_model.h"
#include "bbp/util/pieces.h"
#include "tests/support/fake_backend.h"

namespace bbp::calibration {
namespace {

// It is `slowness` times as slow as an H100, and notes how long it was silent.
class ModelledDevice {
 public:
  explicit ModelledDevice(double slowness) : slowness_(slowness) {}

  // Returns its seconds.
  double launch(double secondsOnH100) {
    const double seconds = slowness_ * (secondsOnH100 + 5e-6);
    now += seconds;
    longestLaunch = std::max(longestLaunch, seconds);
    longestSilence = std::max(longestSilence, now - lastBeat_);
    return seconds;
  }

  double now = 0;
  double longestLaunch = 0;
  double longestSilence = 0;

 private:
  double slowness_;
  double lastBeat_ = 0;
  HeartbeatListener listener_{[this] { lastBeat_ = now; }};
};

TEST(SlowDevice, AReferenceIsCutIntoShortLaunchesThatCoverIt) {
  constexpr std::uint64_t kElements = 8192 * 8192 + 5;
  for (const double slowness : {1, 100, 1000}) {
    ModelledDevice device(slowness);
    std::uint64_t done = 0;
    int launches = 0;
    doInPieces(kElements, 4096, [&](std::uint64_t first, std::uint64_t count) {
      EXPECT_EQ(first, done);
      EXPECT_EQ(first % 4096, 0U);
      done += count;
      ++launches;
      return device.launch(0.6 * static_cast<double>(count) / kElements);
    });
    EXPECT_EQ(done, kElements);
    EXPECT_LT(device.longestSilence, 1) << slowness;
    EXPECT_LT(launches, 10 * slowness) << slowness;
  }
}

TEST(SlowDevice, TakesPartOfALaunchThatAFastOneTakesWhole) {
  for (const auto& [slowness, expected] : {std::pair{1, 1U}, {100, 4U}, {1000, 64U}}) {
    ModelledDevice device(slowness);
    EXPECT_EQ(partsThatFit(64, [&](std::uint32_t parts) { return device.launch(0.019 / parts); }),
              expected);
    EXPECT_LE(device.longestLaunch, kLongestPieceSeconds);
  }
}

TEST(SlowDevice, IsNotOneThatStallsOnce) {
  for (int stall = 0; stall < 3; ++stall) {
    int calls = 0;
    EXPECT_EQ(
        partsThatFit(64, [&](std::uint32_t parts) { return calls++ == stall ? 5 : 0.019 / parts; }),
        1U);
  }
}

TEST(SlowDevice, ComputesPartOfALargeProduct) {
  EXPECT_EQ(resultThatFits(8192, 0.2), (ResultSize{8192, 8192}));
  EXPECT_EQ(resultThatFits(8192, 0.9), (ResultSize{4096, 8192}));
  EXPECT_EQ(resultThatFits(5001, 1e9), (ResultSize{256, 256}));
  for (const std::uint32_t side : {4096U, 5001U, 8192U, 32768U}) {
    // The plain SGEMM, at a hundredth of an H100's 5 TFLOPS.
    const double secondsOfElement = 2.0 * side / 5e10;
    const auto [rows, columns] = resultThatFits(side, secondsOfElement * side * side);
    EXPECT_LE(secondsOfElement * rows * columns, kLongestPieceSeconds);
    EXPECT_GT(secondsOfElement * rows * columns, kLongestPieceSeconds / 3);
    EXPECT_EQ((rows | columns) % 256, 0U);
  }
}

// Its shares add up to the slice's known digits, and depend on every number of the slice.
class ModelledPi {
 public:
  explicit ModelledPi(double slowness) : device(slowness) {
    Row row;
    benchmark_ = preparePi(*backend_, Workload::kPiFp64, row, [this] { return device.now; });
  }

  Timing runOnce() { return benchmark_->run(1); }

  ModelledDevice device;
  bool faulty = false;

 private:
  Share compute(const SumSpec& spec, Range range) {
    constexpr std::uint64_t kNumbersOfSlice = 450'000 + 97'000'000'000;
    if (!costs_) costs_.emplace(spec);
    device.launch(costs_->cost(range));
    const auto multiple = [&](std::uint64_t count) {
      return exactly(fmt::format("{:016X}", count), spec.width);
    };
    Share share{multiple(range.size() + (faulty ? 1 : 0))};
    if (range.low == 20'000'000) {
      share.sum += multiple(0 - kNumbersOfSlice);
      share.sum += exactly("717F2926CABCB669D814C8E2F772059F8", spec.width);
    }
    return share;
  }

  static Interval exactly(std::string hex, int width) {
    hex.resize(Interval(width).hex().size(), '0');
    return Interval::fromHex(hex, 0).value();
  }

  std::optional<CostModel> costs_;
  std::unique_ptr<Backend> backend_ = test::makeBackend(
      test::fakeGpu("GPU-0"), [this](const SumSpec& spec, Range range, const std::stop_token&) {
        return compute(spec, range);
      });
  std::unique_ptr<Benchmark> benchmark_;
};

TEST(SlowDevice, TakesPiInShortCheckedStepsAtItsTrueRate) {
  const Timing fast = ModelledPi(1).runOnce();
  EXPECT_EQ(fast.mismatch, std::nullopt);
  EXPECT_GT(fast.seconds, 0.05) << "it is the whole slice";
  for (const double slowness : {100, 1000}) {
    ModelledPi slow(slowness);
    for (int i = 0; i < 3; ++i) {
      const Timing timing = slow.runOnce();
      EXPECT_EQ(timing.mismatch, std::nullopt);
      EXPECT_EQ(timing.checks, 1U);
      EXPECT_LT(timing.seconds, 1);
      EXPECT_NEAR(timing.work / timing.seconds * slowness / (fast.work / fast.seconds), 1, 0.15);
    }
    EXPECT_LT(slow.device.longestSilence, 1);
    slow.faulty = true;
    EXPECT_NE(slow.runOnce().mismatch, std::nullopt);
  }
}

}  // namespace
}  // namespace bbp::calibration

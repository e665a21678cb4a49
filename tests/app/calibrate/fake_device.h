// A GPU that does no work, and behaves as its character says.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "app/calibrate/measure/benchmark.h"
#include "bbp/cuda/sticky_error.h"

namespace bbp::test {

inline constexpr double kFakeRate = 1e12;

// Each but "sound", "slow" and "capped" goes bad only at its fifth run. "disturbed" is slow only in
// the first round of a trial, and "crowded" while another of the process runs.
class FakeBenchmark final : public calibration::Benchmark {
 public:
  FakeBenchmark(std::string character, const std::uint64_t& steps)
      : character_(std::move(character)), steps_(&steps), firstStep_(steps) {}

  calibration::Timing run(int repeats) override {
    static std::atomic<int> running = 0;
    ++running;
    std::this_thread::sleep_for(repeats * std::chrono::milliseconds(5));
    const bool crowded = running-- > 1 && character_ == "crowded";
    const bool disturbed = character_ == "disturbed" && *steps_ <= firstStep_ + 1;
    calibration::Timing timing{kFakeRate, character_ == "slow" || crowded || disturbed ? 3.0 : 1.0,
                               1};
    if (++runs_ != 5) return timing;
    if (character_ == "wrong") timing.mismatch = "a bit flipped";
    if (character_ == "idle") timing.work = 0;
    if (character_ == "unchecked") timing.checks = 0;
    if (character_ == "failing") throw std::runtime_error("it fell off the bus");
    if (character_ == "sticky") throw cuda::StickyError("an illegal address");
    if (character_ == "hung") std::this_thread::sleep_for(std::chrono::hours(1));
    return timing;
  }

 private:
  std::string character_;
  const std::uint64_t* steps_;  // that its device has ended
  std::uint64_t firstStep_;
  int runs_ = 0;
};

class FakeDevice final : public calibration::BenchmarkDevice {
 public:
  explicit FakeDevice(std::string character, std::string uuid = "GPU-0")
      : character_(std::move(character)), uuid_(std::move(uuid)) {
    if (character_ == "unopenable") throw std::runtime_error("it is busy");
  }

  [[nodiscard]] calibration::Device describe() const override {
    return {{0, "", {DeviceKind::kGpu, "Fake", uuid_}}, "0000:19:00.0", {}};
  }

  std::unique_ptr<calibration::Benchmark> prepare(const calibration::Trial& /*trial*/,
                                                  calibration::Row& row) override {
    row.size = 1'000'000'000'000;
    if (character_ != "unable") return std::make_unique<FakeBenchmark>(character_, readings_);
    row.reason = "it is too old";
    return nullptr;
  }

  [[nodiscard]] calibration::Reading readTelemetry() const override {
    return {1980, 3200, 700, 60, character_ == "capped", false};
  }

  [[nodiscard]] calibration::Link readLink() const override {
    return {5, 5, character_ == "narrowed" ? 4 : 16, 16};
  }

  // "ecc" has an uncorrectable error in its second step, and "replaying" a PCIe replay in each.
  calibration::ErrorCounts readErrors() override {
    const std::uint64_t steps = readings_++;
    return {.eccCorrected = 7,
            .eccUncorrected = character_ == "ecc" && steps >= 2 ? 1 : 0,
            .remappingFailed = character_ == "unmappable" ? 1 : 0,
            .pcieReplays = character_ == "replaying" ? steps : 0};
  }

 private:
  std::uint64_t readings_ = 0;
  std::string character_;
  std::string uuid_;
};

}  // namespace bbp::test

// The interface between calibration and a device. Tests have fakes that are slow, wrong or hung.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/measure/schedule.h"
#include "app/calibrate/measure/telemetry.h"

namespace bbp::calibration {

struct Timing {
  double work = 0;  // in the row's unit, times seconds
  double seconds = 0;
  std::uint64_t checks = 0;
  std::optional<std::string> mismatch = {};
};

// One trial, prepared on one device.
class Benchmark {
 public:
  Benchmark() = default;
  Benchmark(const Benchmark&) = delete;
  Benchmark& operator=(const Benchmark&) = delete;
  virtual ~Benchmark() = default;

  // Does the work `repeats` times, and checks each result. The checks are not timed. Once takes
  // less than a second on any GPU.
  virtual Timing run(int repeats) = 0;
};

// Failures are exceptions.
class BenchmarkDevice {
 public:
  BenchmarkDevice() = default;
  BenchmarkDevice(const BenchmarkDevice&) = delete;
  BenchmarkDevice& operator=(const BenchmarkDevice&) = delete;
  virtual ~BenchmarkDevice() = default;

  // Without its rank, host, link and errors.
  [[nodiscard]] virtual Device describe() const = 0;

  // Writes the variant, size, peak and intensity to `row`. If the trial cannot run here, it writes
  // the reason and gives null. Destroy the previous Benchmark first.
  virtual std::unique_ptr<Benchmark> prepare(const Trial& trial, Row& row) = 0;

  // Called from another thread, while a benchmark runs.
  [[nodiscard]] virtual Reading readTelemetry() const { return {}; }
  [[nodiscard]] virtual Link readLink() const { return {}; }

  // Called between steps, also after a failure.
  virtual ErrorCounts readErrors() { return {}; }
};

}  // namespace bbp::calibration

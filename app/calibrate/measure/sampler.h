// One device's side of a calibration: it runs each step, and answers with the row so far and
// the state of the device.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "app/calibrate/measure/benchmark.h"
#include "bbp/util/time.h"

namespace bbp::calibration {

// In the answer to a step of a trial, beside the keys of its row.
inline constexpr const char* kStateKey = "device_state";

// Likewise, if the row failed by a sticky error.
inline constexpr const char* kStickyKey = "sticky";

class Sampler {
 public:
  Sampler(std::unique_ptr<BenchmarkDevice> device, Schedule schedule);

  // The answer is for Collector::accept.
  nlohmann::json take(std::size_t index);

 private:
  struct Series {
    Row row;
    bool loadsLink = false;
    std::unique_ptr<Benchmark> benchmark = {};  // null if the trial is skipped, or has failed
    int repeats = 1;                            // of a sample
    std::optional<Stopwatch> clock = {};
    std::vector<Sample> samples = {};
    TelemetryLog telemetry = {};
    std::size_t round = 0;  // of the last three
  };

  void prepare(const Trial& trial);
  void measure(const Step& step);
  void warmUp(Benchmark& benchmark);
  double rateOf(Benchmark& benchmark);
  Reading readSensors();
  void readErrors();

  std::unique_ptr<BenchmarkDevice> device_;
  Schedule schedule_;
  Device state_;
  bool sticky_ = false;  // every later error follows from that one
  ErrorCounts judged_;   // what earlier steps have answered for
  Series series_;        // after device_, which its benchmark uses
};

}  // namespace bbp::calibration

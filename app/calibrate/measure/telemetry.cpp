#include "app/calibrate/measure/telemetry.h"

#include <algorithm>
#include <utility>

#include "bbp/util/time.h"

namespace bbp::calibration {
namespace {

// NVML refreshes its values about this often.
constexpr Seconds kInterval{0.05};

void addToMean(std::optional<double>& mean, std::optional<double> value, double weight) {
  if (value) mean = mean ? *mean + weight * (*value - *mean) : *value;
}

void addToTime(std::optional<double>& total, std::optional<bool> holds, double seconds) {
  if (holds) total = total.value_or(0) + (*holds ? seconds : 0);
}

}  // namespace

void TelemetryLog::add(const Reading& reading, double seconds) {
  seconds_ += seconds;
  addToMean(summary_.megahertz, reading.megahertz, seconds / seconds_);
  addToMean(summary_.memoryMegahertz, reading.memoryMegahertz, seconds / seconds_);
  // The driver averages power over a second, so a mean would take in the idle time before.
  summary_.watts = std::max(summary_.watts, reading.watts);
  summary_.celsius = std::max(summary_.celsius, reading.celsius);
  addToTime(summary_.powerCappedSeconds, reading.powerCapped, seconds);
  addToTime(summary_.throttledSeconds, reading.throttled, seconds);
}

std::jthread TelemetryLog::watch(std::function<Reading()> readTelemetry) {
  return std::jthread(
      [this, readTelemetry = std::move(readTelemetry)](const std::stop_token& stop) {
        do {
          const Stopwatch interval;
          const Reading reading = readTelemetry();
          sleepUnlessStopped(kInterval, stop);
          add(reading, interval.seconds());
        } while (!stop.stop_requested());
      });
}

}  // namespace bbp::calibration

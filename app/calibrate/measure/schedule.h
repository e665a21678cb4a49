// The steps of a calibration, which all devices take together. Steps are short even in a long
// run, so that a hang shows soon and an interruption loses little.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/data/workloads.h"

namespace bbp::calibration {

// The length of a trial without --seconds. In a longer trial, this much gives the burst rate.
inline constexpr double kBurstSeconds = 1.25;

// One workload and variant. It gives one row for each device.
struct Trial {
  Workload workload;
  std::string variant = {};                // the best on each device, if empty
  std::optional<std::uint32_t> side = {};  // of matrices; the workload's own, if absent

  bool inTurns = false;  // the GPUs of a host take it one at a time, each for a short while

  // With nothing measured yet.
  [[nodiscard]] Row emptyRow() const;
};

struct Step {
  enum class Kind : std::uint8_t { kDescribe, kPrepare, kMeasure };

  Kind kind = Kind::kDescribe;
  std::size_t trial = 0;
  double until = 0;       // seconds since the trial's first sample
  std::size_t round = 0;  // a trial is measured again if a device seems slow
  bool endsRound = false;
};

struct Schedule {
  std::vector<Trial> trials;
  std::optional<double> sustainedSeconds;

  [[nodiscard]] double trialSeconds() const { return sustainedSeconds.value_or(kBurstSeconds); }
  [[nodiscard]] double longestStepSeconds() const;
  [[nodiscard]] double secondsOf(std::size_t trial) const;

  // Those of the first round. A step of round r has the index of its first, plus r * steps().
  [[nodiscard]] std::size_t steps() const;
  [[nodiscard]] std::size_t mostRounds() const;

  // The indexes of the steps that measure it, in order.
  [[nodiscard]] std::vector<std::size_t> measuringSteps(std::size_t trial, std::size_t round) const;
  [[nodiscard]] Step step(std::size_t index) const;

 private:
  [[nodiscard]] std::size_t stepsOfTrial() const;
};

}  // namespace bbp::calibration

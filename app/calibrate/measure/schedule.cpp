#include "app/calibrate/measure/schedule.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bbp::calibration {
namespace {

// Devices idle for some milliseconds between steps.
constexpr double kStepSeconds = 2;

constexpr double kTurnSeconds = 0.4;

// A longer trial has outlasted any passing disturbance.
constexpr double kLongestRepeatedSeconds = 30;

}  // namespace

Row Trial::emptyRow() const {
  Row row;
  row.workload = factsOf(workload).name;
  row.unit = factsOf(workload).unit;
  row.variant = variant;
  row.revision = inTurns ? kRevisionInTurns : factsOf(workload).revision;
  return row;
}

// Preparing is a step of its own, so that all devices come under load at the same moment.
std::size_t Schedule::stepsOfTrial() const {
  return 1 + static_cast<std::size_t>(std::ceil(trialSeconds() / kStepSeconds));
}

double Schedule::longestStepSeconds() const { return std::min(trialSeconds(), kStepSeconds); }

std::size_t Schedule::steps() const { return 1 + trials.size() * stepsOfTrial(); }

double Schedule::secondsOf(std::size_t trial) const {
  return trials.at(trial).inTurns ? kTurnSeconds : trialSeconds();
}

std::size_t Schedule::mostRounds() const {
  return trialSeconds() <= kLongestRepeatedSeconds ? 3 : 1;
}

std::vector<std::size_t> Schedule::measuringSteps(std::size_t trial, std::size_t round) const {
  std::vector<std::size_t> indexes(stepsOfTrial() - 1);
  std::iota(indexes.begin(), indexes.end(), round * steps() + 2 + trial * stepsOfTrial());
  return indexes;
}

Step Schedule::step(std::size_t index) const {
  if (index == 0) return {};
  const std::size_t stage = (index % steps() - 1) % stepsOfTrial();
  const std::size_t trial = (index % steps() - 1) / stepsOfTrial();
  return {stage == 0 ? Step::Kind::kPrepare : Step::Kind::kMeasure, trial,
          std::min(secondsOf(trial), static_cast<double>(stage) * kStepSeconds), index / steps(),
          stage + 1 == stepsOfTrial()};
}

}  // namespace bbp::calibration

#include "app/calibrate/measure/schedule.h"

#include <algorithm>
#include <cmath>

namespace bbp::calibration {
namespace {

// Devices idle for some milliseconds between steps.
constexpr double kStepSeconds = 2;

}  // namespace

Row Trial::emptyRow() const {
  Row row;
  row.workload = factsOf(workload).name;
  row.unit = factsOf(workload).unit;
  row.variant = variant;
  row.revision = factsOf(workload).revision;
  return row;
}

// Preparing is a step of its own, so that all devices come under load at the same moment.
std::size_t Schedule::stepsOfTrial() const {
  return 1 + static_cast<std::size_t>(std::ceil(trialSeconds() / kStepSeconds));
}

double Schedule::longestStepSeconds() const { return std::min(trialSeconds(), kStepSeconds); }

std::size_t Schedule::steps() const { return 1 + trials.size() * stepsOfTrial(); }

Step Schedule::step(std::size_t index) const {
  if (index == 0) return {};
  const std::size_t stage = (index - 1) % stepsOfTrial();
  return {stage == 0 ? Step::Kind::kPrepare : Step::Kind::kMeasure, (index - 1) / stepsOfTrial(),
          std::min(trialSeconds(), static_cast<double>(stage) * kStepSeconds)};
}

}  // namespace bbp::calibration

#include "app/calibrate/measure/collector.h"

#include <algorithm>
#include <span>
#include <utility>

#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/sampler.h"
#include "bbp/cuda/sticky_error.h"

namespace bbp::calibration {

Collector::Collector(Calibration calibration, Schedule schedule)
    : calibration_(std::move(calibration)), schedule_(std::move(schedule)) {
  calibration_.sustainedSeconds = schedule_.sustainedSeconds;
  for (const Trial& trial : schedule_.trials) {
    for (std::size_t device = 0; device < calibration_.devices.size(); ++device) {
      Row& row = calibration_.rows.emplace_back(trial.emptyRow());
      row.device = device;
      row.blame(CheckStatus::kDidNotRun, std::string(kUnreached));
    }
  }
}

void Collector::accept(std::size_t device, std::size_t step, const nlohmann::json& answer) {
  const Step taken = schedule_.step(step);
  if (taken.kind == Step::Kind::kDescribe) return update(device, answer);
  if (answer.contains(kStateKey)) update(device, answer.at(kStateKey));
  Row row = rowFromJson(answer);
  row.device = device;
  if (row.verdict == CheckStatus::kOk && !row.rate) {
    row.blame(CheckStatus::kDidNotRun, std::string(kUnreached) + " was measured");
  }
  const int rank = calibration_.devices.at(device).rank;
  if (answer.contains(kStickyKey) && row.verdict == CheckStatus::kDidNotRun &&
      std::ranges::count(calibration_.devices, rank, &Device::rank) > 1) {
    row.reason.append("; ").append(cuda::kStickyAdvice);
  }
  rowOf(taken.trial, device) = std::move(row);
}

void Collector::update(std::size_t device, const nlohmann::json& state) {
  Device told = deviceFromJson(state);
  Device& known = calibration_.devices.at(device);
  told.rank = known.rank;
  told.host = known.host;
  known = std::move(told);
}

void Collector::lose(std::size_t device, std::size_t step, CheckStatus verdict,
                     const std::string& cause) {
  const std::size_t first = schedule_.step(step).trial;
  for (std::size_t trial = first; trial < schedule_.trials.size(); ++trial) {
    Row& row = rowOf(trial, device);
    if (trial == first) row.blame(verdict, cause);
    if (row.verdict == CheckStatus::kDidNotRun) {
      row.reason = verdict == CheckStatus::kHung ? "the device hung earlier" : cause;
    }
  }
}

bool Collector::anyDeviceTakes(std::size_t trial) const {
  const std::size_t devices = calibration_.devices.size();
  return std::ranges::any_of(std::span(calibration_.rows).subspan(trial * devices, devices),
                             [](const Row& row) { return row.verdict != CheckStatus::kSkipped; });
}

Calibration Collector::ofTrial(std::size_t trial) const {
  Calibration part;
  part.sustainedSeconds = calibration_.sustainedSeconds;
  part.devices = calibration_.devices;
  const auto rows =
      std::span(calibration_.rows).subspan(trial * part.devices.size(), part.devices.size());
  part.rows.assign(rows.begin(), rows.end());
  return part;
}

Row& Collector::rowOf(std::size_t trial, std::size_t device) {
  return calibration_.rows.at(trial * calibration_.devices.size() + device);
}

}  // namespace bbp::calibration

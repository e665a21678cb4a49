#include "app/calibrate/data/calibration.h"

#include <algorithm>
#include <set>
#include <utility>

#include "bbp/util/text.h"

namespace bbp::calibration {

void Row::blame(CheckStatus graver, std::string why) {
  if (graver <= verdict) return;
  verdict = graver;
  reason = std::move(why);
}

CheckStatus Calibration::verdict() const {
  CheckStatus gravest =
      finished && problems.empty() && !rows.empty() ? CheckStatus::kOk : CheckStatus::kDidNotRun;
  for (const Row& row : rows) gravest = std::max(gravest, row.verdict);
  return gravest;
}

std::size_t gpusTested(const Calibration& calibration) {
  std::set<std::size_t> tested;
  for (const Row& row : calibration.rows) {
    const bool ran = row.rate || row.verdict > CheckStatus::kDidNotRun;
    if (ran && calibration.devices.at(row.device).isGpu()) tested.insert(row.device);
  }
  return tested.size();
}

std::string modelOf(const DeviceInfo& device) {
  if (device.kind == DeviceKind::kGpu) return device.name;
  return device.name + ", " + counted(static_cast<std::uint64_t>(device.threads), "thread");
}

}  // namespace bbp::calibration

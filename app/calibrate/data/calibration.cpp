#include "app/calibrate/data/calibration.h"

#include <algorithm>
#include <set>
#include <utility>

#include "bbp/cuda/sticky_error.h"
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

bool failedWithItsRank(const Row& row) {
  return row.verdict == CheckStatus::kDidNotRun && row.reason.ends_with(cuda::kStickyAdvice);
}

bool failed(const Row& row) {
  return row.verdict > CheckStatus::kOk && !row.reason.starts_with(kUnreached) &&
         !failedWithItsRank(row);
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

#include "app/selftest/results.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bbp::app {
namespace {

CheckResult resultOfStep(const mpi::StepResult& result) {
  if (result.status != CheckStatus::kOk) return {{result.status, result.cause}, {}};
  const nlohmann::json& value = result.value;
  return {{value.at("status").get<CheckStatus>(), value.at("detail").get<std::string>()},
          value.at("seconds").get<double>()};
}

}  // namespace

nlohmann::json stepValue(const selftest::Result& result, double seconds) {
  const double toFourPlaces = std::round(seconds * 1e4) / 1e4;
  return {{"status", result.status}, {"detail", result.detail}, {"seconds", toFourPlaces}};
}

SelftestResults::SelftestResults(Placement placement) : placement_(std::move(placement)) {
  const CheckResult unreached{{CheckStatus::kDidNotRun, "stopped before this check"}, {}};
  byDevice_.assign(placement_.devices.size(), std::vector(selftest::checks().size(), unreached));
}

void SelftestResults::add(const mpi::StepResult& result) {
  byDevice_.at(result.device).at(result.step) = resultOfStep(result);
}

const CheckResult& SelftestResults::at(std::size_t device, std::size_t step) const {
  return byDevice_.at(device).at(step);
}

CheckStatus SelftestResults::worstOfStep(std::size_t step) const {
  CheckStatus worst = byDevice_.empty() ? CheckStatus::kDidNotRun : CheckStatus::kSkipped;
  for (const auto& results : byDevice_) worst = std::max(worst, results.at(step).status);
  return worst;
}

CheckStatus SelftestResults::worstOfDevice(std::size_t device) const {
  return std::ranges::max(byDevice_.at(device), {}, &CheckResult::status).status;
}

bool SelftestResults::anyWrong() const { return exitCode() == ExitCode::kWrong; }

ExitCode SelftestResults::exitCode() const {
  CheckStatus worst = CheckStatus::kSkipped;
  for (std::size_t device = 0; device < byDevice_.size(); ++device) {
    worst = std::max(worst, worstOfDevice(device));
  }
  if (worst == CheckStatus::kWrong) return ExitCode::kWrong;
  const bool passed = worst == CheckStatus::kOk && !interrupted && placement_.missing.empty();
  return passed ? ExitCode::kDone : ExitCode::kCouldNotRun;
}

}  // namespace bbp::app

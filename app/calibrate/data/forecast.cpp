#include "app/calibrate/data/forecast.h"

#include <algorithm>
#include <limits>

#include "app/calibrate/data/workloads.h"
#include "bbp/arith/limits.h"
#include "bbp/plan/cost_model.h"

namespace bbp::calibration {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// A device's seconds for each second of the cost model.
struct Slowness {
  double doubles = kNever;
  double montgomery = kNever;
  bool trusted = true;
};

double costOf(SumSpec spec, Arithmetic arithmetic, Range range = {0, ~std::uint64_t{0}}) {
  spec.arithmetic = arithmetic;
  return CostModel(spec).cost(range);
}

// A rate says that a whole run at position `size` takes size / rate seconds. That keeps its
// meaning when the cost model changes.
double slownessOf(const Row& row, Arithmetic arithmetic) {
  if (!row.isSound() || row.size < 1 || row.size > kMaxPosition) return kNever;
  SumSpec spec{row.size};
  spec.width = widthFor(spec, kUsualCount);
  return static_cast<double>(row.size) / row.rate.value_or(0) / costOf(spec, arithmetic);
}

std::vector<Slowness> slownessByDevice(const Calibration& calibration) {
  std::vector<Slowness> devices(calibration.devices.size());
  for (const Row& row : calibration.rows) {
    Slowness& device = devices.at(row.device);
    if (row.verdict >= CheckStatus::kHung) device.trusted = false;
    if (row.workload == factsOf(Workload::kPiFp64).name) {
      device.doubles = slownessOf(row, Arithmetic::kFp64);
    } else if (row.workload == factsOf(Workload::kPiMontgomery).name) {
      device.montgomery = slownessOf(row, Arithmetic::kMontgomery);
    }
  }
  return devices;
}

}  // namespace

std::vector<DeviceEstimate> estimatesOf(const Calibration& calibration, const SumSpec& spec) {
  const double beyondDoubles = costOf(spec, Arithmetic::kAuto, {kFp64Limit, ~std::uint64_t{0}});
  const double withinDoubles = costOf(spec, Arithmetic::kFp64, {0, kFp64Limit});
  const double allInMontgomery = costOf(spec, Arithmetic::kMontgomery);
  const double modelled = costOf(spec, spec.arithmetic);

  const std::vector<Slowness> devices = slownessByDevice(calibration);
  std::vector<DeviceEstimate> estimates;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto [doubles, montgomery, trusted] = devices[i];
    double inDoubles =
        withinDoubles * doubles + (beyondDoubles > 0 ? beyondDoubles * montgomery : 0);
    double inMontgomery = allInMontgomery * montgomery;
    // With one rate there is nothing to choose between.
    Arithmetic faster = inDoubles <= inMontgomery ? Arithmetic::kFp64 : Arithmetic::kMontgomery;
    if (std::max(doubles, montgomery) == kNever) faster = Arithmetic::kAuto;
    if (spec.arithmetic == Arithmetic::kMontgomery) inDoubles = kNever;
    if (spec.arithmetic == Arithmetic::kFp64) inMontgomery = kNever;
    const double seconds = std::min(inDoubles, inMontgomery);
    if (!trusted || !(seconds > 0 && seconds < kNever)) continue;
    estimates.push_back({calibration.devices[i].info, {modelled / seconds, faster}, seconds});
  }
  return estimates;
}

Hints::Hints(const std::vector<DeviceEstimate>& estimates) {
  std::map<std::string, std::vector<DeviceHint>> ofModel;
  for (const DeviceEstimate& estimate : estimates) {
    if (!estimate.device.uuid.empty()) byUuid_[estimate.device.uuid] = estimate.hint;
    ofModel[modelOf(estimate.device)].push_back(estimate.hint);
  }
  for (auto& [model, hints] : ofModel) {
    std::ranges::sort(hints, {}, &DeviceHint::speed);
    byModel_[model] = hints[hints.size() / 2];
  }
}

std::optional<DeviceHint> Hints::operator()(const DeviceInfo& device) const {
  if (const auto own = byUuid_.find(device.uuid); own != byUuid_.end()) return own->second;
  const auto alike = byModel_.find(modelOf(device));
  return alike != byModel_.end() ? std::optional(alike->second) : std::nullopt;
}

}  // namespace bbp::calibration

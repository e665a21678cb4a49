#include "app/calibrate/measure/health.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bbp/devices/describe.h"

namespace bbp::calibration {
namespace {

constexpr double kLeastCoverage = 1.0 / 3;

bool isUncorrectable(const CounterFacts& facts) {
  return facts.count == &ErrorCounts::eccUncorrected ||
         facts.count == &ErrorCounts::rowsUncorrected;
}

// States, which count even if they held before the calibration.
bool isFlag(const CounterFacts& facts) {
  return facts.count == &ErrorCounts::remappingPending ||
         facts.count == &ErrorCounts::remappingFailed;
}

std::optional<std::string> riseOf(const CounterFacts& facts, const ErrorCounts& earlier,
                                  const ErrorCounts& later) {
  const Count from = earlier.*facts.count;
  const Count to = later.*facts.count;
  if (!from || !to || *to <= *from) return std::nullopt;
  std::string text = fmt::format("its {} rose from {} to {}", facts.description, *from, *to);
  if (facts.count == &ErrorCounts::xidEvents) {
    text += fmt::format(" (Xid {})", fmt::join(later.xids, ", "));
  }
  return text;
}

bool isBelow(std::optional<unsigned> value, std::optional<unsigned> most) {
  return value && most && *value < *most;
}

std::vector<std::string> warningsOf(const Device& device) {
  std::vector<std::string> warnings;
  for (const CounterFacts& facts : kCounters) {
    if (isUncorrectable(facts) || isFlag(facts)) continue;
    if (auto rise = riseOf(facts, device.errorsBefore, device.errorsAfter)) {
      warnings.push_back(std::move(*rise));
    }
  }
  if (const std::uint64_t old = device.errorsBefore.eccUncorrected.value_or(0); old > 0) {
    warnings.push_back(
        fmt::format("its uncorrectable ECC errors stood at {} before the start", old));
  }
  if (device.errorsAfter.remappingPending.value_or(0) > 0) {
    warnings.emplace_back("a remapping of its memory is pending until the GPU is reset");
  }
  const Link& link = device.link;
  if (isBelow(link.width, link.maxWidth)) {
    warnings.push_back(fmt::format("its PCIe link is narrowed to {} of {} lanes",
                                   link.width.value_or(0), link.maxWidth.value_or(0)));
  }
  if (isBelow(link.generation, link.maxGeneration)) {
    warnings.push_back(fmt::format("its PCIe link runs at generation {} under load, not {}",
                                   link.generation.value_or(0), link.maxGeneration.value_or(0)));
  }
  return warnings;
}

}  // namespace

std::optional<std::string> graveErrorBetween(const ErrorCounts& earlier, const ErrorCounts& later) {
  if (later.remappingFailed.value_or(0) > earlier.remappingFailed.value_or(0)) {
    return "a remapping of its memory has failed";
  }
  for (const CounterFacts& facts : kCounters) {
    if (auto rise = riseOf(facts, earlier, later); rise && isUncorrectable(facts)) return rise;
  }
  return std::nullopt;
}

std::vector<std::string> healthWarningsOf(const Calibration& calibration) {
  std::vector<std::string> warnings;
  for (const Device& device : calibration.devices) {
    for (const std::string& text : warningsOf(device)) warnings.push_back(onDevice(device, text));
  }
  for (const Row& row : calibration.rows) {
    const double coverage = row.coverage.value_or(1);
    if (coverage >= kLeastCoverage) continue;
    warnings.push_back(onDevice(
        calibration.devices.at(row.device),
        fmt::format("only {:.0f}% of its memory was tested: the rest is in use", 100 * coverage)));
  }
  return warnings;
}

}  // namespace bbp::calibration

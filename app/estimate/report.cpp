#include "app/estimate/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "app/cli/format.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

std::string describeAssumedDevices(const DeviceInfo& device, std::uint64_t count) {
  if (device.kind == DeviceKind::kGpu) {
    return fmt::format("{} ({})", counted(count, "GPU"), device.name);
  }
  return fmt::format("{} with {} ({})", counted(count, "host"),
                     counted(static_cast<std::uint64_t>(device.threads), "CPU thread"),
                     device.name);
}

std::string describeCalibrated(const Estimate& estimate) {
  std::vector<std::string> models;
  std::uint64_t total = 0;
  for (const auto& [model, count] : estimate.calibrated) {
    models.push_back(fmt::format("{} x {}", count, printable(model)));
    total += count;
  }
  std::string calibrated = fmt::format("the calibrated {}", fmt::join(models, " and "));
  if (total == estimate.deviceCount) return calibrated;
  return fmt::format("{}, of the mean speed of {}", estimate.deviceCount, calibrated);
}

std::string describeBytes(std::uint64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  if (mebibytes < 1024) return fmt::format("{:.0f} MiB", mebibytes);
  return fmt::format("{:.1f} GiB", mebibytes / 1024);
}

std::string describeMemory(const MemoryNeed& memory) {
  const std::string host = describeBytes(memory.hostBytes);
  if (memory.gpuBytes == 0) return fmt::format("about {} on each host", host);
  return fmt::format("up to {} on each GPU, and about {} on the host for each rank",
                     describeBytes(memory.gpuBytes), host);
}

std::string rowsOfCheckedFile(const std::optional<FileEstimate>& file) {
  if (!file) return "";
  std::string work = fmt::format("{}, and about {} of reading", counted(file->runs, "run"),
                                 describeDuration(file->openingSeconds + file->readingSeconds));
  if (file->decimalSeconds > 0) {
    work += fmt::format(" and {} of decimal arithmetic", describeDuration(file->decimalSeconds));
  }
  return summaryRow("file", file->plan) + summaryRow("work", work);
}

std::string partRow(const Estimate& estimate) {
  if (!estimate.partSeconds) return "";
  return summaryRow("a part", fmt::format("about {} on one such device{}",
                                          describeDuration(*estimate.partSeconds),
                                          estimate.verify ? ", for the dearer run" : ""));
}

Json fileOrNull(const std::optional<FileEstimate>& file) {
  if (!file) return nullptr;
  return {{"runs", file->runs},
          {"read_seconds", file->openingSeconds + file->readingSeconds},
          {"decimal_seconds", file->decimalSeconds}};
}

}  // namespace

std::string estimateInWords(const Estimate& estimate) {
  return rowsOfCheckedFile(estimate.file) +
         summaryRow("position", std::to_string(estimate.spec.position)) +
         summaryRow("method", describeMethod(estimate.spec)) +
         summaryRow("devices", estimate.calibrated.empty()
                                   ? describeAssumedDevices(estimate.device, estimate.deviceCount)
                                   : describeCalibrated(estimate)) +
         summaryRow("time",
                    fmt::format("about {}, with the audit{}", describeDuration(estimate.seconds()),
                                estimate.verify ? " and the verifying run" : "")) +
         partRow(estimate) + summaryRow("memory", describeMemory(estimate.memory));
}

Json estimateAsJson(const Estimate& estimate) {
  const DeviceInfo& device = estimate.device;
  return {{"schema", 1},
          {"position", std::to_string(estimate.spec.position)},
          {"method", name(estimate.spec.method)},
          {"formula", name(estimate.spec.formula)},
          {"arithmetic", name(estimate.spec.arithmetic)},
          {"verify", estimate.verify},
          {"device",
           {{"kind", device.kind == DeviceKind::kGpu ? "gpu" : "cpu"},
            {"name", device.name},
            {"threads", device.threads}}},
          {"device_count", estimate.deviceCount},
          {"seconds", estimate.seconds()},
          {"device_seconds", estimate.deviceSeconds},
          {"part_seconds", valueOrNull(estimate.partSeconds)},
          {"bytes", {{"gpu", estimate.memory.gpuBytes}, {"host", estimate.memory.hostBytes}}},
          {"file", fileOrNull(estimate.file)},
          {"calibrated", estimate.calibrated.empty() ? Json() : Json(estimate.calibrated)}};
}

}  // namespace bbp::app

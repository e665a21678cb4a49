// Made-up calibrations for the tests of the file and the reports.
#pragma once

#include <cstddef>
#include <string>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration::test {

inline Device madeUpGpu(std::size_t number) {
  const DeviceInfo gpu{DeviceKind::kGpu, "NVIDIA H200", "GPU-" + std::to_string(number), 1};
  return {{static_cast<int>(number), "n" + std::to_string(number / 8), gpu},
          "0000:19:00.0",
          {4.8e12, 6.7e13, 1.07e15}};
}

inline Row madeUpRow(std::size_t device, const std::string& workload, double rate) {
  Row row;
  row.device = device;
  row.workload = workload;
  row.unit = "FLOP/s";
  row.rate = rate;
  row.spread = 0.012;
  row.samples = {{0, rate}, {0.5, rate}, {1, rate}};
  return row;
}

// One row of sgemm for each device.
inline Calibration madeUpCluster(std::size_t devices) {
  Calibration calibration;
  for (std::size_t number = 0; number < devices; ++number) {
    calibration.devices.push_back(madeUpGpu(number));
    calibration.hosts.push_back(calibration.devices.back().host);
    Row& row = calibration.rows.emplace_back(madeUpRow(number, "sgemm", 5.1e13));
    row.peak = 6.7e13;
    row.intensity = 683;
  }
  return calibration;
}

// `text` stands wherever a calibration holds any.
inline Calibration namedThroughout(const std::string& text, std::size_t devices = 2) {
  Calibration calibration = madeUpCluster(devices);
  calibration.version = calibration.started = text;
  calibration.hosts = calibration.problems = calibration.warnings = {text};
  for (Device& device : calibration.devices) {
    device.host = device.info.name = device.info.uuid = device.pci = text;
    device.board = {text, text, text};
  }
  for (Row& row : calibration.rows) row.workload = row.variant = row.unit = row.reason = text;
  calibration.rows.front().verdict = CheckStatus::kSlow;
  calibration.rows.push_back(calibration.rows.back());
  calibration.rows.back().verdict = CheckStatus::kSkipped;
  return calibration;
}

inline std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace bbp::calibration::test

// What a calibration finds. Rates are in their row's unit, and peaks are for one second.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/calibrate/data/hardware.h"
#include "bbp/devices/check_status.h"
#include "bbp/placed_device.h"

namespace bbp::calibration {

inline constexpr double kDefaultTolerance = 0.1;

// At the highest clocks. Each is absent where the device is of an unknown design.
struct Peaks {
  std::optional<double> bytes;
  std::optional<double> fp32;    // FLOP
  std::optional<double> tensor;  // FLOP, dense fp16

  bool operator==(const Peaks&) const = default;
};

struct Device : PlacedDevice {
  std::string pci;  // GPUs only, like 0000:19:00.0
  Peaks peaks;
  Board board = {};
  Link link = {};
  ErrorCounts errorsBefore = {};
  ErrorCounts errorsAfter = {};  // at its latest step
};

struct Sample {
  double at = 0;  // seconds since the workload's first sample began
  double rate = 0;

  bool operator==(const Sample&) const = default;
};

// While a workload ran. Each is absent where the driver does not offer it.
struct Telemetry {
  std::optional<double> megahertz;        // the mean, of the multiprocessors
  std::optional<double> memoryMegahertz;  // the mean
  std::optional<double> watts;            // the highest
  std::optional<double> celsius;          // the highest
  std::optional<double> powerCappedSeconds;
  std::optional<double> throttledSeconds;  // by heat, or by the hardware's brake

  bool operator==(const Telemetry&) const = default;
};

// One workload on one device.
struct Row {
  std::size_t device = 0;
  std::string workload;
  std::string variant;  // empty where the workload has only one, or none could be chosen
  std::uint64_t size =
      0;             // the side of the matrices, the moduli, the sieve's start, or the position
  std::string unit;  // "B/s", "FLOP/s", "squares/s", "numbers/s" or "positions/s"

  std::optional<double> rate;       // the median; in a sustained run, that of its second half
  std::optional<double> burstRate;  // in a sustained run, the median of its start
  std::optional<double> spread;     // from the first to the last decile, as a share of `rate`
  std::optional<double> peak;       // the most that `rate` could be
  std::optional<double> intensity;  // of a matrix product: FLOP for each byte
  std::vector<Sample> samples;
  std::uint64_t checks = 0;  // results compared
  Telemetry telemetry;

  CheckStatus verdict = CheckStatus::kOk;
  std::string reason;  // a clause; empty if the verdict is kOk

  // WorkloadFacts::revision when it was measured. Rates of different revisions do not compare.
  unsigned revision = 0;
  std::optional<double> coverage =
      {};  // of `memory`: the share of the device's memory that it tested

  // "sieve", or "hgemm wgmma"
  [[nodiscard]] std::string label() const {
    return variant.empty() ? workload : workload + ' ' + variant;
  }

  // Takes the verdict and its reason, unless it has one that is as grave.
  void blame(CheckStatus graver, std::string why);

  // Whether `rate` is that of right results, though perhaps slow ones.
  [[nodiscard]] bool isSound() const {
    return rate && (verdict == CheckStatus::kOk || verdict == CheckStatus::kSlow);
  }

  bool operator==(const Row&) const = default;
};

struct Calibration {
  std::string version;  // of the program, like 0.1.0
  std::string started;  // like 2026-12-25T14:00:00Z
  double tolerance = kDefaultTolerance;
  std::optional<double> sustainedSeconds;  // of each workload
  std::vector<std::string> hosts;          // by rank, those without a device too
  std::vector<Device> devices;
  std::vector<Row> rows;              // by workload and variant, and then by device
  std::vector<std::string> problems;  // failures that are no row's, such as a missing GPU
  std::vector<std::string> warnings;  // they fail nothing
  bool finished = true;               // false in a file that was saved while measuring

  // The gravest of the rows'. At least kDidNotRun with problems, without rows, or if unfinished.
  [[nodiscard]] CheckStatus verdict() const;
};

// The reason of a row that the job did not get to.
inline constexpr std::string_view kUnreached = "the calibration ended before it";

// Whether the row failed by a sticky error, whose cause may lie in any GPU of its rank.
bool failedWithItsRank(const Row& row);

// Whether the row failed, and its own device is to blame.
bool failed(const Row& row);

// Those on which a workload gave a rate, a wrong result or a hang.
std::size_t gpusTested(const Calibration& calibration);

// What devices share if they should be equally fast: "NVIDIA H200", or "Xeon, 16 threads".
std::string modelOf(const DeviceInfo& device);

// Figures that follow from a record, and that the file and the reports give alike.
inline std::optional<double> shareOfPeak(const Row& row) {
  if (!row.rate || !row.peak || *row.peak <= 0) return std::nullopt;
  return *row.rate / *row.peak;
}

inline std::optional<double> sustainedRate(const Calibration& calibration, const Row& row) {
  return calibration.sustainedSeconds ? row.rate : std::nullopt;
}

}  // namespace bbp::calibration

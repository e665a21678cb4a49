#include "app/calibrate/report/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <map>
#include <optional>
#include <sstream>
#include <string_view>

#include "app/calibrate/report/phrases.h"
#include "bbp/util/text.h"

namespace bbp::calibration {
namespace {

// With a comma after it.
std::string label(std::string_view key, std::string_view value) {
  std::string text = fmt::format("{}=\"", key);
  for (const char c : printable(value, "\n")) {
    if (c == '\\' || c == '"' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + "\",";
}

// Gathers each gauge's series, which must stand together.
class Gauges {
 public:
  // An absent value gives no series. If the labels are there already, the greater value stays.
  void add(const char* name, const char* help, const std::string& labels,
           std::optional<double> value, double scale = 1) {
    if (!value || !std::isfinite(*value * scale)) return;
    Gauge& gauge = gauges_[name];
    gauge.help = help;
    double& kept = gauge.series.try_emplace(labels, *value * scale).first->second;
    kept = std::max(kept, *value * scale);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [name, gauge] : gauges_) {
      text += fmt::format("# HELP bbppi_{0} {1}\n# TYPE bbppi_{0} gauge\n", name, gauge.help);
      for (const auto& [labels, value] : gauge.series) {
        const std::string braced =
            labels.empty() ? "" : '{' + labels.substr(0, labels.size() - 1) + '}';
        text += fmt::format("bbppi_{}{} {}\n", name, braced, value);
      }
    }
    return text;
  }

 private:
  struct Gauge {
    const char* help = "";
    std::map<std::string, double> series;
  };

  std::map<std::string_view, Gauge> gauges_;
};

template <class Integer>
double real(Integer number) {
  return static_cast<double>(number);
}

template <class Integer>
std::optional<double> real(const std::optional<Integer>& number) {
  return number ? std::optional(real(*number)) : std::nullopt;
}

std::optional<double> unixTime(const std::string& utc) {
  std::tm time{};
  std::istringstream stream(utc);
  if (!(stream >> std::get_time(&time, "%Y-%m-%dT%H:%M:%SZ"))) return std::nullopt;
  return real(timegm(&time));
}

std::string labelsOf(const Calibration& calibration, std::size_t number) {
  const Device& device = calibration.devices.at(number);
  return label("host", device.host) + label("device", std::to_string(number)) +
         label("uuid", device.info.uuid);
}

// The value of a verdict is its place in CheckStatus.
constexpr const char* kVerdicts = "0 skipped, 1 ok, 2 slow, 3 did not run, 4 hung, 5 wrong.";

void addWhole(Gauges& gauges, const Calibration& calibration) {
  const CheckStatus verdict = calibration.verdict();
  gauges.add("calibration_passed", "1 if it finished and nothing failed.", "",
             real(verdict == CheckStatus::kOk));
  gauges.add("calibration_finished", "0 while it runs, or if it crashed.", "",
             real(calibration.finished));
  gauges.add("calibration_verdict", kVerdicts, "", real(verdict));
  gauges.add("calibration_gpus_tested", "GPUs on which a workload ran.", "",
             real(gpusTested(calibration)));
  gauges.add("calibration_problems", "Failures that are no result's, such as a missing GPU.", "",
             real(calibration.problems.size()));
  gauges.add("calibration_warnings", "Findings that fail nothing.", "",
             real(calibration.warnings.size()));
  gauges.add("calibration_start_time_seconds", "When it started, in Unix time.", "",
             unixTime(calibration.started));
}

void addDevice(Gauges& gauges, const std::string& labels, const Device& device) {
  const Board& board = device.board;
  const Link& link = device.link;
  gauges.add("device_info", "What the device is.",
             labels + label("model", modelOf(device.info)) + label("pci", device.pci) +
                 label("driver", board.driver) + label("vbios", board.vbios) +
                 label("serial", board.serial),
             1);
  gauges.add("device_power_limit_watts", "The power limit.", labels, board.powerLimitWatts);
  gauges.add("device_link_generation", "Of PCIe, under load.", labels, real(link.generation));
  gauges.add("device_link_max_generation", "Of PCIe, at most.", labels, real(link.maxGeneration));
  gauges.add("device_link_width", "Lanes of PCIe, under load.", labels, real(link.width));
  gauges.add("device_link_max_width", "Lanes of PCIe, at most.", labels, real(link.maxWidth));
  for (const CounterFacts& facts : kCounters) {
    const std::string counter = labels + label("counter", facts.key);
    gauges.add("device_errors", "The driver's count, as last read.", counter,
               real(latestCount(device, facts)));
    gauges.add("device_new_errors", "Its rise during the calibration.", counter,
               real(addedCount(device, facts)));
  }
}

void addRow(Gauges& gauges, const std::string& ofDevice, const Row& row) {
  const std::string labels = ofDevice + label("workload", row.workload) +
                             label("variant", row.variant) +
                             label("size", std::to_string(row.size));
  const std::string withUnit = labels + label("unit", row.unit);
  const Telemetry& telemetry = row.telemetry;
  gauges.add("device_verdict", kVerdicts, ofDevice, real(row.verdict));
  gauges.add("workload_verdict", kVerdicts, labels, real(row.verdict));
  gauges.add("workload_rate", "The median, or the sustained rate.", withUnit, row.rate);
  gauges.add("workload_burst_rate", "The rate at the start of a sustained run.", withUnit,
             row.burstRate);
  gauges.add("workload_peak_ratio", "The rate over its peak.", labels, shareOfPeak(row));
  gauges.add("workload_spread_ratio", "From the first to the last decile, over the rate.", labels,
             row.spread);
  gauges.add("workload_clock_hertz", "The mean clock of the multiprocessors.", labels,
             telemetry.megahertz, 1e6);
  gauges.add("workload_memory_clock_hertz", "The mean clock of the memory.", labels,
             telemetry.memoryMegahertz, 1e6);
  gauges.add("workload_power_watts", "The highest power.", labels, telemetry.watts);
  gauges.add("workload_temperature_celsius", "The highest temperature.", labels, telemetry.celsius);
  gauges.add("workload_power_capped_seconds", "The time at the power limit.", labels,
             telemetry.powerCappedSeconds);
  gauges.add("workload_throttled_seconds", "The time held back by heat or the hardware's brake.",
             labels, telemetry.throttledSeconds);
}

}  // namespace

std::string toMetrics(const Calibration& calibration) {
  Gauges gauges;
  addWhole(gauges, calibration);
  for (std::size_t number = 0; number < calibration.devices.size(); ++number) {
    addDevice(gauges, labelsOf(calibration, number), calibration.devices[number]);
  }
  for (const Row& row : calibration.rows) addRow(gauges, labelsOf(calibration, row.device), row);
  return gauges.text();
}

}  // namespace bbp::calibration

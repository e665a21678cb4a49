#include "app/calibrate/report/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <utility>

namespace bbp::calibration {
namespace {

using DeviceSet = std::set<std::size_t>;

// "device 3", "devices 0-3, 7"
std::string listOf(const DeviceSet& devices) {
  constexpr std::size_t kMostRuns = 6;
  std::vector<std::string> runs;
  for (const std::size_t first : devices) {
    if (first > 0 && devices.contains(first - 1)) continue;
    std::size_t last = first;
    while (devices.contains(last + 1)) ++last;
    runs.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  if (runs.size() > kMostRuns) return counted(devices.size(), "device");
  return fmt::format("device{} {}", devices.size() == 1 ? "" : "s", fmt::join(runs, ", "));
}

// The value of `key` in a list that keeps the order of first appearance.
template <class Key, class Value>
Value& entry(std::vector<std::pair<Key, Value>>& list, const Key& key) {
  const auto found = std::ranges::find(list, key, &std::pair<Key, Value>::first);
  return found == list.end() ? list.emplace_back(key, Value()).second : found->second;
}

}  // namespace

Count latestCount(const Device& device, const CounterFacts& facts) {
  const Count after = device.errorsAfter.*facts.count;
  return after ? after : device.errorsBefore.*facts.count;
}

Count addedCount(const Device& device, const CounterFacts& facts) {
  const Count before = device.errorsBefore.*facts.count;
  const Count after = device.errorsAfter.*facts.count;
  if (!before || !after) return std::nullopt;
  return *after - std::min(*before, *after);  // a reset of the GPU clears some counters
}

std::string prefixed(double value) {
  constexpr std::array kPrefixes = {"", " k", " M", " G", " T", " P", " E"};
  for (const char* prefix : kPrefixes) {
    if (value < 999.5) {
      return fmt::format("{:.{}f}{}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, prefix);
    }
    if (prefix != kPrefixes.back()) value /= 1000;
  }
  return fmt::format("{:.3g}{}", value, kPrefixes.back());
}

std::string withUnit(double value, std::string_view unit) {
  const std::string figure = prefixed(value);
  const bool joins = figure.find(' ') != std::string::npos && (unit == "B/s" || unit == "FLOP/s");
  return fmt::format("{}{}{}", figure, joins ? "" : " ", unit);
}

std::string shortHost(const std::string& host) {
  constexpr std::size_t kMostBytes = 14;
  if (host.size() <= kMostBytes) return host;
  const bool isAddress = std::isdigit(static_cast<unsigned char>(host.front())) != 0;
  std::string label = isAddress ? host : host.substr(0, host.find('.', 1));
  if (label.size() <= kMostBytes) return label;
  // The hosts of a cluster differ at the end.
  return ".." + label.substr(label.size() - kMostBytes + 2);
}

std::string headlineOf(const Calibration& calibration) {
  const CheckStatus verdict = calibration.verdict();
  std::string text(name(verdict));
  if (!calibration.finished) {
    return verdict == CheckStatus::kDidNotRun ? "unfinished" : text + ", and unfinished";
  }
  if (gpusTested(calibration) > 0) return text;
  return text + (verdict == CheckStatus::kOk ? ", but" : ", and") + " no GPU was tested";
}

std::string summaryOf(const Calibration& calibration) {
  std::map<CheckStatus, std::size_t, std::greater<>> counts;
  DeviceSet failing;
  for (const Row& row : calibration.rows) {
    ++counts[row.verdict];
    if (failed(row)) failing.insert(row.device);
  }
  std::vector<std::string> parts;
  for (const auto& [verdict, count] : counts) {
    parts.push_back(fmt::format(
        "{} {}", parts.empty() ? counted(count, "result") : std::to_string(count), name(verdict)));
  }
  if (parts.empty()) parts.emplace_back("no results");
  std::string text = fmt::format("{} ({} on {}", headlineOf(calibration), fmt::join(parts, ", "),
                                 counted(calibration.devices.size(), "device"));
  if (!failing.empty()) text += "; " + listOf(failing) + " failed";
  if (!calibration.problems.empty()) {
    text += "; " + counted(calibration.problems.size(), "problem");
  }
  return text + ')';
}

std::vector<std::string> skipsOf(const Calibration& calibration) {
  std::vector<std::pair<std::pair<std::string, std::string>, DeviceSet>> byTitle;
  for (const Row& row : calibration.rows) {
    if (row.verdict != CheckStatus::kSkipped) continue;
    entry(byTitle, std::pair(row.label(), row.reason)).insert(row.device);
  }
  std::vector<std::pair<std::pair<std::string, DeviceSet>, std::vector<std::string>>> byCause;
  for (const auto& [key, devices] : byTitle) {
    entry(byCause, std::pair(key.second, devices)).push_back(key.first);
  }
  std::vector<std::string> lines;
  for (const auto& [cause, titles] : byCause) {
    const auto& [reason, devices] = cause;
    std::string& line = lines.emplace_back(fmt::to_string(fmt::join(titles, ", ")));
    if (devices.size() < calibration.devices.size()) line += " on " + listOf(devices);
    if (!reason.empty()) line += ": " + reason;
  }
  return lines;
}

}  // namespace bbp::calibration

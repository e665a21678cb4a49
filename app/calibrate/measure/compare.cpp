#include "app/calibrate/measure/compare.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/data/workloads.h"
#include "app/calibrate/measure/health.h"
#include "app/calibrate/measure/statistics.h"
#include "bbp/devices/describe.h"

namespace bbp::calibration {
namespace {

// Drivers report moments of throttling on sound devices.
constexpr double kLeastThrottledSeconds = 0.5;

// The squares reach about 70% of their peak on a sound H200, whatever the other options.
constexpr double kLeastShareOfSquaringPeak = 0.4;

// forgetJudgement() knows its own messages by these, in the files of every release.
constexpr std::string_view kBaseline = "the baseline";
constexpr std::string_view kNothingRan = "nothing ran, since every workload was skipped";

bool isOfHostLink(const Row& row) { return row.workload == factsOf(Workload::kHostLink).name; }

// Rates can be compared if they agree on model, workload, variant, size and revision, and on how
// many GPUs of the host shared its memory and its links.
using Kind =
    std::tuple<std::string, std::string, std::string, std::uint64_t, unsigned, std::ptrdiff_t>;

Kind kindOf(const Row& row, const Calibration& calibration) {
  const Device& device = calibration.devices.at(row.device);
  const bool shares = isOfHostLink(row) && row.revision != kRevisionInTurns;
  return {modelOf(device.info),
          row.workload,
          row.variant,
          row.size,
          row.revision,
          shares ? std::ranges::count(calibration.devices, device.host, &Device::host) : 1};
}

// With `burst`, a sustained row gives its burst rate, which compares with a short run's rate.
double rateOf(const Row& row, bool burst) {
  return burst && row.burstRate ? *row.burstRate : row.rate.value();
}

struct MedianRate {
  double rate;
  std::size_t devices;
};

std::map<Kind, MedianRate> mediansOf(const Calibration& calibration, bool burst) {
  std::map<Kind, std::vector<double>> rates;
  for (const Row& row : calibration.rows) {
    if (row.isSound()) rates[kindOf(row, calibration)].push_back(rateOf(row, burst));
  }
  std::map<Kind, MedianRate> medians;
  for (const auto& [kind, each] : rates) medians[kind] = {median(each), each.size()};
  return medians;
}

void compare(Row& row, double rate, double reference, double tolerance, std::string_view what) {
  if (rate >= reference * (1 - tolerance)) return;
  row.blame(CheckStatus::kSlow,
            fmt::format("{:.0f}% below {}", 100 * (1 - rate / reference), what));
}

void compareWithPeers(Calibration& calibration, bool hasBaseline) {
  const std::map<Kind, MedianRate> peers = mediansOf(calibration, false);
  std::map<std::string, std::set<std::string>> alone;  // labels, by model
  std::set<std::string> compared;
  for (Row& row : calibration.rows) {
    if (!row.isSound()) continue;
    const Kind kind = kindOf(row, calibration);
    const MedianRate reference = peers.at(kind);
    compare(row, rateOf(row, false), reference.rate, calibration.tolerance,
            "the median of its model");
    if (reference.devices > 1) compared.insert(std::get<0>(kind));
    if (reference.devices == 1 && !hasBaseline) alone[std::get<0>(kind)].insert(row.label());
  }
  for (const auto& [model, labels] : alone) {
    const std::string part =
        compared.contains(model) ? fmt::format(" at {}", fmt::join(labels, ", ")) : "";
    calibration.warnings.push_back(fmt::format(
        "the speed of {}{} is not judged, as it has no peer: --baseline FILE gives it one", model,
        part));
  }
}

// Whether the baseline has the model, but its release measured other work under this name, or
// may not have had the workload.
bool isOfAnotherRelease(const std::map<Kind, MedianRate>& baseline, const std::string& model,
                        const Row& row) {
  bool hasModel = false;
  for (const auto& [kind, rate] : baseline) {
    if (std::get<0>(kind) != model) continue;
    if (std::get<1>(kind) == row.workload) {
      return std::get<4>(kind) != row.revision || isOfHostLink(row);
    }
    hasModel = true;
  }
  return hasModel && (row.workload == factsOf(Workload::kMemory).name || isOfHostLink(row));
}

void compareWithBaseline(Calibration& calibration, const Calibration& baseline) {
  // A chip at its power limit slows down with time, which must not count against it.
  const bool burst =
      calibration.sustainedSeconds.has_value() != baseline.sustainedSeconds.has_value();
  const std::map<Kind, MedianRate> medians = mediansOf(baseline, burst);
  std::map<std::string, std::set<std::string>> lacking;  // labels, by model
  std::map<std::string, std::set<std::string>> changed;
  std::set<std::string> compared;
  for (Row& row : calibration.rows) {
    if (!row.isSound()) continue;
    const Kind kind = kindOf(row, calibration);
    if (const auto found = medians.find(kind); found != medians.end()) {
      compare(row, rateOf(row, burst), found->second.rate, calibration.tolerance, kBaseline);
      compared.insert(std::get<0>(kind));
    } else if (burst && isOfHostLink(row)) {
      lacking[std::get<0>(kind)].insert("host_link (give --seconds to both or to neither)");
    } else if (isOfAnotherRelease(medians, std::get<0>(kind), row)) {
      changed[std::get<0>(kind)].insert(row.label());
    } else {
      lacking[std::get<0>(kind)].insert(row.label());
    }
  }
  for (const auto& [model, labels] : changed) {
    calibration.warnings.push_back(
        fmt::format("{} on {}: not judged against the baseline, which lacks the workload or "
                    "measured other work: save a new one",
                    fmt::join(labels, ", "), model));
  }
  for (const auto& [model, labels] : lacking) {
    (compared.contains(model) ? calibration.warnings : calibration.problems)
        .push_back(fmt::format("the baseline has no rate of {} for {} at this size", model,
                               fmt::join(labels, ", ")));
  }
}

// These warnings need no peer, so they also find a host whose devices are all equally slow.
void warnOfThrottling(Calibration& calibration) {
  for (const Row& row : calibration.rows) {
    const Device& device = calibration.devices.at(row.device);
    const double throttled = row.telemetry.throttledSeconds.value_or(0);
    if (throttled >= kLeastThrottledSeconds) {
      calibration.warnings.push_back(onDevice(
          device, fmt::format("heat or the hardware's brake throttled it for {:.1f} s of {}",
                              throttled, row.label())));
    }
    const double share = shareOfPeak(row).value_or(1);
    if (row.workload.starts_with("square") && share < kLeastShareOfSquaringPeak) {
      calibration.warnings.push_back(onDevice(
          device, fmt::format("{} reaches only {:.0f}% of its peak: it may be shared, or its "
                              "clock held down",
                              row.workload, 100 * share)));
    }
  }
}

void findUnmeasured(Calibration& calibration) {
  std::vector<bool> tried(calibration.devices.size());
  for (const Row& row : calibration.rows) {
    if (row.verdict != CheckStatus::kSkipped) tried.at(row.device) = true;
  }
  for (std::size_t device = 0; device < tried.size(); ++device) {
    if (tried[device]) continue;
    calibration.problems.push_back(onDevice(calibration.devices[device], kNothingRan));
  }
}

}  // namespace

void compareSpeeds(Calibration& calibration, const std::optional<Calibration>& baseline) {
  compareWithPeers(calibration, baseline.has_value());
  if (baseline) compareWithBaseline(calibration, *baseline);
  std::ranges::move(healthWarningsOf(calibration), std::back_inserter(calibration.warnings));
  warnOfThrottling(calibration);
  if (calibration.finished) findUnmeasured(calibration);
  if (gpusTested(calibration) == 0) calibration.warnings.emplace_back("no GPU was tested");
}

void forgetJudgement(Calibration& calibration,
                     const std::function<bool(const Row&)>& canJudgeAgain) {
  calibration.warnings.clear();
  std::erase_if(calibration.problems, [](const std::string& problem) {
    return problem.starts_with(kBaseline) || problem.ends_with(kNothingRan);
  });
  for (Row& row : calibration.rows) {
    if (row.verdict != CheckStatus::kSlow || !row.rate || !canJudgeAgain(row)) continue;
    row.verdict = CheckStatus::kOk;
    row.reason.clear();
  }
}

bool isBelowBaseline(const Row& row) { return row.reason.ends_with(kBaseline); }

void requireEveryWorkload(Calibration& calibration) {
  std::map<std::string, std::string> whySkipped;
  for (const Row& row : calibration.rows) whySkipped.emplace(row.workload, row.reason);
  for (const Row& row : calibration.rows) {
    if (row.verdict != CheckStatus::kSkipped) whySkipped.erase(row.workload);
  }
  for (const auto& [workload, reason] : whySkipped) {
    calibration.problems.push_back(
        fmt::format("{} was asked for, but ran on no device: {}", workload, reason));
  }
}

std::vector<std::string> failuresOf(const Calibration& calibration, CheckStatus mildest) {
  // A device that cannot be opened fails every row alike, and gets one message for them.
  std::map<std::tuple<CheckStatus, std::size_t, std::string>, std::vector<std::string>> labels;
  std::set<int> ranks;
  std::vector<std::string> failures;
  for (const Row& row : calibration.rows) {
    if (row.verdict < mildest) continue;
    const Device& device = calibration.devices.at(row.device);
    if (failed(row)) labels[{row.verdict, row.device, row.reason}].push_back(row.label());
    if (!failedWithItsRank(row) || !ranks.insert(device.rank).second) continue;
    failures.push_back(
        onRank(device.host, device.rank, fmt::format("{}: {}", row.label(), row.reason)));
  }
  for (const auto& [failure, rows] : labels) {
    const auto& [verdict, device, reason] = failure;
    failures.push_back(
        onDevice(calibration.devices.at(device),
                 fmt::format("{}: {}: {}", fmt::join(rows, ", "), name(verdict), reason)));
  }
  return failures;
}

}  // namespace bbp::calibration

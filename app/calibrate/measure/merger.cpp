#include "app/calibrate/measure/merger.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/compare.h"
#include "bbp/devices/placement.h"
#include "bbp/util/text.h"

namespace bbp::calibration {
namespace {

std::string uniqueNameOf(const Device& device) {
  if (!device.info.uuid.empty()) return device.info.uuid;
  return fmt::format("{}\n{}\n{}", device.rank, device.pci, modelOf(device.info));
}

// A later pass does not undo a failure, since faults come and go. Slowness is judged afresh.
CheckStatus weightOf(const Row& row) {
  return row.verdict == CheckStatus::kSlow ? CheckStatus::kOk : row.verdict;
}

void keepBursts(Calibration& calibration) {
  for (Row& row : calibration.rows) {
    if (!row.burstRate) continue;
    row.rate = std::exchange(row.burstRate, std::nullopt);
    row.spread.reset();
  }
}

// By the rules of a job, as if each host had one rank that saw the GPUs of its files.
void findMissingGpus(Calibration& calibration, std::optional<int> expectedGpus) {
  std::map<std::string, GpuScan> byHost;
  for (const std::string& host : calibration.hosts)
    byHost[host].whyNone = "its calibration has none";
  for (const Device& device : calibration.devices) {
    if (device.isGpu())
      byHost[device.host].gpus.push_back({0, device.info.name, uniqueNameOf(device)});
  }
  if (byHost.empty()) return;
  std::vector<RankInfo> ranks;
  std::vector<GpuScan> scans;
  for (const auto& [host, scan] : byHost) {
    ranks.push_back({host, "", {0}});
    scans.push_back(scan);
  }
  const Placement placement =
      place({BackendChoice::kAuto, {}, {}, /*reportMissing=*/true, expectedGpus}, ranks, scans);
  std::ranges::copy(placement.missing, std::back_inserter(calibration.problems));
  std::ranges::copy(placement.warnings, std::back_inserter(calibration.warnings));
}

void warnOfAbsentWorkloads(Calibration& calibration) {
  std::map<std::string, std::set<std::size_t>> devicesOf;
  for (const Row& row : calibration.rows) devicesOf[row.workload].insert(row.device);
  for (const auto& [workload, devices] : devicesOf) {
    std::set<std::string> hosts;
    for (std::size_t device = 0; device < calibration.devices.size(); ++device) {
      if (!devices.contains(device)) hosts.insert(calibration.devices[device].host);
    }
    if (hosts.empty()) continue;
    calibration.warnings.push_back(
        fmt::format("{} was not measured on {}", workload, listed({hosts.begin(), hosts.end()})));
  }
}

}  // namespace

void Merger::addFile(const std::string& path) {
  try {
    add(path, loadCalibration(path));
  } catch (const std::runtime_error& error) {
    merged_.problems.emplace_back(error.what());
  }
}

void Merger::add(std::string name, Calibration calibration) {
  parts_.emplace_back(std::move(name), std::move(calibration));
}

Calibration Merger::result(std::optional<int> expectedGpus) && {
  std::set<std::optional<double>> lengths;
  for (const auto& [name, part] : parts_) {
    if (!part.rows.empty()) lengths.insert(part.sustainedSeconds);
  }
  if (lengths.size() == 1) merged_.sustainedSeconds = *lengths.begin();
  if (lengths.size() > 1) {
    merged_.warnings.emplace_back(
        "the files differ in --seconds, so only burst rates are compared");
  }
  for (auto& [name, part] : parts_) {
    const bool losesRates = lengths.size() > 1 && part.sustainedSeconds;
    // A device stays slow if what showed that is not at hand.
    forgetJudgement(part, [&](const Row& row) {
      return !losesRates && (hasBaseline_ || !isBelowBaseline(row));
    });
    if (losesRates) keepBursts(part);
    absorb(name, std::move(part));
  }
  listRows();
  findMissingGpus(merged_, expectedGpus);
  warnOfAbsentWorkloads(merged_);
  return std::move(merged_);
}

void Merger::absorb(const std::string& name, Calibration part) {
  if (merged_.started.empty() || part.started < merged_.started) merged_.started = part.started;
  merged_.finished = merged_.finished && part.finished;
  if (part.rows.empty() && part.problems.empty()) part.problems.emplace_back("it has no results");
  for (const std::string& problem : part.problems) {
    merged_.problems.push_back(fmt::format("{}: {}", name, problem));
  }
  for (std::size_t rank = 0; rank < part.hosts.size(); ++rank) {
    rankOf(part.hosts[rank], static_cast<int>(rank));
  }
  std::vector<std::size_t> entries;
  entries.reserve(part.devices.size());
  for (const Device& device : part.devices) entries.push_back(entryOf(device, part.started));

  for (Row& row : part.rows) {
    row.device = entries.at(row.device);
    const Work work{row.workload, row.variant, row.size};
    if (std::ranges::find(works_, work) == works_.end()) works_.push_back(work);
    const auto [found, isNew] = entries_[row.device].rows.try_emplace(work);
    DatedRow& kept = found->second;
    if (!isNew) repeated_.insert(row.device);
    if (isNew ||
        std::pair(weightOf(row), part.started) >= std::pair(weightOf(kept.row), kept.started)) {
      kept = {std::move(row), part.started};
    }
  }
}

int Merger::rankOf(const std::string& host, int rankInFile) {
  const auto [found, isNew] =
      ranks_.try_emplace({host, rankInFile}, static_cast<int>(ranks_.size()));
  if (isNew) merged_.hosts.push_back(host);
  return found->second;
}

std::size_t Merger::entryOf(Device device, const std::string& started) {
  device.rank = rankOf(device.host, device.rank);
  const auto [found, isNew] = entryByIdentity_.try_emplace(uniqueNameOf(device), entries_.size());
  if (isNew) entries_.emplace_back();
  if (Entry& entry = entries_[found->second]; started >= entry.started) {
    entry.device = std::move(device);
    entry.started = started;
  }
  return found->second;
}

void Merger::listRows() {
  for (const Entry& entry : entries_) merged_.devices.push_back(entry.device);
  for (const Work& work : works_) {
    for (Entry& entry : entries_) {
      if (auto node = entry.rows.extract(work))
        merged_.rows.push_back(std::move(node.mapped().row));
    }
  }
  if (repeated_.empty()) return;
  std::set<std::string> hosts;
  for (const std::size_t entry : repeated_) hosts.insert(entries_[entry].device.host);
  merged_.warnings.push_back(
      fmt::format("several files have results for {} on {}: a failure counts, or else the latest",
                  counted(repeated_.size(), "device"), listed({hosts.begin(), hosts.end()})));
}

}  // namespace bbp::calibration

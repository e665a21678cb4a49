#include "bbp/merge/stored_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/sample.h"
#include "bbp/plan/cost_model.h"
#include "bbp/util/text.h"

namespace bbp {

std::vector<const SumInFiles*> StoredRun::sums() const {
  std::vector<const SumInFiles*> present;
  if (first) present.push_back(&*first);
  if (second) present.push_back(&*second);
  return present;
}

bool StoredRun::auditOwed() const { return std::ranges::any_of(files, &StoredFile::auditOwed); }

bool StoredRun::finished() const {
  return !auditOwed() && (!first || first->gaps.empty()) && (!second || second->gaps.empty());
}

std::optional<std::string> StoredRun::conflict() const {
  for (const SumInFiles* sum : sums()) {
    if (!sum->conflict) continue;
    const auto& [where, culprits] = *sum->conflict;
    return fmt::format("these files disagree about the range {}:{}, so at least one is wrong: {}",
                       where.low, where.high, namesOf(culprits));
  }
  return std::nullopt;
}

Evidence StoredRun::evidence() const {
  Evidence found;
  found.workRemains = auditOwed();
  for (const SumInFiles* sum : sums()) {
    if (sum->conflict || !sum->gaps.empty()) {
      found.workRemains = found.workRemains || sum->second || !sum->coverages.empty();
    } else if (sum->range == wholeRange(sum->spec)) {
      (sum->second ? found.second : found.first) = WholeSum{sum->spec, sum->total};
    }
  }
  return found;
}

std::string StoredRun::namesOf(std::span<const std::size_t> indexes) const {
  constexpr std::size_t kMostNames = 20;
  std::vector<std::string> names;
  for (const std::size_t file : indexes) names.push_back(files[file].path);
  return listed(names, kMostNames);
}

void StoredRun::forEachRecord(const SumInFiles& sum, std::span<const FileRecord> pieces,
                              const std::function<void(const FileRecord&)>& visit) const {
  std::map<std::size_t, std::vector<Range>> rangesOfFile;  // a file's pieces come in order
  for (const FileRecord& piece : pieces) {
    if (piece.file == kSeveralFiles) {
      visit(piece);
    } else {
      rangesOfFile[piece.file].push_back(piece.range);
    }
  }
  for (const auto& [index, ranges] : rangesOfFile) {
    const StoredFile& file = files[index];
    RunState state = loadState(file.path).state;
    std::optional<StoredSum>& stored = sum.second ? state.second : state.first;
    if (!stored || stored->spec != sum.spec) {
      throw std::runtime_error(file.path + " was replaced while it was being read");
    }
    for (Record& record : stored->records) {
      const auto piece = std::ranges::upper_bound(ranges, record.range.low, {}, &Range::high);
      if (piece == ranges.end() || piece->low >= record.range.high) continue;
      record.device = file.inRun(record.device);
      visit({std::move(record), index, sum.second});
    }
  }
}

void StoredRun::dropSecondSum() {
  second.reset();
  secondPlanned = false;
  if (std::ranges::any_of(files, &StoredFile::hasFirst)) count = kMostDigitsOfRun;
  for (StoredFile& file : files) {
    if (file.hasFirst) count = std::min(count, file.count);
    if (!file.hasFirst) file.auditingAll = file.auditOwed = false;
    file.hasSecond = false;
  }
}

RecordChoice chooseRecords(const StoredRun& run, double fraction, std::uint64_t seed,
                           const std::optional<std::string>& host) {
  const auto isOfHost = [&](DeviceId device) { return run.devices[device].host == host; };
  const auto forEachCandidate = [&](const auto& visit) {
    for (const SumInFiles* sum : run.sums()) {
      const CostModel model(sum->spec);
      run.forEachRecord(*sum, sum->pieces, [&](const FileRecord& record) {
        const bool isCandidate =
            !host || (record.device == kSeveralDevices
                          ? std::ranges::any_of(run.files[record.file].devices, isOfHost)
                          : isOfHost(record.device));
        if (isCandidate) visit(record, model.cost(record.range));
      });
    }
  };
  double wholeCost = 0;
  if (host) {
    forEachCandidate([&](const FileRecord& /*record*/, double cost) { wholeCost += cost; });
  } else {  // without reading the files again
    for (const SumInFiles* sum : run.sums()) {
      const CostModel model(sum->spec);
      for (const Record& piece : sum->pieces) wholeCost += model.cost(piece.range);
    }
  }
  Sample<ChosenRecord> sample(fraction < 1 ? fraction : std::numeric_limits<double>::infinity(),
                              seed);
  std::uint64_t candidates = 0;
  forEachCandidate([&](const FileRecord& record, double cost) {
    sample.offer(cost / wholeCost, [&] { return ChosenRecord{record, cost / wholeCost}; });
    ++candidates;
  });
  return {sample.take(), candidates};
}

}  // namespace bbp

#include "bbp/merge/suspects.h"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "bbp/checkpoint/diagnosis.h"

namespace bbp {
namespace {

constexpr std::size_t kMostFiles = 20;

Interval twinMinusSum(const Share& share) { return -share.sum += share.twin.value(); }

// Over all files twin - sum has to be 0, so one file's is minus that of the rest.
std::optional<Interval> twinOffsetOf(const StoredSum& sum, const Share& total) {
  const Share own = sum.total();
  if (!sum.finished() || !own.twin) return std::nullopt;
  return -twinMinusSum(total).without(twinMinusSum(own));
}

std::vector<FileCoverage> likeliestFirst(std::vector<FileCoverage> coverages,
                                         const Diagnosis& diagnosis) {
  std::erase_if(coverages, [](const FileCoverage& coverage) { return coverage.range.empty(); });
  std::ranges::stable_sort(coverages, {}, [&](const FileCoverage& coverage) {
    const auto firstPlace = diagnosis.suspicionOf({coverage.range, {}}, true).place;
    return std::tuple(firstPlace, !coverage.implausible, coverage.audited);
  });
  return coverages;
}

}  // namespace

Suspects suspectsOf(const Collection& all, WhichSum which, const WholeSum& total) {
  const Diagnosis diagnosis(total.spec, total.share.twinMinusSum());
  const std::optional<Culprit>& culprit = diagnosis.culprit();
  const std::vector<FileCoverage> coverages = likeliestFirst(
      (which == &RunState::first ? all.first : all.second).value().coverages, diagnosis);
  Suspects suspects;
  for (const FileCoverage& coverage : coverages) {
    if (suspects.files.size() == kMostFiles) break;
    const RunState state = reload(all.files[coverage.file], total.spec, which);
    const StoredSum& sum = (state.*which).value();
    suspects.files.push_back({coverage.file, twinOffsetOf(sum, total.share)});
    if (!culprit || suspects.files.size() > 1) continue;
    const auto record = std::ranges::find_if(
        sum.records, [&](const Record& each) { return each.range.contains(culprit->number); });
    if (record == sum.records.end()) continue;
    suspects.record = {record->range, std::nullopt};
    if (record->device != kSeveralDevices) suspects.record->device = state.devices[record->device];
    // If it has been computed twice already, the fault may well be a multiple in another file.
    if (!record->audited) return suspects;
  }
  suspects.leftOut = coverages.size() - suspects.files.size();
  return suspects;
}

}  // namespace bbp

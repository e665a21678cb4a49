#include "bbp/merge/suspects.h"

#include <algorithm>
#include <map>
#include <utility>

namespace bbp {
namespace {

// Adds each file of `sum` that `isSuspect`.
template <class IsSuspect>
void addSuspects(const StoredRun& run, const SumInFiles& sum, IsSuspect isSuspect,
                 std::vector<Suspect>& suspects) {
  const bool twinShowsIt = &sum == sumFailingSelfCheck(run);
  const Diagnosis diagnosis(sum.spec, twinShowsIt ? sum.total.twinMinusSum() : std::nullopt);
  std::map<std::size_t, Suspect> likeliestOfFile;
  run.forEachRecord(sum, sum.pieces, [&](const FileRecord& record) {
    if (!isSuspect(record.file)) return;
    const bool trusted =
        record.device == kSeveralDevices || !run.devices[record.device].computedWrongly();
    const Suspect suspect{record, diagnosis.suspicionOf(record, trusted)};
    Suspect& kept = likeliestOfFile.try_emplace(record.file, suspect).first->second;
    if (suspect.suspicion < kept.suspicion) kept = suspect;
  });
  for (auto& [file, suspect] : likeliestOfFile) suspects.push_back(std::move(suspect));
}

}  // namespace

const SumInFiles* sumFailingSelfCheck(const StoredRun& run) {
  if (run.conflict() || run.certificate().selfCheck != false) return nullptr;
  return &(selfCheckOf(run.evidence().first) == false ? run.first : run.second).value();
}

std::vector<Suspect> suspectsOf(const StoredRun& run) {
  const bool conflicts = run.conflict().has_value();
  const SumInFiles* failing = sumFailingSelfCheck(run);
  const bool disagree = run.certificate().verified == false;
  std::vector<Suspect> suspects;
  for (const SumInFiles* sum : run.sums()) {
    const auto isSuspect = [&](std::size_t file) {
      if (conflicts) return sum->conflict && std::ranges::binary_search(sum->conflict->files, file);
      if (failing != nullptr) return sum == failing;
      return disagree || run.files[file].auditOwed;
    };
    addSuspects(run, *sum, isSuspect, suspects);
  }
  std::ranges::stable_sort(suspects, {}, &Suspect::suspicion);
  return suspects;
}

// Over all files twin - sum has to be 0, so one file's is minus that of the rest.
std::optional<Share> twinOffsetOf(const StoredRun& run, const Suspect& suspect) {
  const SumInFiles* sum = sumFailingSelfCheck(run);
  if (sum == nullptr) return std::nullopt;
  const std::size_t file = suspect.record.file;
  Share own = Share::zero(sum->spec.width);
  for (const FileRecord& piece : sum->pieces) {
    if (piece.file == file) own += piece.share;
  }
  const std::optional<Share> ofAll = sum->total.twinMinusSum();
  const std::optional<Share> ofFile = own.twinMinusSum();
  if (!ofAll || !ofFile || ofAll->agreesWith(Share::zero(sum->spec.width)) ||
      !std::ranges::find(sum->coverages, file, &FileCoverage::file)->finished) {
    return std::nullopt;
  }
  Share offset = -*ofAll;
  offset += *ofFile;
  offset.sum = -ofAll->sum.without(ofFile->sum);  // the same value, with the bound of the rest
  return offset;
}

}  // namespace bbp

#include "bbp/merge/suspects.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bbp/checkpoint/diagnosis.h"

namespace bbp {
namespace {

constexpr std::size_t kMostFiles = 20;

// Over all files twin - sum has to be 0, so one file's is minus that of the rest.
std::optional<Share> twinOffsetOf(const SumInFiles& sum, std::size_t file) {
  Share own = Share::zero(sum.spec.width);
  for (const FileRecord& piece : sum.pieces) {
    if (piece.file == file) own += piece.share;
  }
  const std::optional<Share> ofAll = sum.total.twinMinusSum();
  const std::optional<Share> ofFile = own.twinMinusSum();
  if (!ofAll || !ofFile || ofAll->agreesWith(Share::zero(sum.spec.width)) ||
      !std::ranges::find(sum.coverages, file, &FileCoverage::file)->finished) {
    return std::nullopt;
  }
  Share offset = -* ofAll += *ofFile;
  offset.sum = -ofAll->sum.without(ofFile->sum);  // the same value, with the bound of the rest
  return offset;
}

}  // namespace

Suspects suspectsOf(const StoredRun& run, const SumInFiles& sum) {
  const Diagnosis diagnosis(sum.spec, sum.total.twinMinusSum());
  std::map<std::size_t, std::pair<Suspicion, FileRecord>> likeliestOfFile;
  run.forEachRecord(sum, sum.pieces, [&](const FileRecord& record) {
    const bool trusted =
        record.device == kSeveralDevices || !run.devices[record.device].computedWrongly();
    const Suspicion suspicion = diagnosis.suspicionOf(record, trusted);
    const auto [kept, isNew] = likeliestOfFile.try_emplace(record.file, suspicion, record);
    if (suspicion < kept->second.first) kept->second = {suspicion, record};
  });
  std::multimap<Suspicion, const FileRecord*> ranked;
  for (const auto& [file, likeliest] : likeliestOfFile) {
    ranked.emplace(likeliest.first, &likeliest.second);
  }
  Suspects suspects;
  for (const auto& [suspicion, record] : ranked) {
    if (suspects.files.size() == kMostFiles) break;
    suspects.files.push_back({*record, twinOffsetOf(sum, record->file)});
    if (suspicion.place != 0 || suspects.files.size() > 1) continue;
    suspects.holdsCulprit = true;
    // If it has been computed twice already, the fault may well be a multiple in another file.
    if (!suspicion.audited) return suspects;
  }
  suspects.leftOut = ranked.size() - suspects.files.size();
  return suspects;
}

}  // namespace bbp

#include "bbp/merge/missing_work.h"

#include <algorithm>
#include <set>
#include <utility>

namespace bbp {
namespace {

// `gaps` is in order.
std::optional<Range> firstOverlap(const std::vector<Range>& gaps, Range range) {
  const auto gap = std::ranges::upper_bound(gaps, range.low, {}, &Range::high);
  if (gap == gaps.end() || gap->low >= range.high) return std::nullopt;
  return intersection(*gap, range);
}

// The part of `count` that holds `x`, which lies in the whole range.
Part partHolding(const SumSpec& spec, std::uint64_t x, std::uint32_t count) {
  std::uint32_t least = 1;
  std::uint32_t most = count;
  while (least < most) {
    const std::uint32_t middle = (least + most) / 2;
    if (partRange(spec, {middle, count}).high <= x) {
      least = middle + 1;
    } else {
      most = middle;
    }
  }
  return {least, count};
}

}  // namespace

MissingWork missingWorkOf(const SumInFiles& sum) {
  std::vector<FileRecord> known = sum.pieces;
  MissingWork missing;
  std::set<std::pair<std::uint64_t, std::uint64_t>> resumed;  // one of two copies is enough
  std::vector<FileCoverage> furthestFirst = sum.coverages;
  std::ranges::stable_sort(furthestFirst, std::greater{}, &FileCoverage::records);
  for (const FileCoverage& coverage : furthestFirst) {
    if (coverage.finished || !firstOverlap(sum.gaps, coverage.range)) continue;
    if (!resumed.emplace(coverage.range.low, coverage.range.high).second) continue;
    missing.filesToResume.push_back(coverage.file);
    known.push_back({{coverage.range, Share::zero(sum.spec.width)}});
  }
  std::ranges::sort(missing.filesToResume);
  missing.gaps = assemble(sum.spec, sum.range, known).gaps;
  for (const Record& record : known) {
    if (!missing.overlap) missing.overlap = firstOverlap(missing.gaps, record.range);
  }
  return missing;
}

std::vector<std::size_t> unfinishedFiles(const StoredRun& run) {
  std::set<std::size_t> files;
  for (const SumInFiles* sum : run.sums()) {
    for (const std::size_t file : missingWorkOf(*sum).filesToResume) files.insert(file);
  }
  for (std::size_t file = 0; file < run.files.size(); ++file) {
    if (run.files[file].auditOwed) files.insert(file);
  }
  return {files.begin(), files.end()};
}

std::vector<std::uint32_t> partCountsOf(const StoredRun& run) {
  std::set<std::uint32_t> counts;
  for (const StoredFile& file : run.files) {
    if (file.part) counts.insert(file.part->count);
  }
  return {counts.rbegin(), counts.rend()};
}

std::optional<PartSpan> partsFilling(const SumSpec& spec, Range gap,
                                     std::span<const std::uint32_t> partCounts) {
  for (const std::uint32_t count : partCounts) {
    const Part first = partHolding(spec, gap.low, count);
    const Part last = partHolding(spec, gap.high - 1, count);
    if (Range{partRange(spec, first).low, partRange(spec, last).high} == gap) {
      return PartSpan{first.index, last.index, count};
    }
  }
  return std::nullopt;
}

}  // namespace bbp

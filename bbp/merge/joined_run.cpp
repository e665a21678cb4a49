#include "bbp/merge/joined_run.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bbp/plan/cost_model.h"

namespace bbp {
namespace {

// Joins neighbours until at most `most` records are left, or none adjoin. They grow no larger than
// they must, for an audit to choose from.
void shrink(StoredSum& sum, std::size_t most) {
  std::ranges::sort(sum.records, {}, [](const Record& record) { return record.range.low; });
  const CostModel model(sum.spec);
  const double whole = model.cost(sum.range);
  for (const bool onlyAlike : {true, false}) {
    for (double largest = whole / static_cast<double>(most);
         sum.records.size() > most && largest < 4 * whole; largest *= 2) {
      std::size_t kept = 0;
      for (Record& record : std::span(sum.records).subspan(1)) {
        Record& last = sum.records[kept];
        const bool alike = last.device == record.device && last.audited == record.audited;
        if (last.range.high == record.range.low && (alike || !onlyAlike) &&
            model.cost({last.range.low, record.range.high}) <= largest) {
          last.join(record);
        } else {
          std::swap(sum.records[++kept], record);
        }
      }
      sum.records.resize(kept + 1);
    }
  }
}

StoredSum joinedSum(const StoredRun& run, const SumInFiles& files) {
  StoredSum sum{files.spec, files.range, {}};
  const std::size_t most = mostRecordsInFile(sum.spec.width);
  std::size_t room = 2 * most;
  run.forEachRecord(files, files.cover, [&](const Record& record) {
    sum.records.push_back(record);
    if (sum.records.size() < room) return;
    shrink(sum, most);
    room = sum.records.size() + most;
  });
  shrink(sum, most);
  if (!sum.finished() || !sum.total().agreesWith(files.total)) {
    throw std::runtime_error("a file was changed while it was being read");
  }
  return sum;
}

bool containsSum(const RunState& joined, const StoredSum& ours, const RunState& other,
                 const StoredSum& theirs) {
  if (ours.spec != theirs.spec) return false;
  std::vector<FileRecord> both;
  for (const Record& record : ours.records) both.push_back({record});
  const auto end = [](const Record& record) { return record.range.high; };
  for (const Record& record : theirs.records) {
    both.push_back({record});
    for (auto kept = std::ranges::upper_bound(ours.records, record.range.low, {}, end);
         kept != ours.records.end() && kept->range.low < record.range.high; ++kept) {
      if (record.share.twin && !kept->share.twin) return false;
      if (record.share.twinHash && !kept->share.twinHash) return false;
      if (kept->device == kSeveralDevices) continue;
      if (record.audited && !kept->audited) return false;
      if (record.device != kSeveralDevices && PlacedDevice(other.devices[record.device]) !=
                                                  PlacedDevice(joined.devices[kept->device])) {
        return false;
      }
    }
  }
  return !assemble(ours.spec, ours.range, both).conflict;
}

}  // namespace

RunState joinedRun(const StoredRun& run) {
  RunState state;
  static_cast<RunHeader&>(state) = run;
  state.secondPlanned = false;  // it needs no other file
  for (const SumInFiles* sum : run.sums()) {
    (sum->second ? state.second : state.first) = joinedSum(run, *sum);
  }
  return state;
}

bool containsWork(const RunState& joined, const RunState& other) {
  return !other.auditOwed() &&
         std::ranges::all_of(std::array{&RunState::first, &RunState::second}, [&](auto sum) {
           return !(other.*sum) ||
                  (joined.*sum && containsSum(joined, *(joined.*sum), other, *(other.*sum)));
         });
}

}  // namespace bbp

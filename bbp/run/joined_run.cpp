#include "bbp/run/joined_run.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bbp/schedule/ledger.h"

namespace bbp {
namespace {

using RangesByFile = std::map<std::size_t, std::set<std::pair<std::uint64_t, std::uint64_t>>>;

// The pieces that cover most without overlapping, and of those the ones with most twins.
RangesByFile bestCover(const std::vector<Piece>& unordered) {
  std::vector<const Piece*> pieces;
  pieces.reserve(unordered.size());
  for (const Piece& piece : unordered) pieces.push_back(&piece);
  const auto end = [](const Piece* piece) { return piece->range.high; };
  std::ranges::stable_sort(pieces, {}, end);
  const auto countBefore = [&](const Piece* piece) {
    return static_cast<std::size_t>(std::ranges::upper_bound(pieces, piece->range.low, {}, end) -
                                    pieces.begin());
  };
  // best[n] is what the first n pieces can cover: in all, and with twins.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> best(1);
  for (const Piece* piece : pieces) {
    auto with = best[countBefore(piece)];
    with.first += piece->range.size();
    if (piece->share.twin) with.second += piece->range.size();
    best.push_back(std::max(best.back(), with));
  }
  RangesByFile chosen;
  for (std::size_t n = pieces.size(); n > 0;) {
    if (best[n] == best[n - 1]) {
      --n;
      continue;
    }
    const Piece* piece = pieces[n - 1];
    chosen[piece->file].emplace(piece->range.low, piece->range.high);
    n = countBefore(piece);
  }
  return chosen;
}

// If only a subtraction makes the sum whole, one record stands for its gaps and what lies between.
void closeGaps(StoredSum& sum, Share total) {
  const std::vector<Range> gaps = sum.gaps();
  if (gaps.empty()) return;
  const Range span{gaps.front().low, gaps.back().high};
  std::erase_if(sum.records, [&](const Record& record) { return span.contains(record.range.low); });
  total += -sum.total();
  const auto place = std::ranges::partition_point(
      sum.records, [&](const Record& record) { return record.range.low < span.low; });
  sum.records.insert(place, Record{span, total, kSeveralDevices});
}

class Joiner {
 public:
  explicit Joiner(const Collection& all) : all_(&all) {
    for (const auto& [key, entry] : all.devices) ids_.emplace(key, DeviceId(ids_.size()));
  }

  StoredSum join(const CollectedSum& collected, WhichSum which,
                 const std::optional<WholeSum>& total) {
    StoredSum sum{collected.spec, wholeRange(collected.spec), {}};
    const CostModel model(sum.spec);
    // Records stay small, for an audit to choose from, and yet leave room in a file.
    const double largest =
        4 * model.cost(sum.range) / static_cast<double>(mostRecords(sum.spec.width));
    for (const auto& [file, ranges] : bestCover(collected.pieces)) {
      RunState state = reload(all_->files[file], sum.spec, which);
      for (const Start& start : state.starts) starts_.emplace(start.date, start.version);
      for (Record& record : (state.*which).value().records) {
        const auto after = ranges.upper_bound({record.range.low, ~std::uint64_t{0}});
        if (after == ranges.begin() || std::prev(after)->second < record.range.high) continue;
        record.device = idOf(state, record.device);
        if (sum.records.empty() || !continues(sum.records.back(), record) ||
            model.cost({sum.records.back().range.low, record.range.high}) > largest) {
          sum.records.push_back(std::move(record));
        } else {
          sum.records.back().range.high = record.range.high;
          sum.records.back().share += record.share;
        }
      }
    }
    std::ranges::sort(sum.records, {}, [](const Record& record) { return record.range.low; });
    if (total) closeGaps(sum, total->share);
    return sum;
  }

  // The latest, if there are too many.
  [[nodiscard]] std::vector<Start> starts() const {
    std::vector<Start> starts;
    std::size_t left = starts_.size();
    for (const auto& [date, version] : starts_) {
      if (left-- <= kMostStarts) starts.push_back({version, date});
    }
    return starts;
  }

 private:
  static bool continues(const Record& a, const Record& b) {
    return a.range.high == b.range.low && a.device == b.device && a.audited == b.audited &&
           a.share.twin.has_value() == b.share.twin.has_value();
  }

  // A device may have joined a running file since it was collected.
  [[nodiscard]] DeviceId idOf(const RunState& state, DeviceId device) const {
    if (device == kSeveralDevices) return device;
    const auto found = ids_.find(keyOf(state.devices[device]));
    return found == ids_.end() ? kSeveralDevices : found->second;
  }

  const Collection* all_;
  std::map<Collection::DeviceKey, DeviceId> ids_;
  std::set<std::pair<std::string, std::string>> starts_;  // date and version
};

void fitInFile(StoredSum& sum) {
  if (sum.records.size() <= mostRecords(sum.spec.width)) return;
  Ledger ledger({sum.spec, sum.range});
  for (Record& record : sum.records) ledger.add(std::move(record));
  sum = ledger.stored();
}

}  // namespace

RunState joinedRun(const Collection& all, const Merged& merged) {
  RunState state;
  state.position = all.position;
  state.count = all.count;
  state.method = all.method;
  state.formula = all.formula;
  state.hash = all.hash;
  state.drawnPrime = all.drawnPrime;
  state.seconds = all.seconds;
  state.auditingAll = std::ranges::any_of(all.files, &CollectedFile::auditingAll);
  for (const auto& [key, entry] : all.devices) state.devices.push_back(entry.device);
  Joiner joiner(all);
  if (all.first) {
    state.first = joiner.join(*all.first, &RunState::first, merged.evidence.first);
  } else {
    const Task sum = firstSum(requestFor(all));
    state.first = StoredSum{sum.spec, sum.range, {}};
  }
  if (all.second) {
    state.second = joiner.join(*all.second, &RunState::second, merged.evidence.second);
  }
  state.starts = joiner.starts();
  return state;
}

void fitInFile(RunState& state) {
  if (state.first) fitInFile(*state.first);
  if (state.second) fitInFile(*state.second);
}

Request requestFor(const Collection& all) {
  Request request;
  request.position = all.position;
  request.count = all.count;
  request.method = all.method;
  request.formula = all.formula;
  request.hash = all.hash;
  request.drawnPrime = all.drawnPrime;
  return request;
}

}  // namespace bbp

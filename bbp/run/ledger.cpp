#include "bbp/run/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace bbp {

void Ledger::add(Record record) {
  const Range range = record.range;
  if (range.empty() || overlaps(range)) {
    throw std::invalid_argument(
        fmt::format("the range {}:{} is empty or already counted", range.low, range.high));
  }
  total_ += record.share;
  const auto added = records_.emplace(range.low, std::move(record)).first;
  joinWithNext(added);
  if (added != records_.begin()) joinWithNext(std::prev(added));
}

std::vector<Record> Ledger::records() const {
  std::vector<Record> all;
  all.reserve(records_.size());
  for (const auto& [low, record] : records_) all.push_back(record);
  return all;
}

std::vector<Range> Ledger::gaps(Range within) const {
  std::vector<Range> gaps;
  for (const auto& [low, record] : records_) {
    const Range gap = intersection(within, {0, low});
    if (!gap.empty()) gaps.push_back(gap);
    within.low = std::max(within.low, record.range.high);
  }
  if (!within.empty()) gaps.push_back(within);
  return gaps;
}

bool Ledger::overlaps(Range range) const {
  const auto after = records_.lower_bound(range.high);
  return after != records_.begin() && std::prev(after)->second.range.high > range.low;
}

void Ledger::joinWithNext(Records::iterator first) {
  const auto second = std::next(first);
  if (second == records_.end()) return;
  Record& record = first->second;
  const Record& next = second->second;
  if (record.range.high != next.range.low || record.worker != next.worker) return;
  record.range.high = next.range.high;
  record.share += next.share;
  records_.erase(second);
}

}  // namespace bbp

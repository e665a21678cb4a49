#include "bbp/schedule/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace bbp {
namespace {

// Records stop growing at this share of the sum, so that a fault is cheap to repair.
constexpr double kLargestJoinedShare = 1.0 / 1024;

}  // namespace

Ledger::Ledger(const Task& whole, std::size_t room)
    : whole_(whole),
      model_(whole.spec),
      wholeCost_(model_.cost(whole.range)),
      room_(std::max(room, mostRecords(whole.spec.width))),
      compactAbove_(room_),
      total_(Share::zero(whole.spec.width)) {}

void Ledger::add(Record record, bool held) {
  const Range range = record.range;
  if (range.empty() || intersection(range, whole_.range) != range || overlaps(range)) {
    throw std::invalid_argument(fmt::format(
        "the range {}:{} is empty, outside the sum or already counted", range.low, range.high));
  }
  count(record);
  if (held) hold(range.low);
  joinWithSimilarNeighbours(records_.emplace(range.low, std::move(record)).first);
  keepStorable();
}

void Ledger::replace(Record record) {
  const auto place = records_.find(record.range.low);
  const Record old = std::exchange(place->second, std::move(record));
  held_.erase(old.range.low);
  if (!old.share.agreesWith(place->second.share)) {
    recount();
  } else if (place->second.audited && !old.audited) {
    auditedCost_ += model_.cost(old.range);
  }
  joinWithSimilarNeighbours(place);
  keepStorable();
}

void Ledger::releaseAll() {
  held_.clear();
  keepStorable();
}

void Ledger::remove(std::uint64_t low) {
  held_.erase(low);
  records_.erase(low);
  recount();
}

std::vector<Record> Ledger::records() const {
  std::vector<Record> all;
  all.reserve(records_.size());
  for (const auto& [low, record] : records_) all.push_back(record);
  return all;
}

bool Ledger::overlaps(Range range) const {
  const auto after = records_.lower_bound(range.high);
  return after != records_.begin() && std::prev(after)->second.range.high > range.low;
}

bool Ledger::touchesNext(Records::const_iterator first) const {
  const auto second = std::next(first);
  return second != records_.end() && first->second.range.high == second->first &&
         !held_.contains(first->first) && !held_.contains(second->first);
}

void Ledger::count(const Record& record) {
  total_ += record.share;
  covered_ += record.range.size();
  const double cost = model_.cost(record.range);
  cost_ += cost;
  if (record.audited) auditedCost_ += cost;
}

void Ledger::recount() {
  total_ = Share::zero(whole_.spec.width);
  covered_ = 0;
  cost_ = auditedCost_ = 0;
  for (const auto& [low, record] : records_) count(record);
}

void Ledger::joinWithSimilarNeighbours(Records::iterator record) {
  const auto joinIfSimilar = [this](Records::iterator first) {
    if (!touchesNext(first)) return;
    const Record& a = first->second;
    const Record& b = std::next(first)->second;
    if (a.device == b.device && a.audited == b.audited &&
        a.share.twin.has_value() == b.share.twin.has_value() &&
        a.share.isCoveredByTwin(whole_.spec) == b.share.isCoveredByTwin(whole_.spec) &&
        model_.cost({a.range.low, b.range.high}) <= kLargestJoinedShare * wholeCost_) {
      joinWithNext(first);
    }
  };
  joinIfSimilar(record);
  if (record != records_.begin()) joinIfSimilar(std::prev(record));
}

void Ledger::joinWithNext(Records::iterator first) {
  const auto second = std::next(first);
  first->second.join(second->second);
  records_.erase(second);
}

// A finished sum must meet the limit now: nothing will be added or released later.
void Ledger::keepStorable() {
  const bool finished = full() && held_.empty();
  while (records_.size() > (finished ? room_ : compactAbove_)) compact();
}

// Bounds the size of the file: joins the cheapest quarter of adjacent pairs, even of two devices.
void Ledger::compact() {
  std::vector<std::pair<double, std::uint64_t>> pairs;
  for (auto first = records_.begin(); first != records_.end(); ++first) {
    if (!touchesNext(first)) continue;
    const Range next = std::next(first)->second.range;
    pairs.emplace_back(model_.cost({first->first, next.high}), next.low);
  }
  std::ranges::sort(pairs);
  pairs.resize(std::min(pairs.size(), records_.size() / 4));
  for (const auto& [cost, low] : pairs) joinWithNext(std::prev(records_.find(low)));
  recount();
  // If gaps and held records left too little to join, do not try again at every record.
  compactAbove_ = std::max(room_, records_.size() + records_.size() / 16);
}

}  // namespace bbp

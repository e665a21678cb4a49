// The finished ranges of one sum. It is what guarantees that nothing is counted twice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "bbp/checkpoint/state.h"
#include "bbp/plan/cost_model.h"
#include "bbp/schedule/protocol.h"

namespace bbp {

class Ledger {
 public:
  // `whole` is the sum and the range that it is to cover. It has room for mostRecords(), or for
  // `room` records if that is more.
  explicit Ledger(const Task& whole, std::size_t room = 0);

  // Joins the record to neighbours of the same device, unless it is `held` apart for a recheck.
  // Throws, and changes nothing, for a wrong width or a range that is empty, outside or counted.
  void add(Record record, bool held = false);

  // These take the start of a record's range.
  void hold(std::uint64_t low) { held_.insert(low); }
  void remove(std::uint64_t low);

  // Puts `record` in the place of the held one with its range, and releases that. The total takes
  // in the twins that this brings only at recount().
  void replace(Record record);
  void releaseAll();

  // Adds up the records again, so that a fault in the running total is not blamed on them.
  void recount();

  [[nodiscard]] const Task& whole() const { return whole_; }
  [[nodiscard]] const CostModel& model() const { return model_; }
  [[nodiscard]] const Share& total() const { return total_; }
  [[nodiscard]] bool full() const { return covered_ == whole_.range.size(); }

  // Modelled costs: of the whole range, of all records, and of the audited records.
  [[nodiscard]] double wholeCost() const { return wholeCost_; }
  [[nodiscard]] double cost() const { return cost_; }
  [[nodiscard]] double auditedCost() const { return auditedCost_; }

  // In ascending order.
  [[nodiscard]] std::vector<Record> records() const;
  [[nodiscard]] StoredSum stored() const { return {whole_.spec, whole_.range, records()}; }
  [[nodiscard]] std::vector<Range> gaps() const { return stored().gaps(); }

 private:
  using Records = std::map<std::uint64_t, Record>;  // by range.low

  [[nodiscard]] bool overlaps(Range range) const;
  [[nodiscard]] bool touchesNext(Records::const_iterator first) const;
  void count(const Record& record);
  void joinWithSimilarNeighbours(Records::iterator record);
  void joinWithNext(Records::iterator first);
  void keepStorable();
  void compact();

  Task whole_;
  CostModel model_;
  double wholeCost_;
  std::size_t room_;
  std::size_t compactAbove_;
  Records records_;
  std::set<std::uint64_t> held_;

  Share total_;
  std::uint64_t covered_ = 0;
  double cost_ = 0;
  double auditedCost_ = 0;
};

}  // namespace bbp

// The finished ranges of one sum. It is what guarantees that nothing is counted twice.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "bbp/exact/interval.h"
#include "bbp/run/protocol.h"
#include "bbp/series/job.h"

namespace bbp {

struct Record {
  Range range;
  Share share;
  WorkerId worker = 0;

  bool operator==(const Record&) const = default;
};

class Ledger {
 public:
  explicit Ledger(int width) : total_{Interval(width)} {}

  // Joins the record to its neighbours if the same worker made them. Throws, and changes nothing,
  // if its range is empty or meets a recorded one, or if its width is not the ledger's.
  void add(Record record);

  [[nodiscard]] const Share& total() const { return total_; }

  // Both in ascending order.
  [[nodiscard]] std::vector<Record> records() const;
  [[nodiscard]] std::vector<Range> gaps(Range within) const;

 private:
  using Records = std::map<std::uint64_t, Record>;  // by range.low

  [[nodiscard]] bool overlaps(Range range) const;
  void joinWithNext(Records::iterator first);

  Records records_;
  Share total_;
};

}  // namespace bbp

// The units that have been given out and not yet answered. Several workers may hold one.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "bbp/schedule/protocol.h"

namespace bbp {

struct OpenUnit {
  Range range;
  bool rechecked = false;
  double due = 0;  // when the first answer is expected
  std::set<WorkerId> holders = {};
};

class OpenUnits {
 public:
  [[nodiscard]] bool empty() const { return units_.empty(); }

  // Call addHolder next.
  void open(Range range, bool rechecked) { units_[range.low] = {range, rechecked}; }

  void addHolder(Range range, WorkerId worker, double due);

  // Returns whether that was the last holder, in which case the unit is no longer open.
  bool removeHolder(Range range, WorkerId worker);

  OpenUnit close(Range range);

  // For a unit whose holder is overdue: takeOverdue gives it to one more worker.
  void markOverdue(Range range) { overdue_.insert(range.low); }
  std::optional<Range> takeOverdue(WorkerId worker);

  // The unit that gains most from one more holder: held by the fewest, then due last.
  [[nodiscard]] Range bestToRepeat() const { return units_.at(needs_.begin()->low).range; }

 private:
  struct Need {
    std::size_t holders;
    double minusDue;
    std::uint64_t low;

    auto operator<=>(const Need&) const = default;
  };

  static Need needOf(const OpenUnit& unit);

  std::map<std::uint64_t, OpenUnit> units_;  // by range.low
  std::set<Need> needs_;                     // one for each unit
  std::set<std::uint64_t> overdue_;
};

}  // namespace bbp

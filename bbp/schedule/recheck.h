// The computations of one record, and what they prove.
//
// Two different devices that agree settle it. A device that agrees only with itself may have made
// the same error twice. That counts only if no further device can be asked, and no other device
// has also repeated its own result.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "bbp/checkpoint/state.h"

namespace bbp {

struct Verdict {
  std::size_t id = 0;  // of the Recheck
  Record original;
  std::optional<Record> right;  // none if it cannot be settled
  std::vector<Record> wrong;    // the computations that differ from that

  [[nodiscard]] bool isBorneOut() const { return right && original.share.agreesWith(right->share); }
};

class Recheck {
 public:
  // `id` is the caller's. With `otherArithmetic`, no device uses its usual one.
  explicit Recheck(const Record& record, std::size_t id = 0, bool otherArithmetic = false)
      : id_(id), otherArithmetic_(otherArithmetic), computations_{record} {}

  [[nodiscard]] const Record& original() const { return computations_.front(); }
  [[nodiscard]] const Record& latest() const { return computations_.back(); }

  // Whether it has been computed again. A recheck that agrees the first time ends at once.
  [[nodiscard]] bool contested() const { return computations_.size() > 1; }
  [[nodiscard]] std::size_t timesComputedBy(DeviceId device) const;
  void add(DeviceId device, const Share& share) {
    computations_.push_back({original().range, share, device});
  }

  // Whether `device` should compute it next. `available` holds every device that could.
  [[nodiscard]] bool wants(DeviceId device, const std::set<DeviceId>& available) const;

  // So that a device does not repeat its own fault, it changes arithmetic after a disagreement.
  [[nodiscard]] bool wantsOtherArithmetic(DeviceId device) const {
    return otherArithmetic_ || (contested() && timesComputedBy(device) > 0);
  }

  // Nothing while it needs another computation.
  [[nodiscard]] std::optional<Verdict> verdict(const std::set<DeviceId>& available) const;

  // Takes one computation for right. It counts as audited if another agrees.
  [[nodiscard]] Verdict inFavourOf(Record right) const;

 private:
  [[nodiscard]] std::size_t devicesUsed() const;

  std::size_t id_;
  bool otherArithmetic_;
  std::vector<Record> computations_;
};

}  // namespace bbp

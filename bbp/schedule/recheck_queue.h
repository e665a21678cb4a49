// The rechecks under way: which wait for a device, and how far each device is with its own. A
// record can be far larger than a unit, so a device computes it piece by piece.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "bbp/plan/cost_model.h"
#include "bbp/schedule/protocol.h"
#include "bbp/schedule/recheck.h"

namespace bbp {

// IDs are not reused, so late answers match nothing.
using AttemptId = std::uint64_t;

// Whether something else shows that the latest computation is right, which spares a third.
using Witness = std::function<bool(const Recheck&)>;

class RecheckQueue {
 public:
  // One device's computation of one record.
  struct Attempt {
    Recheck recheck;
    DeviceId device;
    Range uncut;
    Share sum;
    std::uint64_t summed = 0;  // the size of the ranges in `sum`
    double startedAt = 0;
  };

  struct Piece {
    AttemptId attempt;
    Task task;
  };

  // `model` and `available`, the devices that can be asked, must outlive the queue.
  RecheckQueue(const SumSpec& spec, const CostModel& model, const std::set<DeviceId>& available,
               std::uint64_t seed);

  [[nodiscard]] bool idle() const { return !anyWaiting() && attempts_.empty(); }
  [[nodiscard]] bool anyWaiting() const { return !fresh_.empty() || !contested_.empty(); }
  [[nodiscard]] const std::map<AttemptId, Attempt>& attempts() const { return attempts_; }

  // Whether a disagreement awaits its verdict.
  [[nodiscard]] bool inDoubt() const;

  // They start in the order in which they come.
  void add(Recheck recheck);

  // Whether the device has an attempt with a piece to cut, after starting one if it can.
  bool findWorkFor(DeviceId device, double now);

  // `usual` is the arithmetic in which the device computes the sum; `automatic` is DeviceInfo's.
  Piece cutPiece(DeviceId device, double cost, Arithmetic usual, Arithmetic automatic);

  void accept(AttemptId id, Range range, const Share& share);

  // The recheck waits again, or starts again on `successor`.
  void abandon(AttemptId id, std::optional<DeviceId> successor = {}, double now = 0);

  // Ends a recheck that is settled, if there is one. `witness` may be empty.
  std::optional<Verdict> nextVerdict(const Witness& witness);

 private:
  void start(Recheck recheck, DeviceId device, double now);

  SumSpec spec_;
  const CostModel* model_;
  const std::set<DeviceId>* available_;
  std::mt19937_64 random_;
  std::deque<Recheck> fresh_;
  std::deque<Recheck> contested_;
  std::map<AttemptId, Attempt> attempts_;
  std::multimap<DeviceId, AttemptId> cutting_;  // the attempts with something uncut
  AttemptId nextId_ = 0;
};

}  // namespace bbp

#include "bbp/schedule/recheck_queue.h"

#include <algorithm>
#include <utility>

#include "bbp/plan/arithmetics.h"

namespace bbp {

RecheckQueue::RecheckQueue(const SumSpec& spec, const CostModel& model,
                           const std::set<DeviceId>& available, std::uint64_t seed)
    : spec_(spec), model_(&model), available_(&available), random_(seed) {}

bool RecheckQueue::inDoubt() const {
  return !contested_.empty() || std::ranges::any_of(attempts_, [](const auto& entry) {
    return entry.second.recheck.contested();
  });
}

void RecheckQueue::add(Recheck recheck) {
  (recheck.contested() ? contested_ : fresh_).push_back(std::move(recheck));
}

bool RecheckQueue::findWorkFor(DeviceId device, double now) {
  if (cutting_.contains(device)) return true;
  for (std::deque<Recheck>* waiting : {&contested_, &fresh_}) {
    const auto found = std::ranges::find_if(
        *waiting, [&](const Recheck& recheck) { return recheck.wants(device, *available_); });
    if (found == waiting->end()) continue;
    start(std::move(*found), device, now);
    waiting->erase(found);
    return true;
  }
  return false;
}

RecheckQueue::Piece RecheckQueue::cutPiece(DeviceId device, double cost, Arithmetic usual,
                                           Arithmetic automatic) {
  const auto cutting = cutting_.find(device);
  const AttemptId id = cutting->second;
  Attempt& attempt = attempts_.at(id);
  const Recheck& recheck = attempt.recheck;
  Task task{spec_, model_->take(attempt.uncut, cost)};
  task.spec.arithmetic = usual;
  // So that a device does not repeat its own fault, it splits the range differently.
  if (recheck.timesComputedBy(device) > 0 && task.range == recheck.original().range) {
    const double share = std::uniform_real_distribution(0.25, 0.75)(random_);
    task.range = model_->take(task.range, share * model_->cost(task.range));
  }
  if (recheck.wantsOtherArithmetic(device))
    task.spec.arithmetic = otherArithmetic(spec_, task.range, arithmeticInUse(usual, automatic));
  attempt.uncut.low = task.range.high;
  if (attempt.uncut.empty()) cutting_.erase(cutting);
  return {id, task};
}

void RecheckQueue::accept(AttemptId id, Range range, const Share& share) {
  Attempt& attempt = attempts_.at(id);
  attempt.sum += share;
  attempt.summed += range.size();
  if (attempt.summed < attempt.recheck.original().range.size()) return;
  attempt.recheck.add(attempt.device, attempt.sum);
  add(std::move(attempts_.extract(id).mapped().recheck));
}

void RecheckQueue::abandon(AttemptId id, std::optional<DeviceId> successor, double now) {
  Recheck recheck = std::move(attempts_.extract(id).mapped().recheck);
  std::erase_if(cutting_, [id](const auto& entry) { return entry.second == id; });
  if (successor) {
    start(std::move(recheck), *successor, now);
  } else {
    add(std::move(recheck));
  }
}

std::optional<Verdict> RecheckQueue::nextVerdict(const Witness& witness) {
  for (auto recheck = contested_.begin(); recheck != contested_.end(); ++recheck) {
    std::optional<Verdict> verdict = recheck->verdict(*available_);
    if (!(verdict && verdict->right) && witness && witness(*recheck)) {
      verdict = recheck->inFavourOf(recheck->latest());
    }
    if (!verdict) continue;
    contested_.erase(recheck);
    return verdict;
  }
  return std::nullopt;
}

void RecheckQueue::start(Recheck recheck, DeviceId device, double now) {
  const Range range = recheck.original().range;
  attempts_.emplace(nextId_,
                    Attempt{std::move(recheck), device, range, Share::zero(spec_.width), 0, now});
  cutting_.emplace(device, nextId_++);
}

}  // namespace bbp

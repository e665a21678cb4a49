#include "bbp/schedule/unit_sizer.h"

#include <algorithm>

namespace bbp {
namespace {

// A unit idles a GPU for about 0.3 ms and costs two messages, which favours long ones. Progress is
// seen, work kept and a fault repaired only by whole units, which favours short ones.
constexpr double kUsualUnitSeconds = 0.1;
constexpr double kUnitsInLongRun = 500;

// With many workers, units are longer still until the finish, to keep answers below this rate.
constexpr double kMostAnswersPerSecond = 2000;

// Near the finish, the two units that each worker holds add up to half of the backlog.
constexpr double kFinishDivisor = 4;

// A recheck adds about a millisecond of launches, so a run of under a second has none at 1%.
constexpr double kShortestRecheckSeconds = 0.008;

// A rechecked unit is short enough that each worker gets this many, and at most this share of
// others.
constexpr double kRechecksWanted = 8;
constexpr double kShareOfUnit = 0.25;

}  // namespace

double UnitSizer::unitSeconds() const {
  const double usual = std::max(kUsualUnitSeconds, runSeconds() / kUnitsInLongRun);
  const double quiet = static_cast<double>(workers_->working()) / kMostAnswersPerSecond;
  return std::max(std::min(usual, kLongestUnitSeconds), quiet);
}

UnitSizer::Unit UnitSizer::newUnit(WorkerId worker, double backlogCost) {
  double seconds = unitSeconds();
  if (workers_->working() > 1) {
    seconds = std::min(seconds, backlogCost / workers_->totalSpeed() / kFinishDivisor);
  }
  double cost = workers_->sizeNextUnit(worker, seconds);
  if (audit_ >= 1) return {cost, true};

  const double recheckSeconds =
      std::max(kShortestRecheckSeconds,
               std::min(audit_ * runSeconds() / kRechecksWanted, kShareOfUnit * unitSeconds()));
  Account& account = accounts_[worker];
  if (account.credit < account.jitter * std::min(cost, workers_->speed(worker) * recheckSeconds)) {
    account.credit += audit_ * cost;
    return {cost, false};
  }
  cost = std::min(cost, account.credit);
  account.credit -= (1 - audit_) * cost;
  account.jitter = std::uniform_real_distribution(0.5, 1.5)(random_);
  return {cost, true};
}

}  // namespace bbp

#include "bbp/schedule/recheck.h"

#include <algorithm>

namespace bbp {
namespace {

// Enough for two devices to compute it twice each, or four once each.
constexpr std::size_t kMostComputations = 4;

}  // namespace

std::size_t Recheck::timesComputedBy(DeviceId device) const {
  return static_cast<std::size_t>(std::ranges::count(computations_, device, &Record::device));
}

bool Recheck::wants(DeviceId device, const std::set<DeviceId>& available) const {
  if (computations_.size() >= kMostComputations) return false;
  const auto isUnused = [this](DeviceId id) { return timesComputedBy(id) == 0; };
  if (std::ranges::any_of(available, isUnused)) return isUnused(device);
  const std::size_t devices = devicesUsed();
  return devices <= 2 && timesComputedBy(device) < (devices == 1 ? 3U : 2U);
}

std::optional<Verdict> Recheck::verdict(const std::set<DeviceId>& available) const {
  if (!contested()) return std::nullopt;
  std::vector<const Record*> selfConfirmed;
  for (auto a = computations_.begin(); a != computations_.end(); ++a) {
    for (auto b = a + 1; b != computations_.end(); ++b) {
      if (!a->share.agreesWith(b->share)) continue;
      if (a->device != b->device || computations_.size() == 2) return inFavourOf(*a);
      selfConfirmed.push_back(&*a);
    }
  }
  const auto isWanted = [&](DeviceId device) { return wants(device, available); };
  if (available.empty() || std::ranges::any_of(available, isWanted)) return std::nullopt;
  if (selfConfirmed.size() == 1 && devicesUsed() <= 2) return inFavourOf(*selfConfirmed.front());
  return Verdict{id_, original(), std::nullopt, {}};
}

Verdict Recheck::inFavourOf(Record right) const {
  std::vector<Record> wrong;
  for (const Record& computation : computations_) {
    if (computation.share.agreesWith(right.share)) {
      right.share = computation.share;  // the latest, as one from an older format may lack twins
    } else {
      wrong.push_back(computation);
    }
  }
  right.audited = computations_.size() - wrong.size() > 1;
  return {id_, original(), right, wrong};
}

std::size_t Recheck::devicesUsed() const {
  std::set<DeviceId> devices;
  for (const Record& computation : computations_) devices.insert(computation.device);
  return devices.size();
}

}  // namespace bbp

#include "mpi/lockstep/lockstep.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <utility>

namespace bbp::mpi {

LockstepJob::LockstepJob(const JobOptions& options, const DeviceFactory& factory,
                         const MakeSteps& makeSteps)
    : Job(options, [&](bool firstOnHost) {
        return std::make_unique<StepRunner>(factory,
                                            startScan(factory, options.devices, firstOnHost),
                                            makeSteps, std::min(options.timeout / 10, Seconds(1)));
      }) {
  // A step cannot be cancelled.
  shutdownTimeout_ = options.timeout;
  stopsPromptly_ = false;
}

Placement LockstepJob::start() {
  Placement placement = startRanks();
  if (stopToken().stop_requested()) throw StoppedWhileStarting();
  for (const PlacedDevice& device : placement.devices) {
    active_.insert(rankOfDevice_.size());
    rankOfDevice_.push_back(static_cast<std::size_t>(device.rank));
    hostOfDevice_.push_back(device.host);
  }
  return placement;
}

std::vector<StepResult> LockstepJob::take(std::size_t step) {
  return takeOn(Awaited(active_), step);
}

std::vector<StepResult> LockstepJob::takeInTurns(std::size_t step, const Awaited& chosen) {
  std::map<std::string, std::size_t> nextTurn;
  std::map<std::size_t, Awaited> turns;
  for (const std::size_t device : active_) {
    if (chosen.empty() || chosen.contains(device))
      turns[nextTurn[hostOfDevice_[device]]++].insert(device);
  }
  std::vector<StepResult> results;
  for (const auto& [turn, devices] : turns) {
    std::ranges::move(takeOn(devices, step), std::back_inserter(results));
  }
  std::ranges::sort(results, {}, &StepResult::device);
  return results;
}

std::vector<StepResult> LockstepJob::takeOn(const Awaited& devices, std::size_t step) {
  if (devices.empty()) return {};
  interrupted_ = stopToken().stop_requested();
  if (interrupted_) return {};
  std::vector<StepResult> results = withRanks([&](RankGroup& ranks) {
    // Rank 0 comes last, because its devices' threads may take the core from this one.
    for (auto device = devices.rbegin(); device != devices.rend(); ++device) {
      ranks.send(rankOfDevice_[*device], StepOrder{*device, step});
    }
    return collect(ranks, devices, step);
  });
  std::ranges::sort(results, {}, &StepResult::device);
  for (const StepResult& result : results) {
    const bool hung = result.status == CheckStatus::kHung;
    if (hung) hungRanks_.insert(rankOfDevice_[result.device]);
    if (hung || !result.opened) active_.erase(result.device);
  }
  return results;
}

std::vector<StepResult> LockstepJob::collect(RankGroup& ranks, Awaited awaited, std::size_t step) {
  const Seconds timeout = options().timeout;
  std::vector<StepResult> results;
  for (Stopwatch waited; !awaited.empty();) {
    std::optional<Envelope> reply =
        ranks.receive(kPollInterval, rankOfDevice_[*awaited.rbegin()] != kLeader);
    interrupted_ = stopToken().stop_requested();
    if (interrupted_) return {};
    if (const auto* progress = reply ? std::get_if<StepProgress>(&reply->message) : nullptr) {
      if (awaited.contains(progress->device)) waited = {};
    } else if (reply) {
      auto& result = std::get<StepResult>(reply->message);
      // A device that was given up in an earlier step may still answer.
      if (awaited.erase(result.device) > 0) results.push_back(std::move(result));
    } else if (waited.seconds() >= timeout.count() && options().mayTimeOut(Stage::kStep, awaited)) {
      break;
    }
  }
  for (const std::size_t device : awaited) {
    results.push_back({device, step, CheckStatus::kHung,
                       fmt::format("no answer within {:g} s", timeout.count())});
  }
  return results;
}

}  // namespace bbp::mpi

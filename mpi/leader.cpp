#include "mpi/leader.h"

#include <exception>
#include <set>
#include <stdexcept>
#include <utility>

#include "bbp/run/naming.h"
#include "bbp/run/run.h"
#include "mpi/placement.h"

namespace bbp::mpi {
namespace {

void announce(const Placement& placement, const Observer& observer) {
  if (observer.warning) {
    for (const std::string& warning : placement.warnings) observer.warning(warning);
  }
  if (observer.note) {
    for (const std::string& note : placement.notes) observer.note(note);
  }
}

}  // namespace

Leader::Leader(Session& session, Devices& devices, std::stop_source stop)
    : session_(&session), devices_(&devices), stop_(std::move(stop)), sites_(session.size()) {}

void Leader::setUp(const DeviceRequest& wanted, const Site& site, const Observer& observer) {
  sites_ = gather(site, session_->size() - 1);
  const std::vector<GpuSurvey> surveys = wanted.backend == BackendChoice::kCpu
                                             ? std::vector<GpuSurvey>(sites_.size())
                                             : gatherSurveys();
  const Placement placement = place(wanted, sites_, surveys);
  announce(placement, observer);

  std::vector<std::unique_ptr<Backend>> backends = appoint(placement.roles);
  workers_ = gatherWorkers(readyWith(backends));
  transport_.emplace(*session_, std::move(backends), workers_, stop_);
}

Result Leader::run(const Request& request, const Observer& observer) {
  Result result = runOnWorkers(request, transport_.value(), workers_, observer);
  result.ranks = static_cast<int>(session_->size());
  return result;
}

// Late answers and further failures no longer matter, but they must be received.
std::vector<std::size_t> Leader::dismiss(Seconds patience) {
  std::set<std::size_t> present;
  for (std::size_t rank = 1; rank < session_->size(); ++rank) {
    session_->send(rank, Farewell{});
    present.insert(rank);
  }
  const Stopwatch waited;
  const auto left = [&] { return patience - Seconds(waited.seconds()); };
  const auto ownHaveStopped = [&](Seconds wait) {
    return !transport_ || transport_->stopOwn(wait);
  };
  const bool stoppedAtOnce = ownHaveStopped(Seconds::zero());
  while (!present.empty()) {
    const std::optional<Envelope> envelope = session_->receive(left());
    if (!envelope) break;
    if (std::holds_alternative<Farewell>(envelope->message)) present.erase(envelope->sender);
  }
  if (!stoppedAtOnce && !ownHaveStopped(left())) present.insert(kLeader);
  return {present.begin(), present.end()};
}

std::vector<GpuSurvey> Leader::gatherSurveys() {
  const std::vector<std::size_t> surveyors = surveyorsOf(sites_);
  std::size_t asked = 0;
  for (std::size_t rank = 1; rank < sites_.size(); ++rank) {
    if (surveyors[rank] != rank) continue;
    session_->send(rank, SurveyRequest{});
    ++asked;
  }
  session_->flush();
  std::vector<GpuSurvey> surveys = gather(devices_->survey(), asked);
  for (std::size_t rank = 0; rank < sites_.size(); ++rank) surveys[rank] = surveys[surveyors[rank]];
  return surveys;
}

// Returns this rank's back ends, opened while the followers open theirs.
std::vector<std::unique_ptr<Backend>> Leader::appoint(const std::vector<Role>& roles) {
  WorkerId nextWorker = roles[kLeader].workers();
  for (std::size_t rank = 1; rank < roles.size(); ++rank) {
    session_->send(rank, Appointment{roles[rank], nextWorker});
    nextWorker += roles[rank].workers();
  }
  session_->flush();
  try {
    return devices_->open(roles[kLeader]);
  } catch (const std::exception& error) {
    throw std::runtime_error(onRank(hostOf(kLeader), 0, error.what()));
  }
}

std::vector<WorkerReport> Leader::gatherWorkers(const Ready& own) {
  const std::vector<Ready> ready = gather(own, sites_.size() - 1);
  std::vector<WorkerReport> workers;
  for (std::size_t rank = 0; rank < sites_.size(); ++rank) {
    for (const DeviceInfo& device : ready[rank].devices) {
      workers.push_back({static_cast<int>(rank), sites_[rank].host, device});
    }
  }
  return workers;
}

template <class Body>
std::vector<Body> Leader::gather(const Body& own, std::size_t senders) {
  std::vector<Body> bodies(session_->size());
  bodies[kLeader] = own;
  while (senders > 0) {
    Envelope envelope = session_->receive();
    if (const auto* failure = std::get_if<RankFailure>(&envelope.message)) {
      throw std::runtime_error(failure->description);
    }
    if (std::holds_alternative<StopRequest>(envelope.message)) {
      stop_.request_stop();
    } else {
      bodies[envelope.sender] = std::get<Body>(std::move(envelope.message));
      --senders;
    }
  }
  return bodies;
}

}  // namespace bbp::mpi

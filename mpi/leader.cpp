#include "mpi/leader.h"

#include <exception>
#include <stdexcept>
#include <utility>

#include "bbp/run/naming.h"
#include "bbp/run/run.h"
#include "mpi/cluster_transport.h"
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

Result Leader::lead(const Request& request, const DeviceRequest& wanted, const Site& site,
                    const Observer& observer) {
  Result result;
  try {
    result = setUpAndRun(request, wanted, site, observer);
  } catch (...) {
    dismissFollowers();
    throw;
  }
  dismissFollowers();
  result.ranks = static_cast<int>(session_->size());
  return result;
}

Result Leader::setUpAndRun(const Request& request, const DeviceRequest& wanted, const Site& site,
                           const Observer& observer) {
  const std::vector<Site> sites = gather(site, session_->size() - 1);
  const std::vector<GpuSurvey> surveys = wanted.backend == BackendChoice::kCpu
                                             ? std::vector<GpuSurvey>(sites.size())
                                             : gatherSurveys(sites);
  const Placement placement = place(wanted, sites, surveys);
  announce(placement, observer);

  std::vector<std::unique_ptr<Backend>> backends = appoint(placement.roles, site);
  std::vector<WorkerReport> workers = gatherWorkers(sites, readyWith(backends));
  ClusterTransport transport(*session_, std::move(backends), workers);
  return runOnWorkers(request, transport, std::move(workers), observer);
}

std::vector<GpuSurvey> Leader::gatherSurveys(const std::vector<Site>& sites) {
  const std::vector<std::size_t> surveyors = surveyorsOf(sites);
  std::size_t asked = 0;
  for (std::size_t rank = 1; rank < sites.size(); ++rank) {
    if (surveyors[rank] != rank) continue;
    session_->send(rank, SurveyRequest{});
    ++asked;
  }
  session_->flush();
  std::vector<GpuSurvey> surveys = gather(devices_->survey(), asked);
  for (std::size_t rank = 0; rank < sites.size(); ++rank) surveys[rank] = surveys[surveyors[rank]];
  return surveys;
}

// Returns this rank's back ends, opened while the followers open theirs.
std::vector<std::unique_ptr<Backend>> Leader::appoint(const std::vector<Role>& roles,
                                                      const Site& site) {
  WorkerId nextWorker = roles[kLeader].workers();
  for (std::size_t rank = 1; rank < roles.size(); ++rank) {
    session_->send(rank, Appointment{roles[rank], nextWorker});
    nextWorker += roles[rank].workers();
  }
  session_->flush();
  try {
    return devices_->open(roles[kLeader]);
  } catch (const std::exception& error) {
    throw std::runtime_error(onRank(site.host, 0, error.what()));
  }
}

std::vector<WorkerReport> Leader::gatherWorkers(const std::vector<Site>& sites, const Ready& own) {
  const std::vector<Ready> ready = gather(own, sites.size() - 1);
  std::vector<WorkerReport> workers;
  for (std::size_t rank = 0; rank < sites.size(); ++rank) {
    for (const DeviceInfo& device : ready[rank].devices) {
      workers.push_back({static_cast<int>(rank), sites[rank].host, device});
    }
  }
  return workers;
}

// Late answers and further failures no longer matter, but they must be received.
void Leader::dismissFollowers() {
  for (std::size_t rank = 1; rank < session_->size(); ++rank) session_->send(rank, Farewell{});
  for (std::size_t present = session_->size() - 1; present > 0;) {
    if (std::holds_alternative<Farewell>(session_->receive().message)) --present;
  }
}

template <class Body>
std::vector<Body> Leader::gather(const Body& own, std::size_t senders) {
  std::vector<Body> bodies(session_->size());
  bodies[kLeader] = own;
  for (; senders > 0; --senders) {
    Envelope envelope = session_->receive();
    if (const auto* failure = std::get_if<RankFailure>(&envelope.message)) {
      throw std::runtime_error(failure->description);
    }
    bodies[envelope.sender] = std::get<Body>(std::move(envelope.message));
  }
  return bodies;
}

}  // namespace bbp::mpi

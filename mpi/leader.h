// Rank 0: it places the ranks on devices, coordinates the run, and ends it for all.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "bbp/run/request.h"
#include "mpi/devices.h"
#include "mpi/session.h"

namespace bbp::mpi {

class Leader {
 public:
  Leader(Session& session, Devices& devices) : session_(&session), devices_(&devices) {}

  // However it ends, the followers have been dismissed.
  Result lead(const Request& request, const DeviceRequest& wanted, const Site& site,
              const Observer& observer);

 private:
  Result setUpAndRun(const Request& request, const DeviceRequest& wanted, const Site& site,
                     const Observer& observer);
  std::vector<GpuSurvey> gatherSurveys(const std::vector<Site>& sites);
  std::vector<std::unique_ptr<Backend>> appoint(const std::vector<Role>& roles, const Site& site);
  std::vector<WorkerReport> gatherWorkers(const std::vector<Site>& sites, const Ready& own);
  void dismissFollowers();

  // By rank: `own`, and a message from each of `senders` followers.
  template <class Body>
  std::vector<Body> gather(const Body& own, std::size_t senders);

  Session* session_;
  Devices* devices_;
};

}  // namespace bbp::mpi

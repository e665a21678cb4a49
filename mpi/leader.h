// Rank 0: it places the ranks on devices, coordinates the run, and ends it for all.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "bbp/run/request.h"
#include "mpi/cluster_transport.h"
#include "mpi/devices.h"
#include "mpi/session.h"

namespace bbp::mpi {

class Leader {
 public:
  // It passes on to `stop` the requests of other ranks.
  Leader(Session& session, Devices& devices, std::stop_source stop);

  // Returns when every device of the job is ready.
  void setUp(const DeviceRequest& wanted, const Site& site, const Observer& observer);

  Result run(const Request& request, const Observer& observer);

  // Ends the work of every rank, however far it came. Returns those that had not stopped after
  // `patience`: then neither this object nor the session can be destroyed without hanging.
  std::vector<std::size_t> dismiss(Seconds patience);

  [[nodiscard]] const std::string& hostOf(std::size_t rank) const { return sites_.at(rank).host; }

 private:
  std::vector<GpuSurvey> gatherSurveys();
  std::vector<std::unique_ptr<Backend>> appoint(const std::vector<Role>& roles);
  std::vector<WorkerReport> gatherWorkers(const Ready& own);

  // By rank: `own`, and a message from each of `senders` followers.
  template <class Body>
  std::vector<Body> gather(const Body& own, std::size_t senders);

  Session* session_;
  Devices* devices_;
  std::stop_source stop_;
  std::vector<Site> sites_;  // by rank
  std::vector<WorkerReport> workers_;
  std::optional<ClusterTransport> transport_;
};

}  // namespace bbp::mpi

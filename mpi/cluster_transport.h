// Rank 0's way to every worker of the job: its own directly, and the others through MPI.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "bbp/run/local_transport.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"
#include "mpi/session.h"

namespace bbp::mpi {

class ClusterTransport final : public Transport {
 public:
  // `workers` is in the order of the ranks, so it begins with `ownBackends`.
  ClusterTransport(Session& session, std::vector<std::unique_ptr<Backend>> ownBackends,
                   const std::vector<WorkerReport>& workers);

  void send(const Order& order) override;

  // Throws if another rank has failed.
  std::optional<Reply> receive(Seconds patience) override;

 private:
  std::optional<Reply> pollFollowers();

  Session* session_;
  LocalTransport own_;
  std::vector<std::size_t> rankOfWorker_;
};

}  // namespace bbp::mpi

#include "mpi/cluster_transport.h"

#include <stdexcept>
#include <utility>

namespace bbp::mpi {

ClusterTransport::ClusterTransport(Session& session,
                                   std::vector<std::unique_ptr<Backend>> ownBackends,
                                   const std::vector<WorkerReport>& workers)
    : session_(&session), own_(std::move(ownBackends)) {
  for (const WorkerReport& worker : workers) {
    rankOfWorker_.push_back(static_cast<std::size_t>(worker.rank));
  }
}

void ClusterTransport::send(const Order& order) {
  const std::size_t rank = rankOfWorker_.at(order.worker);
  if (rank == kLeader) {
    own_.send(order);
  } else {
    session_->send(rank, order);
  }
}

std::optional<Reply> ClusterTransport::receive(Seconds patience) {
  // Spare ranks have nothing to say, so they cost the run nothing.
  if (rankOfWorker_.back() == kLeader) return own_.receive(patience);

  if (std::optional<Reply> reply = own_.receive(Seconds::zero())) return reply;
  const Stopwatch waited;
  while (true) {
    if (std::optional<Reply> reply = pollFollowers()) return reply;
    if (std::optional<Reply> reply = own_.receive(session_->pollInterval())) return reply;
    if (waited.seconds() >= patience.count()) return std::nullopt;
  }
}

std::optional<Reply> ClusterTransport::pollFollowers() {
  std::optional<Envelope> envelope = session_->poll();
  if (!envelope) return std::nullopt;
  Message& message = envelope->message;
  if (auto* answer = std::get_if<Answer>(&message)) return std::move(*answer);
  if (auto* failure = std::get_if<WorkerFailure>(&message)) return std::move(*failure);
  throw std::runtime_error(std::get<RankFailure>(message).description);
}

}  // namespace bbp::mpi

#include "bbp/run/local_transport.h"

#include <algorithm>
#include <utility>

namespace bbp {

LocalTransport::LocalTransport(std::vector<std::unique_ptr<Backend>> backends, WorkerId firstWorker)
    : firstWorker_(firstWorker) {
  for (std::unique_ptr<Backend>& backend : backends) {
    workers_.emplace_back(firstWorker + workers_.size(), std::move(backend),
                          [this](Reply reply) { post(std::move(reply)); });
  }
}

LocalTransport::~LocalTransport() {
  for (Worker& worker : workers_) worker.requestStop();
}

void LocalTransport::send(const Order& order) {
  Worker& worker = workers_.at(order.worker - firstWorker_);
  if (order.action == Action::kCompute) {
    worker.enqueue(order.task);
  } else {
    worker.cancel(order.task);
  }
}

std::optional<Reply> LocalTransport::receive(Seconds patience) {
  std::unique_lock lock(mutex_);
  // Even a wait of no time would go through the kernel.
  if (patience > Seconds::zero()) {
    posted_.wait_for(lock, patience, [this] { return !replies_.empty(); });
  }
  if (replies_.empty()) return std::nullopt;
  Reply reply = std::move(replies_.front());
  replies_.pop_front();
  return reply;
}

bool LocalTransport::stop(Seconds patience) {
  for (Worker& worker : workers_) worker.requestStop();
  const Stopwatch waited;
  return std::ranges::all_of(workers_, [&](const Worker& worker) {
    return worker.endsWithin(patience - Seconds(waited.seconds()));
  });
}

void LocalTransport::post(Reply reply) {
  {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(std::move(reply));
  }
  posted_.notify_one();
}

}  // namespace bbp

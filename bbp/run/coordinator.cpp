#include "bbp/run/coordinator.h"

#include <stdexcept>
#include <utility>

#include "bbp/run/naming.h"
#include "bbp/run/scheduler.h"

namespace bbp {

Coordinator::Coordinator(Transport& transport, std::vector<WorkerReport> workers)
    : transport_(&transport), workers_(std::move(workers)) {}

Share Coordinator::sum(const Task& whole, ProgressMeter& meter) {
  const Stopwatch clock;
  Scheduler scheduler(whole, Ledger(whole.job.width), devices());
  send(scheduler.start(clock.seconds()));
  while (!scheduler.done()) {
    if (const std::optional<Reply> reply = transport_->receive(ProgressMeter::kPeriod)) {
      send(scheduler.accept(answerIn(*reply), clock.seconds()));
    }
    meter.update(scheduler.costDone(), scheduler.ledger().total().count);
  }
  for (WorkerId id = 0; id < workers_.size(); ++id) workers_[id].units += scheduler.unitsDone(id);
  return scheduler.ledger().total();
}

std::vector<DeviceInfo> Coordinator::devices() const {
  std::vector<DeviceInfo> devices;
  devices.reserve(workers_.size());
  for (const WorkerReport& worker : workers_) devices.push_back(worker.device);
  return devices;
}

const Answer& Coordinator::answerIn(const Reply& reply) const {
  if (const auto* failure = std::get_if<WorkerFailure>(&reply)) {
    const WorkerReport& worker = workers_.at(failure->worker);
    throw std::runtime_error(
        onRank(worker.host, worker.rank, onDevice(worker.device, failure->cause)));
  }
  return std::get<Answer>(reply);
}

void Coordinator::send(const std::vector<Order>& orders) {
  for (const Order& order : orders) transport_->send(order);
}

}  // namespace bbp

#include "tests/bbp/schedule/simulation.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <set>
#include <stdexcept>
#include <utility>

#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

constexpr double kLongestSilence = 1e5;

// The workers and the network. Every message takes the same time, so none overtakes another.
class Fleet final : public Transport {
 public:
  Fleet(const SumSpec& spec, const std::vector<SimulatedWorker>& workers,
        const Conditions& conditions, Outcome& outcome)
      : model_(spec),
        workers_(workers),
        latency_(conditions.latency),
        keepsOrders_(conditions.keepsOrders),
        outcome_(&outcome),
        queues_(workers.size()),
        finishes_(workers.size()) {}

  [[nodiscard]] double now() const override { return now_; }

  void send(const Order& order) override {
    orders_.emplace_back(now_ + latency_, order);
    ++outcome_->messages;
    if (keepsOrders_) outcome_->orders.push_back(order);
  }

  std::optional<Reply> receive(Seconds timeout) override {
    const double until = now_ + timeout.count();
    if (until > outcome_->seconds + kLongestSilence) throw std::logic_error("the run is stuck");
    for (;;) {
      const double order = orders_.empty() ? kNever : orders_.front().first;
      const double finish = events_.empty() ? kNever : events_.begin()->first;
      const double reply = replies_.empty() ? kNever : replies_.front().first;
      now_ = std::min({order, finish, reply, until});
      if (now_ == order) {
        handle(takeFront(orders_));
      } else if (now_ == finish) {
        answer(events_.begin()->second);
      } else if (now_ == reply) {
        ++outcome_->messages;
        outcome_->seconds = now_;
        return takeFront(replies_);
      } else {
        return std::nullopt;
      }
    }
  }

 private:
  template <class Message>
  static Message takeFront(std::deque<std::pair<double, Message>>& queue) {
    Message message = std::move(queue.front().second);
    queue.pop_front();
    return message;
  }

  void handle(const Order& order) {
    std::deque<Task>& queue = queues_[order.worker];
    if (order.action == Action::kCompute) {
      queue.push_back(order.task);
      if (queue.size() == 1) begin(order.worker);
    } else if (!queue.empty() && queue.front() == order.task) {
      end(order.worker);
    } else {
      std::erase(queue, order.task);
    }
  }

  void answer(WorkerId id) {
    const SimulatedWorker& worker = workers_[id];
    const Task task = queues_[id].front();
    Share share = fakeShare(task.spec, task.range);
    if (worker.errs && worker.errs(task)) share.sum += fakeShare(task.spec, {0, ++errors_}).sum;
    replies_.emplace_back(now_ + latency_, now_ >= worker.failsAt
                                               ? Reply(WorkerFailure{id, "on fire"})
                                               : Answer{id, task, share, secondsOfFront(id)});
    end(id);
  }

  [[nodiscard]] double secondsOfFront(WorkerId id) const {
    return workers_[id].secondsPerUnit +
           model_.cost(queues_[id].front().range) / workers_[id].speed;
  }

  void begin(WorkerId id) {
    finishes_[id] = now_ + secondsOfFront(id);
    if (finishes_[id] < workers_[id].hangsAt) events_.emplace(finishes_[id], id);
  }

  void end(WorkerId id) {
    events_.erase({finishes_[id], id});
    queues_[id].pop_front();
    if (!queues_[id].empty()) begin(id);
  }

  CostModel model_;
  std::vector<SimulatedWorker> workers_;
  double latency_;
  bool keepsOrders_;
  Outcome* outcome_;
  std::vector<std::deque<Task>> queues_;
  std::vector<double> finishes_;
  std::set<std::pair<double, WorkerId>> events_;
  std::deque<std::pair<double, Order>> orders_;
  std::deque<std::pair<double, Reply>> replies_;
  double now_ = 0;
  std::uint64_t errors_ = 0;
};

double capacity(const std::vector<SimulatedWorker>& workers, double seconds) {
  double total = 0;
  for (const SimulatedWorker& worker : workers) {
    total += worker.speed * std::min({seconds, worker.hangsAt, worker.failsAt});
  }
  return total;
}

}  // namespace

std::vector<DeviceId> Outcome::named(const std::string& words) const {
  std::set<DeviceId> devices;
  for (const std::string& warning : warnings) {
    if (!warning.starts_with("host ") || warning.find(words) == std::string::npos) continue;
    devices.insert(static_cast<DeviceId>(std::stoul(warning.substr(warning.find(' ')))));
  }
  return {devices.begin(), devices.end()};
}

Outcome simulate(const Ledger& ledger, const std::vector<SimulatedWorker>& workers,
                 const Conditions& conditions) {
  std::vector<WorkerReport> members;
  for (const SimulatedWorker& worker : workers) {
    members.push_back({{0, std::to_string(members.size()), worker.device}});
  }
  Outcome outcome{ledger};
  Fleet fleet(ledger.whole().spec, workers, conditions, outcome);
  RunState run;
  run.auditingAll = conditions.audit.ofNewWork >= 1;
  Coordinator coordinator(fleet, members, run.devices,
                          [&](const std::string& text) { outcome.warnings.push_back(text); });
  const auto heartbeat = [&](bool /*inDoubt*/) {
    if (conditions.onHeartbeat) conditions.onHeartbeat(outcome.ledger);
    return true;
  };
  try {
    const Ending ending =
        Completion(outcome.ledger, run, coordinator, conditions.audit, heartbeat).finish();
    outcome.disputed = ending == Ending::kDisputed;
    outcome.unrepaired = ending == Ending::kUnrepaired;
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).find("no device has answered") == std::string::npos) throw;
    outcome.stalled = true;
  }
  outcome.efficiency = (ledger.wholeCost() - ledger.cost()) / capacity(workers, outcome.seconds);
  outcome.rechecked = coordinator.rechecked();
  outcome.repaired = coordinator.repaired();
  for (DeviceId id = 0; id < workers.size(); ++id) {
    if (run.devices[id].computedWrongly()) outcome.struck.push_back(id);
    if (coordinator.workers()[id].retired) outcome.retired.push_back(id);
  }
  return outcome;
}

Task wholeSum(std::uint64_t position, Method method) {
  const SumSpec spec{position, method};
  return {spec, wholeRange(spec)};
}

SimulatedWorker simulatedGpu(double speed) { return {fakeGpu("GPU"), speed}; }

}  // namespace bbp::test

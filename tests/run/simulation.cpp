#include "tests/run/simulation.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <iterator>
#include <set>
#include <stdexcept>
#include <utility>

#include "bbp/plan/cost_model.h"
#include "bbp/run/scheduler.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

class Fleet {
 public:
  Fleet(const Job& job, const std::vector<SimulatedWorker>& workers)
      : model_(job), workers_(workers), queues_(workers.size()), finishes_(workers.size()) {}

  [[nodiscard]] double now() const { return now_; }

  void obey(const Order& order) {
    std::deque<Task>& queue = queues_[order.worker];
    if (order.action == Action::kCompute) {
      queue.push_back(order.task);
      if (queue.size() == 1) begin(order.worker);
    } else if (queue.front() == order.task) {
      end(order.worker);
    } else {
      std::erase(queue, order.task);
    }
  }

  Answer nextAnswer() {
    if (events_.empty()) throw std::logic_error("the scheduler left every worker idle");
    const auto [time, worker] = *events_.begin();
    now_ = time;
    const Task task = queues_[worker].front();
    Answer answer{worker, task, fakeShare(task.job, task.range), secondsOfFront(worker)};
    end(worker);
    return answer;
  }

 private:
  [[nodiscard]] double secondsOfFront(WorkerId id) const {
    return workers_[id].secondsPerUnit +
           model_.cost(queues_[id].front().range) / workers_[id].speed;
  }

  void begin(WorkerId worker) {
    finishes_[worker] = now_ + secondsOfFront(worker);
    events_.emplace(finishes_[worker], worker);
  }

  void end(WorkerId worker) {
    events_.erase({finishes_[worker], worker});
    queues_[worker].pop_front();
    if (!queues_[worker].empty()) begin(worker);
  }

  CostModel model_;
  std::vector<SimulatedWorker> workers_;
  std::vector<std::deque<Task>> queues_;
  std::vector<double> finishes_;
  std::set<std::pair<double, WorkerId>> events_;
  double now_ = 0;
};

}  // namespace

Outcome simulate(const Task& whole, const Ledger& ledger,
                 const std::vector<SimulatedWorker>& workers) {
  std::vector<DeviceInfo> devices;
  double totalSpeed = 0;
  for (const SimulatedWorker& worker : workers) {
    devices.push_back(worker.device);
    totalSpeed += worker.speed;
  }
  Scheduler scheduler(whole, ledger, devices);
  Fleet fleet(whole.job, workers);
  std::vector<Order> orders = scheduler.start(0);
  for (std::size_t obeyed = 0; !scheduler.done();) {
    while (obeyed < orders.size()) fleet.obey(orders[obeyed++]);
    const Answer answer = fleet.nextAnswer();
    std::ranges::copy(scheduler.accept(answer, fleet.now()), std::back_inserter(orders));
  }
  return {scheduler.ledger(), fleet.now(), scheduler.costDone() / totalSpeed / fleet.now(), orders};
}

}  // namespace bbp::test

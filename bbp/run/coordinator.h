// The event loop between the scheduler and the workers. It sleeps while they compute.
#pragma once

#include <vector>

#include "bbp/run/progress_meter.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"

namespace bbp {

class Coordinator {
 public:
  // `workers` describes those that `transport` reaches, by WorkerId.
  Coordinator(Transport& transport, std::vector<WorkerReport> workers);

  // Throws if a worker fails, naming its host, rank and device.
  Share sum(const Task& whole, ProgressMeter& meter);

  // With the units of every sum so far.
  [[nodiscard]] const std::vector<WorkerReport>& workers() const { return workers_; }

 private:
  [[nodiscard]] std::vector<DeviceInfo> devices() const;
  [[nodiscard]] const Answer& answerIn(const Reply& reply) const;
  void send(const std::vector<Order>& orders);

  Transport* transport_;
  std::vector<WorkerReport> workers_;
};

}  // namespace bbp

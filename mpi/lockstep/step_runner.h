// One rank's part in a lockstep job: each of its devices takes the steps on a thread of its own.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "bbp/devices/devices.h"
#include "bbp/util/queue.h"
#include "mpi/message_handler.h"
#include "mpi/task_thread.h"

namespace bbp::mpi {

// Takes one step on one device, and returns what it found. It is made, called and destroyed on the
// thread that opened the device, where a GPU is the current one.
using StepFunction = std::function<nlohmann::json(std::size_t step)>;
using MakeSteps = std::function<StepFunction(std::unique_ptr<Backend>)>;

class StepRunner final : public MessageHandler {
 public:
  // A step's heartbeats reach rank 0 at most once in `progressInterval`.
  StepRunner(DeviceFactory factory, std::shared_future<GpuScan> scan, MakeSteps makeSteps,
             Seconds progressInterval)
      : factory_(std::move(factory)),
        scan_(std::move(scan)),
        makeSteps_(std::move(makeSteps)),
        progressInterval_(progressInterval) {}

  void handle(const Message& message) override;

 private:
  struct Device {
    StepFunction takeStep;  // empty until the device is open
    std::future<void> closed;
    TaskThread thread;
  };

  StepResult take(const StepOrder& order, StepFunction& takeStep);

  [[nodiscard]] bool hasDevices() const override { return assignment_.assigned.size() > 0; }
  std::optional<Message> nextDeviceReport(Seconds timeout) override;
  bool stopDevices(Seconds timeout) override;

  DeviceFactory factory_;
  std::shared_future<GpuScan> scan_;
  MakeSteps makeSteps_;
  Seconds progressInterval_;
  DeviceAssignment assignment_;
  BlockingQueue<Message> reports_;
  std::map<std::size_t, Device> devices_;  // last, because their threads use the others
};

}  // namespace bbp::mpi

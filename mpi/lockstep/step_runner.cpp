#include "mpi/lockstep/step_runner.h"

#include <algorithm>
#include <exception>

#include "bbp/cuda/sticky_error.h"
#include "bbp/util/error.h"
#include "bbp/util/heartbeat.h"

namespace bbp::mpi {

void StepRunner::handle(const Message& message) {
  if (std::holds_alternative<ScanRequest>(message)) {
    replyLater([this] { return scan_.get(); });
  } else if (const auto* assignment = std::get_if<DeviceAssignment>(&message)) {
    assignment_ = *assignment;
  } else {
    const auto order = std::get<StepOrder>(message);
    Device& device = devices_[order.device];
    device.thread.post([this, order, &device] { reports_.post(take(order, device.takeStep)); });
  }
}

StepResult StepRunner::take(const StepOrder& order, StepFunction& takeStep) {
  Stopwatch silence;
  const HeartbeatListener listener([&] {
    if (silence.seconds() < progressInterval_.count()) return;
    reports_.post(StepProgress{order.device});
    silence = {};
  });
  StepResult result{order.device, order.step, CheckStatus::kDidNotRun};
  try {
    if (!takeStep) {
      const std::size_t index = order.device - assignment_.firstDevice;
      takeStep = makeSteps_(openDevice(factory_, assignment_.assigned, index));
    }
    result.value = takeStep(order.step);
    result.status = CheckStatus::kOk;
  } catch (const cuda::StickyError& error) {
    result.cause = error.what();
    if (assignment_.assigned.gpus.size() > 1) result.cause.append("; ").append(cuda::kStickyAdvice);
  } catch (const std::exception& error) {
    result.cause = std::string(causeOf(error));
  } catch (...) {
    result.cause = "an error of an unknown kind";
  }
  result.opened = takeStep != nullptr;
  return result;
}

std::optional<Message> StepRunner::nextDeviceReport(Seconds timeout) {
  return reports_.receive(timeout);
}

bool StepRunner::stopDevices(Seconds timeout) {
  for (auto& entry : devices_) {
    Device& device = entry.second;
    if (device.closed.valid()) continue;
    device.closed = device.thread.post([&device] { device.takeStep = nullptr; });
  }
  const Stopwatch waited;
  return std::ranges::all_of(devices_, [&](const auto& entry) {
    return endsWithin(entry.second.closed, timeout - Seconds(waited.seconds()));
  });
}

}  // namespace bbp::mpi

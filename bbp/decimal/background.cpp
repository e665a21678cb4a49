#include "bbp/decimal/background.h"

#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace bbp::decimal {

void runInBackground(const Monitor& monitor, OnStop onStop, std::function<void(StepStatus&)> step) {
  constexpr std::chrono::milliseconds kInterval(100);
  const auto status = std::make_shared<StepStatus>();
  std::packaged_task<void()> task([status, step = std::move(step)] { step(*status); });
  std::future<void> result = task.get_future();
  std::jthread thread(std::move(task));
  try {
    do {
      if (monitor.progress) monitor.progress(status->done());
      if (monitor.stop.stop_requested()) throw Stopped();
    } while (result.wait_for(kInterval) != std::future_status::ready);
  } catch (...) {
    status->cancel();
    if (onStop == OnStop::kDetach) thread.detach();
    throw;
  }
  result.get();
}

}  // namespace bbp::decimal

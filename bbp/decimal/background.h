// Runs a long step on another thread, so that the caller's can report progress and notice a stop.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <stop_token>

namespace bbp::decimal {

class Stopped : public std::exception {};

// The caller's side.
struct Monitor {
  std::stop_token stop;
  std::function<void(double done)> progress;  // optional
};

// The step's side. Any thread may use it.
class StepStatus {
 public:
  // `done` is from 0 to 1. Throws Stopped if the result is no longer wanted.
  void reach(double done) {
    if (cancelled_) throw Stopped();
    done_ = done;
  }

  void cancel() { cancelled_ = true; }
  [[nodiscard]] double done() const { return done_; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> done_ = 0;
};

enum class OnStop {
  kWait,    // for the step's next reach()
  kDetach,  // for a step that may be long in getting there. It must own all that it uses.
};

// Throws what `step` throws, or Stopped.
void runInBackground(const Monitor& monitor, OnStop onStop, std::function<void(StepStatus&)> step);

}  // namespace bbp::decimal

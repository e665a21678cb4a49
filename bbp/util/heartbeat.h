// Lets long work show a watchdog that it goes on. Whoever runs the work installs a listener on its
// thread, so that the layers between need not pass one down.
#pragma once

#include <functional>
#include <utility>

namespace bbp {

// Hears the heartbeats of the thread that makes it, until it is destroyed.
class HeartbeatListener {
 public:
  explicit HeartbeatListener(std::function<void()> onBeat)
      : onBeat_(std::move(onBeat)), outer_(std::exchange(current(), this)) {}
  HeartbeatListener(const HeartbeatListener&) = delete;
  HeartbeatListener& operator=(const HeartbeatListener&) = delete;
  ~HeartbeatListener() { current() = outer_; }

 private:
  friend void heartbeat();

  static HeartbeatListener*& current() {
    thread_local HeartbeatListener* listener = nullptr;
    return listener;
  }

  std::function<void()> onBeat_;
  HeartbeatListener* outer_;
};

// Call it when a piece of work has ended, never while waiting for one: that would hide a hang.
inline void heartbeat() {
  if (const HeartbeatListener* listener = HeartbeatListener::current()) listener->onBeat_();
}

}  // namespace bbp

// Reads a sequence on a thread of its own, while the devices compute.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <stop_token>

#include "bbp/util/time.h"
#include "bbp/verify/options.h"
#include "bbp/verify/plan.h"

namespace bbp::verify {

// Nothing else may use the sequence until finish() has returned, or this is gone.
class BackgroundRead {
 public:
  // It reads as far as the plan hashes, or else to the end.
  explicit BackgroundRead(const Plan& plan);
  BackgroundRead(const BackgroundRead&) = delete;
  BackgroundRead& operator=(const BackgroundRead&) = delete;
  ~BackgroundRead() { stop_.request_stop(); }

  // Waits, and asks `goOn` ten times a second. False if that said no. Throws what the read threw.
  bool finish(const std::function<bool(const HostProgress&)>& goOn);

 private:
  formats::Span span_;
  Stopwatch clock_;
  std::stop_source stop_;
  std::atomic<std::uint64_t> digits_ = 0;
  std::future<void> done_;  // last, since its destructor waits for the thread
};

}  // namespace bbp::verify

#include "bbp/verify/background_read.h"

namespace bbp::verify {

BackgroundRead::BackgroundRead(const Plan& plan) : span_(plan.span) {
  if (!plan.hashes.empty()) span_.last = plan.hashes.front().last;
  const bool toTheEnd = span_.last == plan.span.last;
  done_ = std::async(std::launch::async, [this, toTheEnd, sequence = plan.parsed.sequence] {
    const formats::ReadControl control{
        stop_.get_token(), [this](std::uint64_t last) { digits_ = last + 1 - span_.first; }};
    if (toTheEnd) {
      sequence->readAll(control);
    } else {
      sequence->hash(span_.first, span_.last, control);
    }
  });
}

bool BackgroundRead::finish(const std::function<bool(const HostProgress&)>& goOn) {
  while (done_.wait_for(Seconds(0.1)) != std::future_status::ready) {
    const std::uint64_t digits = digits_;
    const double fraction = static_cast<double>(digits) / static_cast<double>(span_.count());
    if (!goOn({clock_.seconds(), digits, fraction})) stop_.request_stop();
  }
  done_.get();
  return !stop_.stop_requested();
}

}  // namespace bbp::verify

#include "bbp/verify/session.h"

#include <fmt/format.h>

#include "bbp/util/text.h"
#include "bbp/verify/stored_runs.h"

namespace bbp::verify {
namespace {

constexpr double kMostUnaskedSeconds = 60;

Request withStop(Request request, const std::stop_token& stop) {
  request.stop = stop;
  return request;
}

}  // namespace

Session::Session(const Options& options, const Devices& devices, const Listener& listener,
                 const std::stop_token& stop)
    : options_(&options),
      devices_(&devices),
      listener_(&listener),
      runs_(withStop(options.common, stop), devices.run) {}

void Session::computePlanned(Verdict& verdict, std::size_t count) {
  while (verdict.runs.size() < count && !stopped()) {
    verdict.runs.push_back(runs_.compute(verdict.plan.runs.at(verdict.runs.size()).request));
  }
}

Computed Session::computeMore(const Plan& plan, std::uint64_t position, std::uint64_t count,
                              bool hash) {
  Request common = runs_.common();
  common.verify = false;
  common.drawnPrime = plan.modulus.value_or(0);
  Request request = requestInSeries(common, position, count, hash);
  avoidOtherPrime(request);
  return runs_.compute(request);
}

Status Session::statusAfterMismatch(Computed& run) {
  if (!run.confirmed.has_value() && !stopped()) {
    note(fmt::format("a mismatch: confirming the run at position {} with the other formula",
                     run.request.position));
    runs_.confirm(run);
  }
  if (run.inDoubt()) return Status::kInDoubt;
  return run.confirmed.has_value() ? Status::kDiffers : Status::kUnfinished;
}

bool Session::maySearch(double seconds, Location& location) {
  if (seconds > kMostUnaskedSeconds && !options_->locate) {
    location.secondsNeeded = seconds;
    return false;
  }
  note("looking for the first wrong digit, which takes up to " + describeDuration(seconds));
  return true;
}

template <class Function, class... Values>
void Session::call(const Function& function, const Values&... values) {
  if (!function) return;
  inListener_ = true;
  function(values...);
  inListener_ = false;
}

void Session::note(const std::string& text) { call(listener_->observer.note, text); }

void Session::show(const HostProgress& progress) { call(listener_->progress, progress); }

void Session::tell(const Verdict& verdict, Finding finding) {
  call(listener_->found, verdict, finding);
}

}  // namespace bbp::verify

// What the checks of all files share: the runs, the stop, and the way to the listener.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <string>

#include "bbp/run/run_series.h"
#include "bbp/verify/options.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

class Session {
 public:
  // The arguments must outlive it.
  Session(const Options& options, const Devices& devices, const Listener& listener,
          const std::stop_token& stop);

  [[nodiscard]] const Options& options() const { return *options_; }
  [[nodiscard]] const Devices& devices() const { return *devices_; }
  [[nodiscard]] RunSeries& runs() { return runs_; }
  [[nodiscard]] bool stopped() const { return runs_.stopped(); }

  // Makes the first `count` runs of the plan, unless they are made or a stop comes.
  void computePlanned(Verdict& verdict, std::size_t count);

  // A run that the plan did not foresee, with no verifying sum.
  Computed computeMore(const Plan& plan, std::uint64_t position, std::uint64_t count, bool hash);

  // kDiffers only once the other formula has confirmed `run`.
  Status statusAfterMismatch(Computed& run);

  // Whether to look for the first wrong digit. If not, `location` says how long that would take.
  bool maySearch(double seconds, Location& location);

  void note(const std::string& text);
  void show(const HostProgress& progress);
  void tell(const Verdict& verdict, Finding finding);

  // If so, the exception on its way is no failure of a file.
  [[nodiscard]] bool listenerThrew() const { return inListener_; }

 private:
  template <class Function, class... Values>
  void call(const Function& function, const Values&... values);

  const Options* options_;
  const Devices* devices_;
  const Listener* listener_;
  RunSeries runs_;
  bool inListener_ = false;
};

}  // namespace bbp::verify

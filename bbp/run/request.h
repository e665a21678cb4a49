// What a run is asked, what it tells while it lasts, and what it answers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bbp/backend.h"
#include "bbp/exact/interval.h"
#include "bbp/series/job.h"

namespace bbp {

struct Request {
  std::uint64_t position = 1;
  int count = 32;
  std::optional<Method> method;    // by prime unless given
  std::optional<Formula> formula;  // the faster for the method unless given
  Arithmetic arithmetic = Arithmetic::kAuto;
  std::optional<Range> range;  // only this share, and no digits
  bool verify = false;
  int guardBits = kGuardBits;
};

struct Progress {
  double fractionDone = 0;  // of the modelled work, a verifying run included
  double secondsSpent = 0;
  std::optional<double> secondsLeft;
  double countPerSecond = 0;  // primes, or by term terms
  Method method = Method::kPrime;
  bool verifying = false;
};

// Called from the thread that coordinates the run. Any of them may be left empty.
struct Observer {
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> note;     // what was chosen, and why
  std::function<void(const std::string&)> warning;  // what the user should act on
};

struct WorkerReport {
  int rank = 0;
  std::string host;
  DeviceInfo device;
  std::uint64_t units = 0;
};

struct Result {
  Job job;  // as it was last run: a sum too narrow to certify is repeated wider
  Share share;
  bool complete = false;              // the share is the whole sum
  std::optional<std::string> digits;  // certified; present if complete
  std::optional<bool> verified;
  int ranks = 1;
  double computeSeconds = 0;
  std::vector<WorkerReport> workers;
};

}  // namespace bbp

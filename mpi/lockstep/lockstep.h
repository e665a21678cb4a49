// A job whose devices all take the same step at the same time, for `selftest` and `calibrate`.
// Unlike a run, it goes on without a device that cannot be opened, so as to name every faulty one.
// mpi/job.h shows how to use it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mpi/job.h"
#include "mpi/lockstep/step_runner.h"

namespace bbp::mpi {

class LockstepJob : public Job {
 public:
  LockstepJob(const JobOptions& options, const DeviceFactory& factory, const MakeSteps& makeSteps);

  // Finds the devices. Opening them is part of the first step.
  Placement start();

  // The results in the order of the devices. A device that could not be opened, or that hung, has
  // one result that says so, and none in later steps. Empty if no device is left, or after a stop.
  // A step may outlast the time limit for as long as it calls heartbeat().
  std::vector<StepResult> take(std::size_t step);

  // The same, but the devices of a host take it one after another. Only `chosen` do, if any are.
  std::vector<StepResult> takeInTurns(std::size_t step, const Awaited& chosen);

  // Whether a stop has cut a step short.
  [[nodiscard]] bool interrupted() const { return interrupted_; }

 private:
  std::vector<StepResult> takeOn(const Awaited& devices, std::size_t step);
  std::vector<StepResult> collect(RankGroup& ranks, Awaited awaited, std::size_t step);

  std::vector<std::size_t> rankOfDevice_;
  std::vector<std::string> hostOfDevice_;
  Awaited active_;  // devices that have neither hung nor failed to open
  bool interrupted_ = false;
};

}  // namespace bbp::mpi

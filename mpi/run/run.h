// A job whose devices share the work of a run. mpi/job.h shows how to use it.
#pragma once

#include <vector>

#include "bbp/devices/devices.h"
#include "bbp/run/audit.h"
#include "bbp/run/request.h"
#include "bbp/run/windows.h"
#include "mpi/job.h"

namespace bbp::mpi {

class RunJob : public Job {
 public:
  RunJob(const JobOptions& options, const DeviceFactory& factory);

  // Returns when every device is open, or the job is stopped. Throws, naming the host, the rank and
  // the device, if one fails or is late.
  void start();

  // Those of rank 0, once the job has started.
  [[nodiscard]] std::vector<DeviceInfo> localDevices() const;

  // Stops with the job, whatever request.stop says. A device that one run retires stays out of the
  // later ones.
  Result run(Request request);

  // As auditOnWorkers, and stops with the job.
  AuditResult audit(std::span<const RecordOfSum> records);

  // As computeWindows, and stops with the job.
  WindowsResult windows(WindowsRequest request, const DigitSink& sink);

  // With the units of windows().
  [[nodiscard]] const std::vector<WorkerReport>& workers() const { return workers_; }
  [[nodiscard]] int ranks() const { return rankCount_; }

 private:
  template <class Function>
  auto withTransport(Function function);

  int rankCount_ = launchedRanks();
  std::vector<WorkerReport> workers_;  // none if the job was stopped while it started
};

}  // namespace bbp::mpi

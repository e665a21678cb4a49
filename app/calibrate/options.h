// The options of `calibrate`, and the rules between them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/calibrate/measure/schedule.h"
#include "app/cli/arguments.h"
#include "mpi/job_options.h"

namespace bbp::app {

struct CalibrateOptions {
  mpi::JobOptions job;  // as readLockstepOptions leaves them
  calibration::Schedule schedule;
  bool workloadsNamed = false;        // by --only
  std::vector<std::string> compared;  // with these files, nothing is measured
  double tolerance = calibration::kDefaultTolerance;
  std::optional<std::string> baseline;
  std::optional<std::string> output;
  std::optional<std::string> report;
  std::optional<std::string> prometheus;
  double secondsBetweenSaves = 60;
  bool json = false;
  bool csv = false;
  bool quiet = false;
};

std::vector<Option> optionsOfCalibrate();

// Throws UsageError for whatever can be refused without starting MPI or a device.
CalibrateOptions readCalibrateOptions(const Arguments& arguments);

// For --list.
std::string describeWorkloads();

}  // namespace bbp::app

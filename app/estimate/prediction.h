// Predicts the time of a run, from samples on a device or from a calibration.
#pragma once

#include "app/digits/options.h"
#include "app/estimate/report.h"

namespace bbp::app {

// Throws UsageError for options that choose devices beside --calibration.
void refuseDevicesBesideCalibration(const Arguments& arguments);

// It shows its progress on standard error.
Estimate estimateRun(const RunOptions& options);

}  // namespace bbp::app

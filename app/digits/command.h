// bbppi --digit POS: computes digits, or the share of a range.
#pragma once

#include <functional>

#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "app/digits/options.h"
#include "mpi/run/run.h"

namespace bbp::app {

ExitCode runCommand(const Invocation& invocation);

// All that follows the reading of the options, on every rank.
ExitCode runAndReport(RunOptions options, const Invocation& invocation);

// Starts a job on every rank, and has rank 0 do `lead`. What that throws is reported.
ExitCode leadJob(const DeviceRequest& devices, ProgressDisplay& display, bool quiet,
                 const std::function<ExitCode(mpi::RunJob&)>& lead);

}  // namespace bbp::app

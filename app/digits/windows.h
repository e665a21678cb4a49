// bbppi --positions FILE, and bbppi --digit POS with more digits than one run gives.
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/command.h"

namespace bbp::app {

// By the options, or by what the checkpoint holds.
bool asksForWindows(const Arguments& arguments);

ExitCode windowsCommand(const Arguments& arguments, const Invocation& invocation);

}  // namespace bbp::app

// bbppi merge FILE...: adds up the parts of a run.
#pragma once

#include "app/command.h"
#include "app/exit_code.h"

namespace bbp::app {

ExitCode mergeCommand(const Invocation& invocation);

}  // namespace bbp::app

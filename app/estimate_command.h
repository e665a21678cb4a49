// bbppi estimate --digit POS: how long a run would take, and how much memory.
#pragma once

#include "app/command.h"
#include "app/exit_code.h"

namespace bbp::app {

ExitCode estimateCommand(const Invocation& invocation);

}  // namespace bbp::app

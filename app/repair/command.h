// bbppi repair FOLDER: finds the wrong part of a stored run, and mends it.
#pragma once

#include "app/cli/command.h"

namespace bbp::app {

ExitCode repairCommand(const Invocation& invocation);

}  // namespace bbp::app

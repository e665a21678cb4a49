// bbppi plan FOLDER: cuts a run, or what is left of it, into files.
#pragma once

#include "app/cli/command.h"

namespace bbp::app {

ExitCode planCommand(const Invocation& invocation);

}  // namespace bbp::app

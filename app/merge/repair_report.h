// What a merge knows of a failed self-check, and the commands that repair it.
#pragma once

#include <string>

#include "bbp/merge/stored_run.h"

namespace bbp::app {

// A message, then one indented shell command a line. A sum of `run` must fail the self-check.
std::string describeRepair(const StoredRun& run);

}  // namespace bbp::app

// What the files of a run show of a failed check, and the one command that goes on from there.
#pragma once

#include <optional>
#include <string>

#include "bbp/merge/stored_run.h"

namespace bbp::app {

// A message, then an indented shell command. Nothing if no check fails.
std::optional<std::string> describeFailedCheck(const StoredRun& run);

// The end of such a message, for a failure that points to no file.
std::string adviceOnRepair(const StoredRun& run);

}  // namespace bbp::app

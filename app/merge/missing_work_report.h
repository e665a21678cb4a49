// What the files of a merge still lack, and the commands that would supply it.
#pragma once

#include <optional>
#include <string>

#include "app/cli/json.h"
#include "bbp/merge/stored_run.h"

namespace bbp::app {

// A message, then one indented shell command a line. A very long list is cut short.
std::string describeWhatIsMissing(const StoredRun& run);

Json gapsOrNull(const std::optional<SumInFiles>& sum);

// What is missing, for scripts, with every gap. Null if nothing is missing.
Json missingOrNull(const StoredRun& run);

}  // namespace bbp::app

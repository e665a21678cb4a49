// A stored run, for people and for scripts.
#pragma once

#include <string>

#include "app/cli/json.h"
#include "bbp/merge/status.h"

namespace bbp::app {

// A screenful, however many devices and gaps there are.
std::string statusInWords(const StoredRun& run, const RunStatus& status);

// With every device and gap.
Json statusAsJson(const StoredRun& run, const RunStatus& status);

}  // namespace bbp::app

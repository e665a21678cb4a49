// What error counters and the link say about a device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration {

// A clause, if between two readings an error was not corrected or a remapping failed.
std::optional<std::string> graveErrorBetween(const ErrorCounts& earlier, const ErrorCounts& later);

// Of other counters that rose, narrowed links, and memory that was mostly left untested. Each
// names host, rank and device.
std::vector<std::string> healthWarningsOf(const Calibration& calibration);

}  // namespace bbp::calibration

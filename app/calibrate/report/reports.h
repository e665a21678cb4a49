// A calibration as a table for a terminal, as CSV, as an HTML page and as metrics.
#pragma once

#include <string>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration {

// The devices, the rows, what was skipped, and a line with the verdict, without control characters.
// It leaves out the reasons of failures, the problems and the warnings.
std::string toTable(const Calibration& calibration);

// A header and a line for each row, quoted as in RFC 4180. Text that would start a formula gets an
// apostrophe before it.
std::string toCsv(const Calibration& calibration);

// One page, which has no scripts and loads nothing.
std::string toPage(const Calibration& calibration);

// Gauges in the text format of Prometheus, without timestamps, which the textfile collector
// refuses.
std::string toMetrics(const Calibration& calibration);

}  // namespace bbp::calibration

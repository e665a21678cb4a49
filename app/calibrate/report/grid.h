// The cells of the tables that the terminal and the page share. They are not yet escaped.
#pragma once

#include <string>
#include <vector>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration {

struct Column {
  std::string heading;
  bool numeric = false;
  std::vector<std::string> cells;  // one for each line
};

// A column that would be empty throughout is left out.
struct Grid {
  std::vector<Column> columns;
  std::vector<bool> failing;  // one for each line
};

Grid deviceGrid(const Calibration& calibration);

// What the driver says of each device. Each has no columns if no driver offered anything.
Grid boardGrid(const Calibration& calibration);
Grid errorGrid(const Calibration& calibration);

// Without the rows that were skipped.
Grid resultGrid(const Calibration& calibration);

// For many devices: a line for each workload and model, and the results that stand out because they
// failed, or lie more than half the tolerance below their median. Failures come first.
struct Overview {
  Grid workloads;
  std::vector<Row> notable;
};

Overview overviewOf(const Calibration& calibration);

}  // namespace bbp::calibration

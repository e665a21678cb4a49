// A finished run as the user is told of it, and whether it passed its checks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/run_options.h"
#include "bbp/run/request.h"

namespace bbp::app {

struct Outcome {
  RunOptions options;
  Result result;
  double totalSeconds = 0;

  // Nothing without --expect.
  [[nodiscard]] std::optional<bool> matchesExpected() const;

  // One message for each check that failed.
  [[nodiscard]] std::vector<std::string> disagreements() const;
};

}  // namespace bbp::app

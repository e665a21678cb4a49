// A finished or stopped run: which of its checks failed, and its exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/digits/options.h"
#include "bbp/reference/mismatch.h"
#include "bbp/run/request.h"

namespace bbp::app {

struct Outcome {
  RunOptions options;
  Result result;
  double totalSeconds = 0;

  // Nothing without --expect, or without digits.
  [[nodiscard]] std::optional<bool> matchesExpected() const;

  [[nodiscard]] std::optional<Mismatch> mismatch() const;

  // One message for each check that failed.
  [[nodiscard]] std::vector<std::string> disagreements() const;

  // What became of the work of a run that was stopped early.
  [[nodiscard]] std::string adviceOnStop() const;

  [[nodiscard]] ExitCode exitCode() const;
};

}  // namespace bbp::app

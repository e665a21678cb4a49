// Finds the devices that are slow, and those on which nothing ran.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration {

// Changes verdicts from ok to slow, and adds problems and warnings. Only rates decide: a device
// that is capped or throttled and keeps up has passed.
void compareSpeeds(Calibration& calibration, const std::optional<Calibration>& baseline);

// Takes back what compareSpeeds() added, so that it can judge again among other peers. A row stays
// slow unless `canJudgeAgain` says so.
void forgetJudgement(Calibration& calibration,
                     const std::function<bool(const Row&)>& canJudgeAgain);

// Whether the row is slow by its baseline, and not by its peers.
bool isBelowBaseline(const Row& row);

// For workloads that were asked for by name: one that every device skipped is a problem.
void requireEveryWorkload(Calibration& calibration);

// Messages for the rows with the verdict `mildest` or a worse one, naming host, rank and device.
// The gravest come last, where a health check looks.
std::vector<std::string> failuresOf(const Calibration& calibration, CheckStatus mildest);

}  // namespace bbp::calibration

// The messages of a merge, and its result in the form of that of a run.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/digits/outcome.h"
#include "app/merge/repair_report.h"
#include "bbp/merge/stored_run.h"

namespace bbp::app {

// As loadStoredRun(), and says on standard error what it skipped or warns of.
StoredRun loadAndWarn(std::span<const std::string> paths, bool quiet,
                      Extent extent = Extent::kWholeRun, BadFiles badFiles = BadFiles::kRefuse);

// Its share is empty unless the first sum is whole.
Result resultOf(const StoredRun& run);

// A few lines for standard error. The first sum must be whole.
std::string mergeSummary(const StoredRun& run);

// What to do about a sum that cannot certify `count` digits.
std::string adviceOnUncertainDigits(const WholeSum& sum, int count);

// What to do about a second sum that agrees, but covers fewer than `count` digits.
std::string adviceOnShortSecondSum(const Evidence& evidence, int count);

}  // namespace bbp::app

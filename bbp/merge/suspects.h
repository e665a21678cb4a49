// The files to compute again when a stored run fails a check, or owes an audit.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bbp/checkpoint/diagnosis.h"
#include "bbp/merge/stored_run.h"

namespace bbp {

struct Suspect {
  FileRecord record;  // the likeliest of its file
  Suspicion suspicion = {};

  [[nodiscard]] bool holdsCulprit() const { return suspicion.place == 0; }
};

// The sum that fails its self-check, or null.
const SumInFiles* sumFailingSelfCheck(const StoredRun& run);

// The likeliest first. Files that a repair has searched in vain come last, so a repair that is
// started again moves on to others. Empty if there is nothing to mend.
std::vector<Suspect> suspectsOf(const StoredRun& run);

// What the file's twin - sum has to be if the other files are right: Request::repair. Nothing if
// the file is unfinished, or the twin does not show the fault.
std::optional<Share> twinOffsetOf(const StoredRun& run, const Suspect& suspect);

}  // namespace bbp

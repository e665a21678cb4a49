// The files to repair when a merged sum fails its self-check.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bbp/merge/stored_run.h"

namespace bbp {

struct SuspectFile {
  FileRecord record;  // its likeliest

  // What its twin - sum has to be if the other files are right: Request::repair. Nothing if the
  // file is unfinished, or the twin does not show the fault.
  std::optional<Share> twinOffset;
};

struct Suspects {
  std::vector<SuspectFile> files;  // the likeliest first
  bool holdsCulprit = false;       // the record of the first does
  std::size_t leftOut = 0;         // further files that may hold the fault
};

// `sum` is whole. Files that a repair has searched in vain come last, so merging again moves on to
// others.
Suspects suspectsOf(const StoredRun& run, const SumInFiles& sum);

}  // namespace bbp

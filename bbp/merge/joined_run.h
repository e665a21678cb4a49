// The files of a finished run as one checkpoint, which keeps who computed what.
#pragma once

#include "bbp/checkpoint/state.h"
#include "bbp/merge/stored_run.h"

namespace bbp {

// What is given twice is held once. If a file cannot hold all records, neighbours are joined: those
// of one device first. Throws std::runtime_error if a file has changed since `run` was loaded.
RunState joinedRun(const StoredRun& run);

// Whether nothing is lost if `joined` takes the place of `other`: it has all its ranges from the
// same devices, with their twins and audits, and with shares that agree.
bool containsWork(const RunState& joined, const RunState& other);

}  // namespace bbp

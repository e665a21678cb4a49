// Mends a stored run that fails a check: it has suspect files computed again, each by a run on that
// file, until the checks pass and no audit is owed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "bbp/merge/stored_run.h"
#include "bbp/run/request.h"

namespace bbp {

struct Repair {
  StoredRun run;                                  // as it is now
  std::map<std::string, std::uint64_t> repaired;  // how many ranges of each file
  std::uint64_t rechecked = 0;                    // ranges
  bool stopped = false;

  [[nodiscard]] bool succeeded() const { return !run.failsACheck() && !run.auditOwed(); }
};

// Throws as `compute` and loadStoredRun() do, and if a file cannot be saved.
Repair repairFiles(StoredRun run, Arithmetic arithmetic,
                   const std::function<Result(const Request&)>& compute);

}  // namespace bbp

// A plan is a folder of checkpoints, each with a range of one sum. This cuts what a folder lacks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bbp/merge/stored_run.h"
#include "bbp/run/request.h"

namespace bbp {

struct PlannedSum {
  SumSpec spec;
  bool second = false;
  std::vector<Range> ranges;  // one for each new file
  double dearest = 0;         // of those, as a fraction of the sum's modelled cost
  double missing = 0;         // likewise: all that is not computed yet
};

struct FolderPlan {
  std::string folder;
  RunHeader header;
  std::vector<PlannedSum> sums;         // the first, and perhaps the second
  std::vector<std::string> superseded;  // unfinished files, whose rest the new ones take over
  std::vector<std::string> damaged;     // to be set aside
  std::vector<std::string> inUse;       // left as they are

  // They sort by sum and range. A name never stands for another range, so a file that comes back
  // late replaces no other's work.
  [[nodiscard]] std::string pathOf(const PlannedSum& sum, Range range) const;

  // That of the whole run.
  [[nodiscard]] Request request() const;
};

// For a folder that holds no run yet.
FolderPlan newPlan(const std::string& folder, const Request& request, std::uint32_t parts);

// Cuts what `run`, which is that of the folder, lacks into `parts` files for each sum, or one for
// each gap. Throws std::runtime_error if `request` names another run.
FolderPlan planOfRest(const std::string& folder, const StoredRun& run, const Request& request,
                      std::uint32_t parts);

// Writes the new files, and then cuts each superseded one back to the work that it holds, or
// removes it if it holds none. No record is lost, wherever this is interrupted.
void writePlan(const FolderPlan& plan);

}  // namespace bbp

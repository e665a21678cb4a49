// Where a rank finds itself, as far as it can tell without starting a GPU driver.
#pragma once

#include <string>
#include <vector>

#include "mpi/launcher.h"

namespace bbp::mpi {

// A core is what the system calls a CPU: a hardware thread.
struct Site {
  std::string host;
  std::string gpuVisibility;  // ranks of a host that agree on this see the same list of GPUs
  std::vector<int> cores;     // those it is bound to; never empty
  int coresIfUnbound = 1;     // how many it would have, had the launcher not bound it
  int coreQuota = 1;          // how many the job may keep busy on this host
};

Site inspectSite(const Launch& launch);

}  // namespace bbp::mpi

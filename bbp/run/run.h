// A whole run: position in, certified digits out.
#pragma once

#include <memory>
#include <vector>

#include "bbp/backend.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"

namespace bbp {

// Those of a LocalTransport with these back ends.
std::vector<WorkerReport> localWorkers(const std::vector<std::unique_ptr<Backend>>& backends);

// Throws std::invalid_argument for a bad request, before any computing, and std::runtime_error if
// a device fails or no width certifies the digits. A failed verification is a result, not an error.
Result runLocally(const Request& request, std::vector<std::unique_ptr<Backend>> backends,
                  const Observer& observer = {});

// The same on the workers that `transport` reaches, which `workers` describes by WorkerId.
Result runOnWorkers(const Request& request, Transport& transport, std::vector<WorkerReport> workers,
                    const Observer& observer);

}  // namespace bbp

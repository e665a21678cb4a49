// Where a run starts from: its request, and what its checkpoint holds.
#pragma once

#include <optional>

#include "bbp/checkpoint/state.h"
#include "bbp/run/request.h"

namespace bbp {

// What names the run of `header`: not its extent, nor which sums to compute.
Request requestOf(const RunHeader& header);

// `request` with its defaults filled in from `stored`. Throws std::runtime_error, naming the
// difference, if that is another run.
Request resumedRequest(Request request, const RunState& stored);

// With this start and the sums that it needs. `request` has been through resumedRequest if there is
// a `stored` state.
RunState startingState(const Request& request, const std::optional<RunState>& stored);

}  // namespace bbp

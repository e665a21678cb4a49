// What an earlier start of a check left in its checkpoints.
#pragma once

#include <cstdint>

#include "bbp/run/request.h"
#include "bbp/verify/plan.h"

namespace bbp::verify {

// The prime of the check that common.checkpoint belongs to, or else a new one.
std::uint64_t primeFor(const Request& common);

// If a hash with another prime, or none, is stored in its checkpoint, it gets a file beside that.
void avoidOtherPrime(Request& request);

// A hash with no drawn prime may have been begun for the same digits, as release 0.2.0 did. The
// plan then finishes it, for the rows, and keeps the drawn hash in another file.
void keepStoredRuns(Plan& plan, const Request& common);

}  // namespace bbp::verify

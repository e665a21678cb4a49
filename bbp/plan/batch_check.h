// The zero series lacks some terms, so the twin cannot tell whether a batch was planned with them.
#pragma once

#include "bbp/plan/planner.h"

namespace bbp {

// Tests by multiplying what the planner found by dividing: that the passes take every term of the
// batch's range once. Back ends call it on the batch that they have used. Throws
// std::runtime_error.
void checkBatch(const SumSpec& spec, const Batch& batch);

}  // namespace bbp

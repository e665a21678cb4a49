// The cut of a plan. Each file stores its range, so unlike parts.h this follows today's cost model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bbp/series/sum_spec.h"

namespace bbp {

// Cuts `gaps`, which ascend, into `count` ranges of about the same modelled time. There are more if
// there are more gaps, and fewer if the gaps hold too few numbers. None is empty.
std::vector<Range> cutEvenly(const SumSpec& spec, std::span<const Range> gaps, std::uint32_t count);

}  // namespace bbp

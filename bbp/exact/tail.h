// The few terms that are not whole numbers over their denominator.
#pragma once

#include "bbp/exact/share.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// By prime the whole tail is the share of 2. By term each term lies at its own denominator.
// It adds what else no kernel takes: the twin's share of kTwinFactor and, for a hash, the terms
// over 1 and over 2^61 - 1.
Share tailShare(const SumSpec& spec, Range range);

}  // namespace bbp

// What is known of a share without computing it. A twin cannot tell that all was lost, or counted
// twice: 0 and any multiple of the sum agree with theirs.
#pragma once

#include <cstdint>

#include "bbp/exact/share.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// Share::count of the range from 0 to `high`. It is exact by term and for small primes, and
// otherwise the logarithmic integral.
std::uint64_t expectedCount(const SumSpec& spec, std::uint64_t high);

// Whether it cannot be the share of wholeRange(spec). A right one is taken for that once in 2^96.
bool isImpossibleWhole(const SumSpec& spec, const Share& share);

// A hint for the search for a fault, which a right share may draw now and then.
bool isImplausible(const SumSpec& spec, Range range, const Share& share);

}  // namespace bbp

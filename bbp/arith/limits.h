// The range of each kind of arithmetic. The proofs stand beside the code of each.
#pragma once

#include "bbp/arith/portable.h"
#include "bbp/arith/range.h"

namespace bbp {

// Every modulus is odd and below these.
inline constexpr u64 kNarrowMontgomeryLimit = u64{1} << 30;
inline constexpr u64 kFp64Limit = u64{1} << 50;
inline constexpr u64 kFp64LadderLimit = u64{7} << 49;  // for one power of two and its fraction
inline constexpr u64 kLazyMontgomeryLimit = u64{1} << 60;
// Twice a modulus must split into signed words. The largest of any run is about 4e18, or 2^61.8.
inline constexpr u64 kMontgomeryLimit = (u64{1} << 62) - (u64{1} << 32);

// Past these a window of two, and the doubling of a result, would break the bounds of squares.h.
inline constexpr Range kHalvesModuli{kNarrowMontgomeryLimit, u64{1} << 47};
inline constexpr Range kFoldedModuli{u64{1} << 34, kMontgomeryLimit - (u64{1} << 47)};

}  // namespace bbp

// Sums are fixed-point fractions of whole limbs.
#pragma once

namespace bbp {

// A limb fits the quotient of one step in doubles.
inline constexpr int kLimbBits = 48;
inline constexpr int kMinWidth = 2 * kLimbBits;
inline constexpr int kMaxWidth = 512 * kLimbBits;

}  // namespace bbp

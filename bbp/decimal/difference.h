// From a run and a product to pi - x, and from that to the right digits.
#pragma once

#include <optional>

#include "bbp/decimal/check.h"
#include "bbp/decimal/product.h"
#include "bbp/exact/big.h"

namespace bbp::decimal {

// Bounds on floor(2 * 10^count * (pi - x)): halves of the last digit, which decide its rounding.
struct Halves {
  Big least;
  Big most;

  friend bool operator==(const Halves&, const Halves&) = default;
};

// Nothing if 2^N (pi - x) is surely not between -16 and 16. If it is, the bounds are sure too. If
// it is not, and there are bounds all the same, Q has hidden it: a chance of about 2^-56.
std::optional<Halves> differenceOf(const Answer& pi, const Product& product, const Factors& factors,
                                   u64 prime);

// Rounds down. The divisor is positive.
Big floorOfQuotient(const Big& dividend, const Big& divisor);

// The first of `count` digits that changes if `units`, which is not 0, is added to the last.
WrongDigit firstChange(const Digits& digits, u64 count, const Big& units);

}  // namespace bbp::decimal

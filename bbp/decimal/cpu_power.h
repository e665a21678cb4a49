// The decimal digits of a power of two, by a chain of GMP's squares.
#pragma once

#include "bbp/decimal/background.h"
#include "bbp/decimal/limbs.h"

namespace bbp::decimal {

// A coefficient of the last square must fit in 128 bits. It adds up digits / 30 products, whose
// mean is 10^30 / 4, so this leaves a quarter to spare. An overflow would fail the power's check.
inline constexpr u64 kMostDigitsOnCpu = 30'000'000'000;

// The most memory for each digit of the power, as measured, with some to spare.
inline double cpuBytesPerDigit(unsigned threads) { return threads > 1 ? 5.5 : 4; }

// It uses two threads at most. After a stop, the square in hand ends in the background.
Limbs powerOnCpu(u64 exponent, unsigned threads, const Monitor& monitor);

}  // namespace bbp::decimal

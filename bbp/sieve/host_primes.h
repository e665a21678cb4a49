// The primes of a range, on the CPU.
#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "bbp/arith/portable.h"
#include "bbp/arith/range.h"

namespace bbp {

// Takes primes in rising order, as offsets from the start of the range. Returns whether to go on.
using PrimeReader = std::function<bool(std::span<const u32>)>;

// `range` holds fewer than 2^32 numbers, all below 2^62. Memory stays small unless the range is
// both wide and far: sieving takes 8 bytes for each prime up to its square root.
// A stop while the sieve starts gives no primes.
void streamPrimes(Range range, const PrimeReader& read, const std::stop_token& stop = {});

// Roughly how long a sieve of `range` takes to give its first prime.
double sieveStartSeconds(Range range);

// Whether testing each number of `range` is quicker than finding the primes that would sieve it.
bool tooNarrowToSieve(Range range);

// More than the primes in `range`, unless they are denser than any known: check when storing them.
u64 mostPrimesIn(Range range);

// Miller-Rabin, with bases that make it exact. n < 2^62.
bool isPrime(u64 n);

}  // namespace bbp

// The launches of one pass.
#pragma once

#include "bbp/gpu/device_sum.h"
#include "bbp/plan/planner.h"
#include "bbp/sieve/sieve_kernels.h"

namespace bbp {

struct ListedPrimes {
  u64 base;
  PrimeList list;
  bool uncounted;  // the first pass over a list counts it
};

// In device memory.
struct PassInputs {
  SumRows rows;
  PrefixView table;
  ListedPrimes primes;
  u64 expectedPrimes;  // sizes the grid; the result does not depend on it
};

// These load the kernels.
void prepareDoublesKernels();
void prepareMontgomeryKernels();

void launchInDoubles(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream);
void launchInMontgomery(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream);

}  // namespace bbp

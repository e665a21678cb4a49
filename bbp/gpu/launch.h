// The launches of one pass.
#pragma once

#include "bbp/gpu/device_sum.h"
#include "bbp/plan/planner.h"
#include "bbp/sieve/sieve_kernels.h"

namespace bbp {

struct ListedPrimes {
  u64 base;
  PrimeLists lists;
  bool uncounted;  // the first pass over the lists counts them
};

// In device memory.
struct PassInputs {
  SumRows rows;
  PrefixView table;
  ListedPrimes primes;
  u64 expectedPrimes;  // sizes the grid; the result does not depend on it
  u32 slice = 0;       // below Pass::slices()
};

// These load the kernels.
void prepareDoublesKernels();
void prepareMontgomeryKernels();
void prepareBodyKernel();

void launchInDoubles(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream);
void launchInMontgomery(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream);

// Both of those pass it on, since it needs neither arithmetic.
void launchBody(const BodyPass& pass, const SumRows& rows, const cuda::Stream& stream);

}  // namespace bbp

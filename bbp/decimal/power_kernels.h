// The steps of a square around its two transforms. All pointers are the device's.
#pragma once

#include <cuda_runtime_api.h>

#include "bbp/arith/portable.h"

namespace bbp::decimal {

struct ShortLimbs {
  int* limbs;
  u64 count;
  u64 width;
};

// Fills `length` values with the limbs, and then zeros.
void launchWiden(ShortLimbs from, double* values, u64 length, cudaStream_t stream);

// Squares the length / 2 + 1 complex values of a real transform, and divides them by `length`.
void launchSquare(double* spectrum, u64 length, cudaStream_t stream);

// See carriedLimb() and packedLimb().
void launchCarry(const double* sums, double factor, ShortLimbs to, cudaStream_t stream);
void launchPack(ShortLimbs from, i64* packed, u64 count, cudaStream_t stream);

}  // namespace bbp::decimal

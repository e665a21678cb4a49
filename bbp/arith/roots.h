// Exact integer square roots and powers, on the host.
#pragma once

#include <cmath>

#include "bbp/arith/portable.h"

namespace bbp {

// The largest r with r * r <= x, for x < 2^63.
inline u64 floorSqrt(u64 x) {
  auto root = static_cast<u64>(std::sqrt(static_cast<double>(x)));
  while (root * root > x) --root;
  while ((root + 1) * (root + 1) <= x) ++root;
  return root;
}

// base^power, or `limit` if that is less.
inline u64 powerUpTo(u64 base, u32 power, u64 limit) {
  u64 result = 1;
  for (u32 j = 0; j < power; ++j) result = result > limit / base ? limit : result * base;
  return result;
}

}  // namespace bbp

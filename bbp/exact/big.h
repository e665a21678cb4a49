// The whole numbers of the exact layer.
#pragma once

// GCC 12 sees overruns that cannot happen in the small-buffer union of cpp_int.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <boost/multiprecision/cpp_int.hpp>
#pragma GCC diagnostic pop

namespace bbp {

// Without expression templates, so that `auto` and temporaries behave as they do for int.
using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

inline Big twoToThe(int exponent) { return Big{1} << exponent; }

// x mod 2^bits, never negative.
inline Big lowBits(const Big& x, int bits) {
  const Big rest = x % twoToThe(bits);
  return rest < 0 ? rest + twoToThe(bits) : rest;
}

}  // namespace bbp

// 2^N x modulo Q, where x is the value of a file's digits, without the whole product.
//
// Let B be the base, p[j] the limb of 2^N that counts B^j, and x[i] that of x which counts B^-i.
// The products with i <= j are whole numbers. Modulo Q they add up to the sum of p[j] h[j], where
// h[j] is the hash of x[0] to x[j]. Those with i = j + k make a dot product that counts B^-k, and
// only the first few k matter.
#pragma once

#include "bbp/decimal/background.h"
#include "bbp/decimal/digits.h"
#include "bbp/decimal/limbs.h"
#include "bbp/exact/big.h"

namespace bbp::decimal {

struct Factors {
  const Digits& digits;
  u64 count;  // of the digits that make x
  const Limbs& power;
  u64 exponent;
};

// The true value is within `error` of `value`, modulo Q. Both count 1 / `scale`.
struct Product {
  Big value;
  Big error;
  Big scale;

  friend bool operator==(const Product&, const Product&) = default;
};

struct ProductOptions {
  u64 prime = 0;
  u64 places = 0;  // the error is at most 10^-places
  unsigned threads = 1;
  // Cuts the sums elsewhere. The result is the same, but most values on the way to it differ.
  bool otherBlocks = false;
};

// Throws a std::runtime_error unless the limbs that it reads are 2^exponent modulo Q.
Product multiply(const Factors& factors, const ProductOptions& options, const Monitor& monitor);

[[noreturn]] void throwFault(const char* what);

}  // namespace bbp::decimal

// Arithmetic modulo a number below 2^62, for hashes of decimal limbs.
#pragma once

#include "bbp/arith/portable.h"
#include "bbp/decimal/digits.h"

namespace bbp::decimal {

class Modulus {
 public:
  explicit Modulus(u64 value)
      : value_(value),
        base_(Digits::kBase % value),
        quotient_(static_cast<u64>((u128{base_} << 64) / value)) {}

  [[nodiscard]] u64 value() const { return value_; }

  // Any x in, less than twice the modulus out, by Shoup's method.
  [[nodiscard]] u64 timesBase(u64 x) const {
    return x * base_ - static_cast<u64>(u128{x} * quotient_ >> 64) * value_;
  }

  // These take any operands, and reduce fully.
  [[nodiscard]] u64 multiplyAdd(u64 a, u64 b, u64 c = 0) const {
    return static_cast<u64>((u128{a} * b + c) % value_);
  }

  [[nodiscard]] u64 reduce(i128 x) const {
    return static_cast<u64>((x % value_ + value_) % value_);
  }

  [[nodiscard]] u64 power(u64 x, u64 exponent) const {
    u64 result = 1 % value_;
    for (; exponent != 0; exponent /= 2, x = multiplyAdd(x, x)) {
      if (exponent % 2 == 1) result = multiplyAdd(result, x);
    }
    return result;
  }

 private:
  u64 value_;
  u64 base_;
  u64 quotient_;  // floor(2^64 base_ / value_)
};

}  // namespace bbp::decimal

// A fraction between 3 and 4 that stands in for pi, and answers queries by GMP alone.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "bbp/decimal/check.h"

namespace bbp::test {

inline constexpr std::uint64_t kDrawnPrime = (std::uint64_t{1} << 62) - 57;

inline mpz_class wholePower(unsigned base, std::uint64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), base, exponent);
  return power;
}

struct Fraction {
  mpz_class numerator;
  mpz_class denominator;

  // 3, and then `period` again and again.
  static Fraction repeating(const std::string& period) {
    const mpz_class nines = wholePower(10, period.size()) - 1;
    return {3 * nines + mpz_class(period, 10), nines};
  }

  // After the point.
  [[nodiscard]] std::string digits(std::uint64_t count) const {
    return mpz_class(numerator * wholePower(10, count) / denominator).get_str().substr(1);
  }

  [[nodiscard]] decimal::Answer answer(const decimal::Query& query, std::uint64_t prime) const {
    const mpz_class modulus = denominator * prime;
    mpz_class rest = 16;
    mpz_powm_ui(rest.get_mpz_t(), rest.get_mpz_t(), query.hexDigits, modulus.get_mpz_t());
    rest = rest * numerator % modulus;
    const mpz_class scale = wholePower(16, query.count);
    const mpz_class digits = rest % denominator * scale / denominator + scale;
    return {mpz_class(rest / denominator).get_ui(), digits.get_str(16).substr(1)};
  }

  [[nodiscard]] decimal::Setup setup(decimal::Resources resources = {},
                                     std::uint64_t prime = kDrawnPrime) const {
    decimal::Setup setup;
    setup.prime = prime;
    setup.resources = resources;
    setup.pi = [self = *this, prime](const decimal::Query& query) {
      return std::optional(self.answer(query, prime));
    };
    return setup;
  }
};

// 3^2089 has 997 digits, which look random.
inline std::string longPeriod() { return wholePower(3, 2089).get_str(); }

// `count` digits of Fraction::repeating(longPeriod()), with the one at `wrong` changed, if not 0.
inline decimal::Digits repeatedDigits(std::uint64_t count, std::uint64_t wrong = 0) {
  const std::string period = longPeriod();
  decimal::Digits digits;
  digits.reserve(count);
  while (digits.size() < count) {
    std::string piece = period.substr(0, count - digits.size());
    if (wrong > digits.size() && wrong <= digits.size() + piece.size()) {
      piece[wrong - digits.size() - 1] ^= 1;
    }
    digits.append(piece);
  }
  return digits;
}

}  // namespace bbp::test

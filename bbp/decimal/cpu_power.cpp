// The limbs are the coefficients of a polynomial f. Those of its square take 128 bits each, and
// come from two squares of whole numbers (Kronecker substitution at two points): half the sum of
// f(2^64)^2 and f(-2^64)^2 holds the even ones side by side, and half their difference the odd.
#include "bbp/decimal/cpu_power.h"

#include <gmp.h>

#include <cmath>
#include <future>
#include <memory>
#include <utility>
#include <vector>

namespace bbp::decimal {
namespace {

static_assert(GMP_NUMB_BITS == 64);
using Words = std::vector<mp_limb_t>;

// A thread costs more than it saves below this.
constexpr std::size_t kLimbsForTwoThreads = 10'000;

mp_size_t sizeOf(const Words& words) { return static_cast<mp_size_t>(words.size()); }

// With a spare word on top.
Words squareOf(const Words& x) {
  Words square(2 * x.size() + 1);
  mpn_sqr(square.data(), x.data(), sizeOf(x));
  return square;
}

// |f(-2^64)|. The leading coefficient, which is not 0, gives the sign.
Words atNegativePoint(const Words& f) {
  Words value(f.size());
  i64 borrow = 0;
  for (std::size_t i = 0; i < f.size(); ++i) {
    const auto limb = static_cast<i64>(f[i]);
    const i64 word = ((f.size() - i) % 2 == 1 ? limb : -limb) - borrow;
    value[i] = static_cast<u64>(word);
    borrow = word < 0 ? 1 : 0;
  }
  return value;
}

// factor * f^2, where the factor is 1 or 2. `halfway` is called between the two squares.
template <class Halfway>
Words decimalSquare(const Words& f, u64 factor, unsigned threads, Halfway halfway) {
  const bool parallel = threads > 1 && f.size() >= kLimbsForTwoThreads;
  auto other = std::async(parallel ? std::launch::async : std::launch::deferred,
                          [&f] { return squareOf(atNegativePoint(f)); });
  Words odd = squareOf(f);
  halfway();
  Words even = other.get();
  mpn_add_n(even.data(), even.data(), odd.data(), sizeOf(even));
  mpn_rshift(even.data(), even.data(), sizeOf(even), 1);
  mpn_sub_n(odd.data(), odd.data(), even.data(), sizeOf(odd));

  // Coefficient i is in words i and i + 1, so limb i can take the place of word i.
  u128 carry = 0;
  for (std::size_t i = 0; i < even.size(); ++i) {
    const Words& words = i % 2 == 0 ? even : odd;
    const u128 coefficient = i + 1 < words.size() ? u128{words[i + 1]} << 64 | words[i] : 0;
    const u128 high = coefficient / Digits::kBase;
    const u128 low = (coefficient - high * Digits::kBase) * factor + carry;
    const u128 more = low / Digits::kBase;
    even[i] = static_cast<u64>(low - more * Digits::kBase);
    carry = high * factor + more;
  }
  while (even.back() == 0) even.pop_back();
  return even;
}

}  // namespace

Limbs powerOnCpu(u64 exponent, unsigned threads, const Monitor& monitor) {
  const auto result = std::make_shared<Limbs>();
  runInBackground(monitor, OnStop::kDetach, [=](StepStatus& status) {
    Words power{1};
    for (int bit = bitWidth(exponent) - 1; bit >= 0; --bit) {
      // Each square takes about as long as all before it.
      const double done = std::ldexp(1, -bit);
      power = decimalSquare(power, 1 + (exponent >> bit & 1), threads,
                            [&] { status.reach(0.75 * done); });
      status.reach(done);
    }
    result->assign(power.begin(), power.end());
  });
  return std::move(*result);
}

}  // namespace bbp::decimal

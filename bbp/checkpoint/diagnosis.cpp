#include "bbp/checkpoint/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bbp/arith/portable.h"
#include "bbp/checkpoint/plausibility.h"
#include "bbp/exact/big.h"
#include "bbp/series/formula.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

// An arbitrary difference passes for a fraction about once in 2^kMarginBits times.
constexpr int kMarginBits = 12;

// A composite's share cancels by a factor k once in k times.
constexpr u64 kLargestCancelledFactor = 31;

Big valueOf(const Interval& interval) { return Big("0x" + interval.hex()); }

// The least q <= largest such that some k/q lies within `error` of value / 2^width. By Legendre's
// theorem it is a convergent of the continued fraction, given that 2 * q^2 * error < 2^width.
std::optional<u64> denominatorOf(const Big& value, const Big& error, int width, u64 largest) {
  // Euclid's algorithm. `rest` is the distance from q * value to the nearest multiple of 2^width.
  Big earlierRest = twoToThe(width);
  Big rest = value;
  Big earlierQ = 0;
  Big q = 1;
  while (q <= largest && (q * q * (error + 1) << kMarginBits) < twoToThe(width)) {
    if (rest <= q * error) return static_cast<u64>(q);
    earlierQ = std::exchange(q, earlierRest / rest * q + earlierQ);
    earlierRest = std::exchange(rest, earlierRest % rest);
  }
  return std::nullopt;
}

// The least number of which n is a power.
u64 baseOf(u64 n) {
  for (auto exponent = static_cast<unsigned>(bitWidth(n)); exponent >= 2; --exponent) {
    const auto root =
        static_cast<u64>(std::round(std::pow(static_cast<double>(n), 1.0 / exponent)));
    if (pow(Big{root}, exponent) == n) return root;
  }
  return n;
}

std::optional<Culprit> culpritOf(const SumSpec& spec, const Interval& difference) {
  const std::optional<u64> denominator = denominatorOf(valueOf(difference), Big{difference.error()},
                                                       spec.width, largestDenominator(spec));
  if (!denominator) return std::nullopt;
  // A flipped bit gives a power of two, which points to no range.
  const u64 odd = *denominator >> __builtin_ctzll(*denominator);
  if (odd == 1) return std::nullopt;
  const u64 base = baseOf(odd);
  return isPrime(base) ? Culprit{base, true} : Culprit{odd, false};
}

}  // namespace

std::string Culprit::describe() const {
  return fmt::format("the {} {}", isPrime ? "prime" : "composite number", number);
}

Diagnosis::Diagnosis(const SumSpec& spec, const std::optional<Share>& difference)
    : spec_(spec), culprit_(difference ? culpritOf(spec, difference->sum) : std::nullopt) {}

// The share of a composite may cancel to a fraction over one of its divisors.
Suspicion Diagnosis::suspicionOf(const Record& record, bool trusted) const {
  u64 factor = kLargestCancelledFactor + 1;
  if (culprit_) {
    const u64 least = divideUp(record.range.low, culprit_->number) | 1;
    if (least <= (record.range.high - 1) / culprit_->number) factor = std::min(factor, least);
  }
  return {factor - 1, !isImplausible(spec_, record.range, record.share), record.audited, trusted};
}

}  // namespace bbp

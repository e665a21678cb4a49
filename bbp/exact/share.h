// What a range contributes to a sum.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "bbp/exact/interval.h"
#include "bbp/series/twin.h"

namespace bbp {

struct Residue {
  std::uint64_t value = 0;
  std::uint64_t modulus = 0;  // 0 only with the value 0, which is the same for every modulus

  bool operator==(const Residue&) const = default;
};

struct Share {
  Interval sum;
  std::uint64_t count = 0;  // its primes up to X (by term: its terms); the same on every device

  // The range's share of a second formula for pi. It differs from `sum`, except over a whole run.
  // There is none by term, nor where any of the range comes from a file of format 1.
  std::optional<Interval> twin = std::nullopt;

  // Only if the spec asks for it: the whole part that goes with `sum`, modulo 2^61 - 1. Over a
  // whole run it is the hash, provided that the interval holds no whole number.
  std::optional<std::uint64_t> hash = std::nullopt;

  // The same whole part modulo the spec's drawn prime, if it has one.
  std::optional<Residue> drawn = std::nullopt;

  // The whole part that goes with `twin`, modulo 2^61 - 1. Files of format 2 have none.
  std::optional<std::uint64_t> twinHash = std::nullopt;

  // Adding it changes no share, whatever that share has.
  static Share zero(int width) { return {Interval(width), 0, Interval(width), 0, Residue{}, 0}; }

  // The twin and the hashes are lost unless both shares have them.
  Share& operator+=(const Share& other);

  // With the same bounds. The count wraps around modulo 2^64.
  Share operator-() const;

  // As a share with no count and no twin, and with a hash if the twin has one. Over a whole run it
  // is 0. Nothing without a twin.
  [[nodiscard]] std::optional<Share> twinMinusSum() const;

  // Whether its twin would show a fault in the sum, and in the hash if `spec` has one.
  [[nodiscard]] bool isCoveredByTwin(const SumSpec& spec) const {
    return twin && (!spec.hash || twinHash);
  }

  // Whether both can be the share of one range.
  [[nodiscard]] bool agreesWith(const Share& other) const;

  bool operator==(const Share&) const = default;
};

// A total of fractions modulo the primes of a hash. Those that the spec lacks are ignored.
struct TotalResidues {
  __int128_t ofHash = 0;
  __int128_t ofDrawn = 0;
};

// A total of series/twin.h, from the sums of its limbs as in Interval::fromLimbSums.
Share totalOfLimbs(const SumSpec& spec, std::span<const __int128_t> sums, std::uint64_t error,
                   TotalResidues residues = {});

// What a total adds to the sum and the twin.
Share weighted(const Share& total, Weights weights);

}  // namespace bbp

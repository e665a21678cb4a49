// Cuts a range into batches, within which every prime or denominator is treated alike.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "bbp/exact/prefix_table.h"
#include "bbp/exact/share.h"
#include "bbp/plan/arithmetics.h"
#include "bbp/series/body_residue.h"
#include "bbp/series/long_prefixes.h"
#include "bbp/series/prime_powers.h"
#include "bbp/series/short_prefixes.h"
#include "bbp/series/terms.h"

namespace bbp {

// Primes travel as 32-bit offsets from the start of their batch, and take a residue on top.
inline constexpr u64 kWidestBatch = (u64{1} << 32) - (u64{1} << 16);

// A table of this reach takes a second to build.
inline constexpr u32 kLargestTableReach = 1 << 19;

// What the planner needs to know of a device. None of it changes the value of a share.
struct DeviceTraits {
  DeviceKind kind;
  Arithmetic automatic;  // as in DeviceInfo
  u32 tableReach;        // of its PrefixTable
  u64 walkLanes;         // how many pieces of walks it takes to keep it busy
};

struct Pass {
  Square square;
  std::variant<TermPass, WalkPass, LongPrefixPass, ShortPrefixPass, BodyPass> work;
  std::vector<Weights> weights{};  // of its totals; by term there is one total, which is the sum
  bool narrow = false;             // its moduli are below kNarrowMontgomeryLimit

  [[nodiscard]] bool inDoubles() const { return square == Square::kDoubles; }
  [[nodiscard]] std::size_t totals() const { return larger<std::size_t>(weights.size(), 1); }

  [[nodiscard]] u32 slices() const {
    return holds<WalkPass>() ? std::get<WalkPass>(work).slices : 1;
  }

  template <class Work>
  [[nodiscard]] bool holds() const {
    return std::holds_alternative<Work>(work);
  }
};

// What the totals of a pass with these weights add to the sum and the twin.
Share shareOfTotals(std::span<const Weights> weights, std::span<const Share> totals);

struct Batch {
  Range range;
  std::vector<Pass> passes;  // walks come first, and those of the body last
  u32 tableReach = 0;        // of the PrefixTable that it needs, if any

  [[nodiscard]] bool needsPrimes() const {
    return !passes.empty() && !passes.front().holds<TermPass>();
  }

  // Its terms, if the sum is by term.
  [[nodiscard]] u64 terms() const {
    return passes.empty() || needsPrimes() ? 0 : std::get<TermPass>(passes.front().work).terms();
  }

  [[nodiscard]] bool walks() const { return needsPrimes() && passes.front().holds<WalkPass>(); }
};

class Planner {
 public:
  Planner(const SumSpec& spec, const DeviceTraits& traits);

  // The part of `range` that batches cover. The rest is tail, or nothing.
  [[nodiscard]] Range body(Range range) const;

  // Of the table that suffices for the primes from `low` on. It is one of a few sizes.
  [[nodiscard]] u32 tableReachFrom(u64 low) const;

  // The primes from here on need a table.
  [[nodiscard]] u64 firstWithTable() const { return lastWithoutTable_ + 1; }

  // The longest batch at the start of `range`, which lies in the body and is not empty.
  [[nodiscard]] Batch firstBatch(Range range) const;

 private:
  [[nodiscard]] SeriesList seriesAt(Range& range) const;
  void addBodyPasses(Batch& batch) const;
  [[nodiscard]] Batch termBatch(Range range) const;
  [[nodiscard]] Batch walkBatch(Range range) const;
  [[nodiscard]] Batch prefixBatch(Range range) const;

  // In passes.cpp.
  [[nodiscard]] Square squareFor(Range moduli, bool onePower = false) const;
  [[nodiscard]] ArithmeticScale scale(Square square) const;
  [[nodiscard]] Ladder ladderFor(Square square, Range moduli, u64 largestExponent) const;
  [[nodiscard]] Pass bodyPass(const SeriesList& series, std::span<const TwinTerms> twinTerms,
                              Range range) const;
  [[nodiscard]] Pass walkPass(Range primes, u32 firstPower, u32 powers) const;
  [[nodiscard]] Pass shortPrefixPass(const ShortPrefix& prefix, Range primes) const;
  [[nodiscard]] Pass longPrefixPass(Range primes) const;
  [[nodiscard]] Pass termPass(const SeriesList& series, Range range) const;

  SumSpec spec_;
  DeviceTraits traits_;
  u64 largest_;           // X
  u64 root_;              // primes up to here have powers
  u64 lastWithoutTable_;  // primes up to here are left to walks alone
  u64 lastWalked_;        // primes up to here have terms past the table
};

// A table that pays for itself at this position: its cost grows with the square of its reach, and
// what it saves with the logarithm. `slowness` is how many times slower than an H100 the device is.
u32 tableReachFor(const SumSpec& spec, double slowness, u32 limit = kLargestTableReach);

}  // namespace bbp

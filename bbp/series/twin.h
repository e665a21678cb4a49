// The twin of a formula: the formula plus kTwinFactor / 2^kTwinShift times a series whose value is
// 0. It is a second formula for pi that needs no other primes and no other powers of two.
//
// Kernels add fractions to *totals*, which have one limb more than the sum. Each total enters the
// sum and the twin with different whole weights, so one wrong value moves the two apart.
#pragma once

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

#include "bbp/arith/portable.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// With these, the difference of a total's weights has no more factors 2 than its weight in the sum,
// and is at least half as large. So whatever bit of a total is wrong, the difference shows it if
// the sum does. The factor is a prime, because the shares of its divisors are the same in both
// formulas: the twin takes that one from the host (exact/tail.h).
inline constexpr int kTwinShift = 12;
inline constexpr i64 kTwinFactor = (i64{1} << 41) - 21;

struct Weights {
  i64 sum;
  i64 twin;

  bool operator==(const Weights&) const = default;
};

// Of a total that comes this often in the formula and in the zero series. It holds its terms
// divided by 2^kTwinShift.
constexpr Weights weightsOf(i64 inFormula, i64 inZero) {
  return {inFormula << kTwinShift, (inFormula << kTwinShift) + kTwinFactor * inZero};
}

inline int widthOfTotals(const SumSpec& spec) {
  return spec.width + (spec.method == Method::kPrime ? kLimbBits : 0);
}

// The terms 2^((b - a*m) / 2) / m for m = first, first + step, ..., with one sign or alternating.
struct Progression {
  u32 a;
  u32 b;
  u32 first;  // below `step`, and prime to it
  u32 step;   // 1 to 4: each residue that is prime to it is its own inverse
  bool alternates;
  int inFormula;
  int inZero;

  [[nodiscard]] BBP_INLINE bool termIsNegative(u64 m) const {
    return alternates && (m & step) != 0;  // only even steps alternate
  }

  // As in Series.
  [[nodiscard]] BBP_INLINE u64 lastOfBody(u64 shift) const { return 2 * shift / a; }
  [[nodiscard]] BBP_INLINE u64 exponent(u64 shift, u64 m) const {
    return (2 * shift + b - a * m) / 2;
  }
};

struct Twin {
  std::span<const Progression> progressions;  // the first has the least `a`
  bool zeroHasChi4;  // whether the zero series' share of a large prime has the sign chi4(p), as
                     // pi's has
};

// The zero series is the logarithm of (5/8) * (9/8) = (5/4) * (3/4)^2.
inline constexpr auto kTwinOfHutton = std::to_array<Progression>({{3, 5, 1, 4, true, 1, 1},
                                                                  {3, 5, 3, 4, true, 1, -1},
                                                                  {4, 4, 1, 2, false, 0, -1},
                                                                  {5, 3, 1, 4, true, 1, 0},
                                                                  {5, 3, 3, 4, true, 1, 0},
                                                                  {6, 4, 1, 4, false, 1, -1},
                                                                  {6, 4, 3, 4, false, -1, -1},
                                                                  {8, 2, 1, 3, false, 0, -3},
                                                                  {8, 2, 2, 3, false, 0, -3},
                                                                  {10, 2, 1, 2, true, 1, 0}});

// The zero series is Hutton's formula less Bellard's.
inline constexpr auto kTwinOfBellard = std::to_array<Progression>({{2, 6, 1, 2, true, 1, -1},
                                                                   {3, 5, 1, 4, true, 0, 1},
                                                                   {3, 5, 3, 4, true, 0, 1},
                                                                   {5, 3, 1, 4, true, -1, 2},
                                                                   {5, 3, 3, 4, true, -1, 2},
                                                                   {6, 4, 1, 2, true, 0, 1},
                                                                   {10, 2, 1, 2, true, -1, 2}});

inline Twin twinOf(Formula formula) {
  switch (formula) {
    case Formula::kHutton:
      return {kTwinOfHutton, false};
    case Formula::kBellard:
      return {kTwinOfBellard, true};
  }
  throw std::invalid_argument("unknown formula");
}

// The same terms, in steps that divide 8. Those over the m that 3 does not divide become those over
// every m, less those over every 3m.
inline std::vector<Progression> twinInBinarySteps(Formula formula) {
  std::vector<Progression> all;
  for (const Progression& terms : twinOf(formula).progressions) {
    if (terms.step != 3) {
      all.push_back(terms);
    } else if (terms.first == 1) {
      all.push_back({terms.a, terms.b, 0, 1, false, 0, terms.inZero});
      all.push_back({3 * terms.a, terms.b, 0, 1, false, 0, -terms.inZero / 3});
    }
  }
  return all;
}

}  // namespace bbp

// Decides whether digits may be shown, and as what. A run, `status` and `merge` all ask here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bbp/exact/share.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// The share of all of wholeRange(spec).
struct WholeSum {
  SumSpec spec;
  Share share;
};

// What has been computed for one position. A sum that is not whole is left out.
struct Evidence {
  std::optional<WholeSum> first;
  std::optional<WholeSum> second = {};  // the verifying sum
  bool workRemains = false;             // a sum or an audit has been begun and not finished
};

struct Certificate {
  bool complete = false;         // the first sum is whole, and no work remains
  std::optional<bool> verified;  // whether two whole sums agree; true only if on every digit
  bool tooNarrow = false;        // complete, but an error bound leaves the last digit open

  // False if either sum fails selfCheckOf(), and otherwise true if the first has one. The second
  // stands in for the first in a file that has no other.
  std::optional<bool> selfCheck;

  // At most one of these is present, and neither if the self-check failed. Only `digits` may be
  // shown as those of pi; the others are what the first sum gives although the second disagrees.
  std::optional<std::string> digits;
  std::optional<std::string> rejectedDigits;

  // With `digits`, if the sum has one: an interval that fixes a digit holds no whole number.
  std::optional<std::uint64_t> hash;
  std::optional<std::uint64_t> drawnHash;

  [[nodiscard]] bool failedCheck() const { return verified == false || selfCheck == false; }
};

// False if the sum is impossible. Otherwise whether it agrees with its twin, if it has one. A hash
// that the twin lacks can fail, in its fraction, but not pass.
std::optional<bool> selfCheckOf(const std::optional<WholeSum>& sum);

// How many of the first `count` digits the second sum is precise enough to confirm. Both are whole.
int digitsCovered(const Evidence& evidence, int count);

Certificate certify(const Evidence& evidence, int count);

}  // namespace bbp

#include "bbp/exact/share.h"

#include "bbp/arith/mersenne.h"

namespace bbp {
namespace {

u64 residueOf(i128 x) {
  constexpr i128 kModulus = kHashModulus;
  return static_cast<u64>((x % kModulus + kModulus) % kModulus);
}

}  // namespace

Share& Share::operator+=(const Share& other) {
  const bool hashes = hash && other.hash;
  const i128 carry = hashes ? sum.wholePartOfSum(other.sum) : 0;
  hash = hashes ? std::optional(residueOf(carry + *hash + *other.hash)) : std::nullopt;
  sum += other.sum;
  count += other.count;
  if (twin && other.twin) {
    *twin += *other.twin;
  } else {
    twin.reset();
  }
  return *this;
}

Share Share::operator-() const {
  Share negated{-sum, 0 - count};
  if (twin) negated.twin = -*twin;
  if (hash) negated.hash = residueOf(sum.wholePartOfProduct(-1) - *hash);
  return negated;
}

bool Share::agreesWith(const Share& other) const {
  if (count != other.count || !sum.agreesWith(other.sum)) return false;
  if (twin && other.twin && !twin->agreesWith(*other.twin)) return false;
  if (!hash || !other.hash) return true;
  // The difference is just above 0, or just below.
  const Share difference = -other += *this;
  return difference.hash && residueOf(difference.sum.wholePartOfProduct(2) + *difference.hash) == 0;
}

Share totalOfLimbs(std::span<const i128> sums, u64 error, std::optional<u64> residue) {
  Share total{Interval::fromLimbSums(sums, error)};
  if (residue) total.hash = residueOf(Interval::wholePartOf(sums) - *residue);
  return total;
}

Share weighted(const Share& total, Weights weights) {
  Share share{total.sum.narrowedTimes(weights.sum), total.count,
              total.sum.narrowedTimes(weights.twin)};
  if (total.hash) {
    share.hash =
        residueOf(i128{weights.sum} * *total.hash + total.sum.wholePartOfProduct(weights.sum));
  }
  return share;
}

}  // namespace bbp

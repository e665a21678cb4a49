#include "bbp/exact/share.h"

#include <algorithm>

#include "bbp/arith/mersenne.h"

namespace bbp {
namespace {

u64 residueOf(i128 x, i128 modulus = kHashModulus) {
  return modulus == 0 ? 0 : static_cast<u64>((x % modulus + modulus) % modulus);
}

// factor * x + addend
Residue scaled(const Residue& x, i64 factor, i128 addend) {
  return {residueOf(i128{factor} * x.value + addend, x.modulus), x.modulus};
}

// The twin, as a share of its own.
Share twinAlone(const Share& share) {
  return {share.twin.value(), 0, std::nullopt, share.twinHash};
}

}  // namespace

Share& Share::operator+=(const Share& other) {
  const bool hashes = hash && other.hash;
  const i128 carry = hashes ? sum.wholePartOfSum(other.sum) : 0;
  hash = hashes ? std::optional(residueOf(carry + *hash + *other.hash)) : std::nullopt;
  if (hashes && drawn && other.drawn) {
    drawn->modulus = std::max(drawn->modulus, other.drawn->modulus);
    drawn = scaled(*drawn, 1, carry + other.drawn->value);
  } else {
    drawn.reset();
  }
  sum += other.sum;
  count += other.count;
  if (twin && other.twin) {
    twinHash = twinHash && other.twinHash
                   ? std::optional(
                         residueOf(twin->wholePartOfSum(*other.twin) + *twinHash + *other.twinHash))
                   : std::nullopt;
    *twin += *other.twin;
  } else {
    twin.reset();
    twinHash.reset();
  }
  return *this;
}

Share Share::operator-() const {
  Share negated{-sum, 0 - count};
  if (twin) negated.twin = -*twin;
  if (twin && twinHash) negated.twinHash = residueOf(twin->wholePartOfProduct(-1) - *twinHash);
  if (hash) negated.hash = residueOf(sum.wholePartOfProduct(-1) - *hash);
  if (drawn) negated.drawn = scaled(*drawn, -1, sum.wholePartOfProduct(-1));
  return negated;
}

std::optional<Share> Share::twinMinusSum() const {
  if (!twin) return std::nullopt;
  return -Share{sum, 0, std::nullopt, hash} += twinAlone(*this);
}

bool Share::agreesWith(const Share& other) const {
  if (count != other.count || !sum.agreesWith(other.sum)) return false;
  if (twin && other.twin && !twinAlone(*this).agreesWith(twinAlone(other))) return false;
  if (!hash || !other.hash) return true;
  // The difference is just above 0, or just below.
  const Share difference = -other += *this;
  const i128 justBelow = difference.sum.wholePartOfProduct(2);
  return residueOf(justBelow + difference.hash.value()) == 0 &&
         (!difference.drawn || scaled(*difference.drawn, 1, justBelow).value == 0);
}

Share totalOfLimbs(const SumSpec& spec, std::span<const i128> sums, u64 error,
                   TotalResidues residues) {
  Share total{Interval::fromLimbSums(sums, error)};
  if (!spec.hash) return total;
  const i128 whole = Interval::wholePartOf(sums);
  total.hash = residueOf(whole - residues.ofHash);
  if (spec.drawnPrime != 0) total.drawn = scaled({0, spec.drawnPrime}, 0, whole - residues.ofDrawn);
  return total;
}

Share weighted(const Share& total, Weights weights) {
  Share share{total.sum.narrowedTimes(weights.sum), total.count,
              total.sum.narrowedTimes(weights.twin)};
  if (total.hash) {
    const auto times = [&](i64 weight) {
      return residueOf(i128{weight} * *total.hash + total.sum.wholePartOfProduct(weight));
    };
    share.hash = times(weights.sum);
    share.twinHash = times(weights.twin);
  }
  if (total.drawn) {
    share.drawn = scaled(*total.drawn, weights.sum, total.sum.wholePartOfProduct(weights.sum));
  }
  return share;
}

}  // namespace bbp

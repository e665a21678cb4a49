#include "bbp/checkpoint/certify.h"

#include "bbp/arith/mersenne.h"
#include "bbp/arith/portable.h"
#include "bbp/checkpoint/plausibility.h"

namespace bbp {
namespace {

// A fault too small to part the sum from its twin could still move a digit of one, but not of both.
std::optional<std::string> digitsOf(const Share& share, int count) {
  std::optional<std::string> digits = share.sum.certifiedDigits(count);
  if (share.twin && share.twin->certifiedDigits(count) != digits) return std::nullopt;
  return digits;
}

// For two sums whose fractions agree. They may still lie on either side of a whole number.
bool hashesAgree(const Share& first, const Share& earlier, int digitsBack) {
  // Doubling moves it on to the first's position. Its error bound plays no part.
  Share second{Interval::fromHex(earlier.sum.hex(), 0).value(), 0, std::nullopt, earlier.hash,
               earlier.drawn};
  for (int bit = 0; bit < 4 * digitsBack; ++bit) second += Share(second);
  const auto quarter = [](const Share& share) { return share.sum.wholePartOfProduct(4); };
  const bool firstCarried = quarter(first) == 0 && quarter(second) == 3;
  const bool secondCarried = quarter(first) == 3 && quarter(second) == 0;
  const auto agree = [&](u64 ofFirst, u64 ofSecond, u64 modulus) {
    return (ofFirst + (secondCarried ? 1 : 0)) % modulus ==
           (ofSecond + (firstCarried ? 1 : 0)) % modulus;
  };
  return agree(first.hash.value(), second.hash.value(), kHashModulus) &&
         (!first.drawn || !second.drawn ||
          agree(first.drawn->value, second.drawn->value, first.drawn->modulus));
}

// The second sum is never widened, so before a run of 0 or F it is enough that it comes close.
bool covers(const Interval& sum, int digits) {
  constexpr int kLeastSpareBits = 16;
  return sum.width() - bitWidth(sum.error()) - 4 * digits >= kLeastSpareBits ||
         sum.certifiedDigits(digits).has_value();
}

}  // namespace

int digitsCovered(const Evidence& evidence, int count) {
  const WholeSum& second = evidence.second.value();
  const auto back = static_cast<int>(evidence.first.value().spec.position - second.spec.position);
  while (count > 0 && !covers(second.share.sum, back + count)) --count;
  return count;
}

std::optional<bool> selfCheckOf(const std::optional<WholeSum>& sum) {
  if (sum && isImpossibleWhole(sum->spec, sum->share)) return false;
  if (!sum || !sum->share.twin) return std::nullopt;
  if (!sum->share.twinMinusSum().value().agreesWith(Share::zero(sum->spec.width))) return false;
  return sum->share.isCoveredByTwin(sum->spec) ? std::optional(true) : std::nullopt;
}

Certificate certify(const Evidence& evidence, int count) {
  Certificate certificate;
  const std::optional<bool> ofSecond = selfCheckOf(evidence.second);
  const bool secondAlone = !evidence.first && !evidence.workRemains;
  certificate.selfCheck = secondAlone || ofSecond == false ? ofSecond : selfCheckOf(evidence.first);
  if (!evidence.first) return certificate;
  const WholeSum& first = *evidence.first;
  if (const std::optional<WholeSum>& second = evidence.second) {
    const auto digitsBack = static_cast<int>(first.spec.position - second->spec.position);
    certificate.verified =
        second->share.sum.agreesWith(first.share.sum, digitsBack) &&
        (!first.spec.hash || hashesAgree(first.share, second->share, digitsBack));
    if (certificate.verified == true && digitsCovered(evidence, count) < count) {
      certificate.verified.reset();
    }
  }
  if (evidence.workRemains) return certificate;
  certificate.complete = true;
  if (certificate.selfCheck == false) return certificate;
  const std::optional<std::string> digits = digitsOf(first.share, count);
  certificate.tooNarrow = !digits;
  (certificate.failedCheck() ? certificate.rejectedDigits : certificate.digits) = digits;
  if (certificate.digits && first.spec.hash) certificate.hash = first.share.hash;
  if (certificate.hash && first.spec.drawnPrime != 0) {
    certificate.drawnHash = first.share.drawn.value().value;
  }
  return certificate;
}

}  // namespace bbp

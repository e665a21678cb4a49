#include "bbp/decimal/difference.h"

#include <algorithm>
#include <string>

namespace bbp::decimal {
namespace {

constexpr u64 kDigitsAround = 10;

Big bigPowerOfTen(u64 exponent) { return pow(Big{10}, static_cast<unsigned>(exponent)); }

// 2^N is within `error` of `value`. Both count 10^`dropped`.
struct Leading {
  Big value;
  int error = 0;
  u64 dropped = 0;
};

// The value is at least `least`, unless it is the whole power.
Leading leadingPart(const Limbs& power, const Big& least) {
  Big value = 0;
  u64 left = power.size();
  while (left > 0 && value < least) value = value * Digits::kBase + power[--left];
  return {value, left > 0 ? 1 : 0, left * Digits::kDigitsOfLimb};
}

}  // namespace

Big floorOfQuotient(const Big& dividend, const Big& divisor) {
  return (dividend < 0 ? dividend - divisor + 1 : dividend) / divisor;
}

std::optional<Halves> differenceOf(const Answer& pi, const Product& product, const Factors& factors,
                                   u64 prime) {
  // 2^N (pi - x) is from `low` to `high`, modulo Q. They count 1 / `scale`.
  const Big hexScale = twoToThe(4 * static_cast<int>(pi.digits.size()));
  const Big scale = hexScale * product.scale;
  const Big period = scale * prime;
  Big low = (hexScale * pi.hash + Big("0x" + pi.digits)) * product.scale -
            (product.value + product.error) * hexScale;
  low -= floorOfQuotient(low + period / 2, period) * period;
  const Big high = low + product.scale + 2 * product.error * hexScale;
  if (low >= 16 * scale || high <= -16 * scale) return std::nullopt;

  const Leading power = leadingPart(factors.power, product.scale);
  const Big factor = 2 * bigPowerOfTen(factors.count - power.dropped);
  const Big smallest = (power.value - power.error) * scale;
  const Big largest = (power.value + power.error) * scale;
  return Halves{floorOfQuotient(low * factor, low < 0 ? smallest : largest),
                floorOfQuotient(high * factor, high < 0 ? largest : smallest)};
}

WrongDigit firstChange(const Digits& digits, u64 count, const Big& units) {
  // A carry or borrow may run through any number of digits.
  for (u64 length = std::min<u64>(count, 64);; length = std::min(count, 2 * length)) {
    const u64 start = count - length + 1;
    const std::string claimed = digits.at(start, length);
    // The 1 keeps leading zeros, and shows a carry or borrow that leaves these digits.
    const std::string sum = Big(Big("1" + claimed) + units).str();
    if (sum.size() != length + 1 || sum.front() != '1') {
      if (length == count) throwFault("a run says that pi does not begin with 3");
      continue;
    }
    const std::string right = sum.substr(1);
    const auto same = static_cast<u64>(std::ranges::mismatch(claimed, right).in1 - claimed.begin());
    if (same < kDigitsAround && length < count) continue;
    const u64 first = same - std::min(same, kDigitsAround);
    const u64 shown = same - first + 1 + kDigitsAround;
    return {start + same, start + first, claimed.substr(first, shown), right.substr(first, shown)};
  }
}

}  // namespace bbp::decimal

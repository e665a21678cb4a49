#include "bbp/decimal/digits.h"

#include <algorithm>

#include "bbp/arith/portable.h"

namespace bbp::decimal {
namespace {

u64 tenToThe(u64 exponent) { return exponent == 0 ? 1 : 10 * tenToThe(exponent - 1); }

// Of the digit with this index, in its limb.
u64 placeOf(u64 index) {
  return tenToThe(Digits::kDigitsOfLimb - 1 - index % Digits::kDigitsOfLimb);
}

}  // namespace

void Digits::reserve(u64 count) { limbs_.reserve(divideUp(count, kDigitsOfLimb)); }

void Digits::append(std::string_view digits) {
  for (const char digit : digits) {
    if (size_ % kDigitsOfLimb == 0) limbs_.push_back(0);
    limbs_.back() += static_cast<u64>(digit - '0') * placeOf(size_++);
  }
}

std::string Digits::at(u64 position, std::size_t count) const {
  std::string digits;
  for (u64 i = position - 1; i < size_ && digits.size() < count; ++i) {
    digits += static_cast<char>('0' + limbs_[i / kDigitsOfLimb] / placeOf(i) % 10);
  }
  return digits;
}

u64 Digits::hash(u64 count, u64 modulus) const {
  u128 hash = 3;
  for (const u64 limb : limbs().first(count / kDigitsOfLimb))
    hash = (hash * kBase + limb) % modulus;
  for (const char digit : at(count / kDigitsOfLimb * kDigitsOfLimb + 1, count % kDigitsOfLimb)) {
    hash = (hash * 10 + static_cast<u64>(digit - '0')) % modulus;
  }
  return static_cast<u64>(hash);
}

}  // namespace bbp::decimal

#include "bbp/decimal/digits.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>

#include "bbp/arith/portable.h"
#include "bbp/decimal/limbs.h"
#include "bbp/decimal/modulus.h"

namespace bbp::decimal {
namespace {

// Of each digit in a limb.
constexpr auto kPlaces = [] {
  std::array<u64, Digits::kDigitsOfLimb> places{};
  for (u64 i = 0; i < places.size(); ++i) places[i] = tenToThe(places.size() - 1 - i);
  return places;
}();

u64 eightBytes(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  u64 bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

// Each product joins neighbours: digits to pairs, to fours, to all eight.
u64 valueOfEight(u64 bytes) {
  const u64 pairs = (bytes & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8;
  const u64 fours = (pairs & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
  return (fours & 0x0000FFFF0000FFFF) * (u64{10'000} << 32 | 1) >> 32;
}

u64 valueOfLimb(const char* text) {
  return valueOfEight(eightBytes(text) << 8) * 100'000'000 + valueOfEight(eightBytes(text + 7));
}

}  // namespace

void Digits::reserve(u64 count) {
  limbs_.reserve(divideUp(count, kDigitsOfLimb));
  // Faults on small pages would take longer than append() does. It is only advice.
  constexpr std::size_t kHugePage = 2 << 20;
  void* start = limbs_.data();
  std::size_t bytes = limbs_.capacity() * sizeof(u64);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

void Digits::append(std::string_view digits) {
  while (!digits.empty()) {
    const u64 filled = size_ % kDigitsOfLimb;
    u64 taken = 0;
    u64 sum = 0;
    if (filled == 0 && digits.size() >= kDigitsOfLimb) {
      for (; taken + kDigitsOfLimb <= digits.size(); taken += kDigitsOfLimb) {
        const u64 limb = valueOfLimb(digits.data() + taken);
        limbs_.push_back(limb);
        sum += limb;
      }
    } else {
      if (filled == 0) limbs_.push_back(0);
      for (; taken < std::min<u64>(digits.size(), kDigitsOfLimb - filled); ++taken) {
        sum += static_cast<u64>(digits[taken] - '0') * kPlaces[filled + taken];
      }
      limbs_.back() += sum;
    }
    sum_ += sum;
    size_ += taken;
    digits.remove_prefix(taken);
  }
}

std::string Digits::at(u64 position, std::size_t count) const {
  std::string digits;
  for (u64 i = position - 1; i < size_ && digits.size() < count; ++i) {
    digits += static_cast<char>('0' + limbs_[i / kDigitsOfLimb] / kPlaces[i % kDigitsOfLimb] % 10);
  }
  return digits;
}

bool Digits::isIntact() const {
  return std::accumulate(limbs_.begin(), limbs_.end(), u64{0}) == sum_;
}

u64 Digits::hash(u64 count, u64 modulus) const {
  const Modulus m(modulus);
  u64 hash = 3;
  for (const u64 limb : limbs().first(count / kDigitsOfLimb)) hash = m.timesBase(hash) + limb;
  for (const char digit : at(count / kDigitsOfLimb * kDigitsOfLimb + 1, count % kDigitsOfLimb)) {
    hash = m.multiplyAdd(hash, 10, static_cast<u64>(digit - '0'));
  }
  return hash % modulus;
}

}  // namespace bbp::decimal

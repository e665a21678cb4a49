// The decimal digits of a file after its point, held in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bbp::decimal {

// Positions count from 1, the first 1 of 3.1415.
class Digits {
 public:
  static constexpr std::uint64_t kDigitsOfLimb = 15;
  static constexpr std::uint64_t kBase = 1'000'000'000'000'000;

  void reserve(std::uint64_t count);

  // `digits` holds only the characters 0 to 9.
  void append(std::string_view digits);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Fewer than `count` at the end.
  [[nodiscard]] std::string at(std::uint64_t position, std::size_t count) const;

  // The 3 and the first `count` digits as one number, modulo `modulus`, which is below 2^62.
  [[nodiscard]] std::uint64_t hash(std::uint64_t count, std::uint64_t modulus) const;

  // The most significant first. The last is filled up with zeros.
  [[nodiscard]] std::span<const std::uint64_t> limbs() const { return limbs_; }

  // Whether the limbs still have the sum that they had when they were appended.
  [[nodiscard]] bool isIntact() const;

 private:
  std::vector<std::uint64_t> limbs_;
  std::uint64_t size_ = 0;
  std::uint64_t sum_ = 0;  // modulo 2^64
};

}  // namespace bbp::decimal

// A sum whose value was computed elsewhere. It checks a device, and never supplies an answer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/backend.h"

namespace bbp {

struct KnownShare {
  std::uint64_t position;
  std::string_view digits;    // the leading digits of the share
  std::vector<Range> ranges;  // of primes under Hutton's formula; none for the whole sum

  [[nodiscard]] SumSpec spec(Method method, Formula formula, Arithmetic arithmetic) const;
  [[nodiscard]] std::vector<Range> rangesOf(const SumSpec& spec) const;

  // Computes it, and says how the result differs, if it does.
  [[nodiscard]] std::optional<std::string> mismatchOn(Backend& backend, const SumSpec& spec) const;
  [[nodiscard]] std::optional<std::string> mismatchOf(const Share& share) const;
};

// The whole sum at position 10^exponent, for exponents from 6 to 10.
KnownShare publishedDigits(int exponent);

}  // namespace bbp

#include "bbp/reference/mismatch.h"

#include <algorithm>

namespace bbp {
namespace {

// Fewer digits would match by chance, more than once in 65,536 times.
constexpr std::size_t kLeastOverlap = 4;

// It compares only where the two overlap, so that it needs no digit beyond those computed.
int shiftBetween(std::string_view computed, std::string_view expected) {
  if (computed.size() <= kLeastOverlap) return 0;
  if (expected.starts_with(computed.substr(1))) return 1;
  return computed.starts_with(expected.substr(1)) ? -1 : 0;
}

}  // namespace

std::string Mismatch::advice() const {
  if (shift == 0) return "";
  return std::string("they match one position ") +
         (shift > 0 ? "later, as if counted from 0" : "earlier, as if the 3 were counted") +
         ": here position 1 is the 2 of 3.243F";
}

std::optional<Mismatch> mismatchOf(std::uint64_t position, std::string_view computed,
                                   std::string_view expected) {
  if (computed == expected) return std::nullopt;
  const auto offset = std::ranges::mismatch(computed, expected).in1 - computed.begin();
  return Mismatch{position + static_cast<std::uint64_t>(offset), shiftBetween(computed, expected)};
}

}  // namespace bbp

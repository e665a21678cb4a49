// How expected digits differ from those computed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bbp {

struct Mismatch {
  std::uint64_t position = 1;  // of the first digit that differs
  int shift = 0;  // 1 or -1 if the expected digits are those one position later or earlier

  // Empty without a shift.
  [[nodiscard]] std::string advice() const;
};

// Both start at `position`, and are equally long.
std::optional<Mismatch> mismatchOf(std::uint64_t position, std::string_view computed,
                                   std::string_view expected);

}  // namespace bbp

// What a sound run says of pi besides its own digits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "bbp/run/run_series.h"

namespace bbp::verify {

// The 3 and all digits up to `last`, modulo `prime` (the run's drawn one) or else 2^61 - 1. `last`
// is one of the run's positions, or the one before them.
std::uint64_t hashUpTo(const Computed& run, std::uint64_t last,
                       std::optional<std::uint64_t> prime = {});

// `count` digits after `last`, if the run's guard bits reach so far and fix them.
std::optional<std::string> digitsAfter(const Computed& run, std::uint64_t last, std::size_t count);

}  // namespace bbp::verify

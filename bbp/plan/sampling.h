// Predicts the time of a whole sum on one device from a few short ranges of it.
#pragma once

#include <functional>
#include <vector>

#include "bbp/backend.h"

namespace bbp {

// A part of the whole range, and what its middle says it would take.
struct SampledStretch {
  Range range;
  double modelSeconds;
  double seconds;
};

inline constexpr std::uint32_t kUsualStretches = 24;

// Cuts the sum into stretches of about equal cost and times a sample of each, for about
// `budgetSeconds` in all, besides the time that tables take. A short sum is timed whole. A CPU
// takes up to four times as long from position 1e15 on. `progress` gets the fraction done.
std::vector<SampledStretch> sampleSum(Backend& backend, const SumSpec& spec, double budgetSeconds,
                                      const std::function<void(double)>& progress = {},
                                      std::uint32_t count = kUsualStretches);

double totalSeconds(const std::vector<SampledStretch>& stretches);

}  // namespace bbp

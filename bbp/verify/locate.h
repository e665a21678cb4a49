// Finds the first wrong digit of a hex sequence whose hash differs from that of pi.
#pragma once

#include <cstdint>

#include "bbp/run/run_series.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/plan.h"
#include "bbp/verify/session.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

class Locator {
 public:
  // `start` is the run of the first digits. It may be null if they are at position 1.
  Locator(const Plan& plan, const Computed* start, Session& session);

  // What the hash of pi up to `last` would be if the sequence were right.
  [[nodiscard]] std::uint64_t claimedHash(std::uint64_t last) const;

  // Looks where it costs next to nothing. `end` is the run of the last digits.
  void tryTheEnds(const Computed& end);

  // In runs, none of which is farther out than the last digits.
  [[nodiscard]] double costOfBisection() const;

  // It ends early if a run is stopped or in doubt, and where a long pipe cannot be split.
  void bisect();

  [[nodiscard]] const Location& location() const { return location_; }

 private:
  // Every digit before those of `run` must be right.
  void compareWith(const Computed& run);

  const Plan* plan_;
  formats::DigitSequence* sequence_;
  const Computed* start_;
  Session* session_;
  std::uint64_t first_;
  std::uint64_t prime_;
  Location location_;
};

}  // namespace bbp::verify

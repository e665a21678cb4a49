// Finds the first wrong digit of a sequence whose hash differs from that of pi.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/digits/outcome.h"
#include "app/verify/plan.h"
#include "app/verify/runner.h"
#include "bbp/verify/formats/digit_sequence.h"

namespace bbp::app {

// A wrong digit, among its neighbours.
struct Difference {
  Mismatch mismatch;
  std::uint64_t position = 1;  // of these two
  std::string claimed;
  std::string computed;
};

struct Location {
  std::uint64_t low = 1;  // the first wrong digit is at one of the positions from `low` to `high`
  std::uint64_t high = 1;
  std::optional<Difference> difference = {};
  std::optional<double> secondsNeeded = {};  // at most, if the search was left for --locate
};

class Locator {
 public:
  // `hashBefore` is that of pi up to the digit before hashed.first.
  Locator(formats::DigitSequence& sequence, const HashedDigits& hashed, std::uint64_t hashBefore,
          Runner& runner);

  // What the hash of pi up to `last` would be if the sequence were right.
  [[nodiscard]] std::uint64_t claimedHash(std::uint64_t last) const;

  // Looks where it costs next to nothing. `end` is the run of the last digits, and `start`, which
  // may be null, that of the first.
  void tryTheEnds(const Computed* start, const Computed& end);

  // In runs, none of which is farther out than the last digits.
  [[nodiscard]] double costOfBisection() const;

  // It ends early if a run is stopped or in doubt, and where a long pipe cannot be split.
  void bisect();

  [[nodiscard]] const Location& location() const { return location_; }

 private:
  Computed compute(std::uint64_t position, std::uint64_t count, bool hash);

  // Every digit before those of `run` must be right.
  void compareWith(const Computed& run);

  formats::DigitSequence* sequence_;
  std::uint64_t first_;
  std::uint64_t hashBefore_;
  Runner* runner_;
  Location location_;
};

}  // namespace bbp::app

// Where to look for the fault when a sum differs from its twin.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "bbp/checkpoint/state.h"

namespace bbp {

// A prime whose share is wrong, or a composite number that was taken for a prime.
struct Culprit {
  std::uint64_t number = 0;
  bool isPrime = false;

  // "the prime 1009"
  [[nodiscard]] std::string describe() const;
};

// How likely a record is to hold the fault. The likeliest is the least.
struct Suspicion {
  std::uint64_t place = 0;  // 0 if it holds the culprit, then by the least multiple of that in it
  bool plausible = true;    // it is not 0, and has about as many primes as its range should
  bool audited = false;
  bool trusted = true;  // its device

  auto operator<=>(const Suspicion&) const = default;
};

// The one ranking of suspects, for a repair and for a merge.
class Diagnosis {
 public:
  // `difference` is by how much twin - sum is off, if there is a twin.
  Diagnosis(const SumSpec& spec, const std::optional<Share>& difference);

  // One wrong share makes the difference a fraction over that prime, a power of it, or that
  // composite. Nothing if it is no such fraction, or the width is too small to tell.
  [[nodiscard]] const std::optional<Culprit>& culprit() const { return culprit_; }

  // `trusted`: its device has not erred, failed or been overdue.
  [[nodiscard]] Suspicion suspicionOf(const Record& record, bool trusted) const;

 private:
  SumSpec spec_;
  std::optional<Culprit> culprit_;
};

}  // namespace bbp

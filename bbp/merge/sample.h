// A random choice of the records in the files of a run, for `bbppi audit`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bbp/merge/inputs.h"

namespace bbp {

// What a file says that a range adds to a sum.
struct Claim {
  SumSpec spec;
  Range range;
  Share share;
  std::size_t file = 0;
  bool second = false;                 // it is of the verifying sum
  std::optional<StoredDevice> device;  // none if it is the work of several
  double fraction = 0;                 // of the modelled cost of all records
};

struct Claims {
  std::vector<Claim> claims;  // in random order
  std::uint64_t records = 0;  // in all the files
};

// Records that make up at least `fraction` of the modelled cost of all, whether they are marked as
// audited or not. The same files and seed give the same sample. `fraction` is above 0.
Claims sampleOf(const Collection& all, double fraction, std::uint64_t seed);

}  // namespace bbp

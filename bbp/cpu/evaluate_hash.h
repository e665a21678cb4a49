// Sums modulo 2^61 - 1 on one CPU thread, in the widest vectors that it has.
#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "bbp/arith/lanes.h"
#include "bbp/series/body_residue.h"

namespace bbp {

// A sum of fractions whose parts are below 2^63. They wait until there are enough for vectors.
class ResidueSum {
 public:
  void add(std::span<const u64> numerators, std::span<const u64> denominators);
  u64 finish();

 private:
  void combine();

  std::vector<u64> numerators_;
  std::vector<u64> denominators_;
};

// A stop leaves the sum unfinished.
void evaluateBody(const BodyPass& pass, const std::stop_token& stop, ResidueSum& sum,
                  ResidueSum& twin);

}  // namespace bbp

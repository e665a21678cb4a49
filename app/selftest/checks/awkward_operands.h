// Operands for runRoutines() that favour the ends of every range and both sides of every bound.
#pragma once

#include <random>
#include <vector>

#include "app/selftest/checks/arith_routines.h"

namespace bbp::selftest {

class AwkwardOperands {
 public:
  explicit AwkwardOperands(u64 seed) : random_(seed) {}

  std::vector<Operands> forWideProducts();

  // Random moduli, all of the form 2^a +- 2^b +- 1, and many just beside each limit and window.
  std::vector<Operands> forModuli(Kind kind);

 private:
  u64 anyLength(int mostBits);
  i64 signedUpTo(u64 limit);
  Operands operandsFor(Kind kind, u64 m);

  std::mt19937_64 random_;
};

// The largest modulus that gets each window of a lazy ladder, from the widest down. Doubles have
// none of 1.
std::vector<u64> fp64Edges(Rounding rounding);
std::vector<u64> montgomeryEdges(Kind kind);

}  // namespace bbp::selftest

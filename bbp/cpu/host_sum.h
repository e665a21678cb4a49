// Where a CPU thread adds the fractions of one total.
#pragma once

#include <vector>

#include "bbp/arith/drawn_modulus.h"
#include "bbp/cpu/evaluate_hash.h"
#include "bbp/exact/share.h"

namespace bbp {

class HostSum {
 public:
  explicit HostSum(const SumSpec& spec)
      : spec_(spec),
        sums_(static_cast<std::size_t>(widthOfTotals(spec) / kLimbBits)),
        drawnModulus_(spec.drawnPrime) {}

  [[nodiscard]] int limbs() const { return static_cast<int>(sums_.size()); }
  void add(int limb, i64 value) { sums_[static_cast<std::size_t>(limb)] += value; }
  void countFractions(u32 count) { fractions_ += count; }

  [[nodiscard]] bool hashes() const { return spec_.hash; }
  [[nodiscard]] ResidueSum& residues() { return residues_; }

  template <std::size_t K>
  void addResidues(const Words<K>& numerators, const Words<K>& denominators) {
    residues_.add(numerators, denominators);
  }

  [[nodiscard]] const DrawnModulus& drawnModulus() const { return drawnModulus_; }
  void addDrawn(const DrawnFraction& x) { drawnModulus_.add(drawn_, x.numerator, x.denominator); }

  // Each fraction is off by at most one unit.
  [[nodiscard]] Share total() {
    return totalOfLimbs(spec_, sums_, fractions_,
                        {spec_.hash ? residues_.finish() : 0,
                         drawnModulus_.m != 0 ? drawnModulus_.residue(drawn_) : 0});
  }

 private:
  SumSpec spec_;
  std::vector<i128> sums_;
  u64 fractions_ = 0;
  ResidueSum residues_;
  DrawnModulus drawnModulus_;
  DrawnFraction drawn_;
};

}  // namespace bbp

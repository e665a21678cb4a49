#include "bbp/arith/montgomery.h"
#include "bbp/cpu/passes.h"

namespace bbp {

// Four lanes cover the latency of the three multiplications in a square.
void evaluateInMontgomery(const CpuWork& work, HostSum* totals) {
  evaluatePass<MontgomeryModuli<4, Squares::kOfCpu>, MontgomeryModuli<1, Squares::kOfCpu>>(work,
                                                                                           totals);
}

}  // namespace bbp

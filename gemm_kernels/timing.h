// Times several launches alike.
#pragma once

#include <span>
#include <vector>

#include "gemm_kernels/workload.h"

namespace bbp::gemm {

// The median seconds of each. They take turns, so that all meet the same clocks and heat. A turn
// repeats a launch for about `turnSeconds`, from a graph if it is too short to hide the host.
std::vector<double> timeInTurn(std::span<const Launch> launches, int rounds, double turnSeconds);

}  // namespace bbp::gemm

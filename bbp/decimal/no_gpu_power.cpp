// Takes the place of gpu_power.cpp in a build without CUDA.
#include "bbp/decimal/gpu_power.h"

namespace bbp::decimal {

std::unique_ptr<GpuPower> GpuPower::open(int /*gpu*/) { return nullptr; }

}  // namespace bbp::decimal

// The decimal digits of a power of two, by a chain of squares with cuFFT. All CUDA calls are made
// on other threads, so the caller's current device stays as it is.
#pragma once

#include <memory>

#include "bbp/decimal/background.h"
#include "bbp/decimal/limbs.h"

namespace bbp::decimal {

// A shorter power is ready on a CPU by the time that cuFFT has loaded.
inline constexpr u64 kLeastDigitsForGpu = 20'000'000;

// Digits of a short limb. With 5, the worst error before rounding is 0.06 at 1e9 digits and 0.47
// at 1e10, where 0.5 would be wrong. With 4 it is a hundredth of that.
inline u64 shortLimbWidth(u64 digits) { return digits <= 2'000'000'000 ? 5 : 4; }

class GpuPower {
 public:
  // Nothing without CUDA or cuFFT.
  static std::unique_ptr<GpuPower> open(int gpu);

  GpuPower() = default;
  GpuPower(const GpuPower&) = delete;
  GpuPower& operator=(const GpuPower&) = delete;
  virtual ~GpuPower() = default;

  // Of a power that is sure to fit in the GPU's free memory.
  virtual u64 mostDigits() = 0;

  // False if the GPU has no room. It reuses the memory of `power`.
  virtual bool compute(u64 exponent, u64 width, const Monitor& monitor, Limbs& power) = 0;
};

}  // namespace bbp::decimal

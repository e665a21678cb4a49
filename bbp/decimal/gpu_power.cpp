// A toolkit need not have cuFFT, so its few calls are declared here, as of CUDA 12 and 13.
#include "bbp/decimal/gpu_power.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include "bbp/cuda/check.h"
#include "bbp/cuda/free_memory.h"
#include "bbp/cuda/resources.h"
#include "bbp/cuda/shared_library.h"
#include "bbp/cuda/sticky_error.h"
#include "bbp/decimal/power_kernels.h"

namespace bbp::decimal {
namespace {

constexpr int kRealToComplex = 0x6a;  // CUFFT_D2Z
constexpr int kComplexToReal = 0x6c;  // CUFFT_Z2D

// A plan takes far longer than a transform of this length, so all short squares share one.
constexpr u64 kShortestTransform = 1 << 20;

// A value, its share of cuFFT's work area and a short limb take 20 bytes. They stand for at least
// 4 digits, and a transform is up to a third longer than it need be.
constexpr u64 kGpuBytesPerDigit = 7;

constexpr u64 kLimbsOfCopy = 1 << 24;

const cuda::SharedLibrary& cufft() {
  static const cuda::SharedLibrary kLibrary(
      fmt::format("libcufft.so.{}", CUDART_VERSION / 1000 - 1));
  return kLibrary;
}

// In place, without a work area of its own.
class Transform {
 public:
  Transform(u64 length, int type) {
    cufft().call("cufftCreate", &plan_);
    try {
      using Size = long long;  // NOLINT(google-runtime-int): cuFFT's type
      auto size = static_cast<Size>(length);
      Size* const dense = nullptr;
      cufft().call("cufftSetAutoAllocation", plan_, 0);
      cufft().call("cufftMakePlanMany64", plan_, 1, &size, dense, Size{1}, Size{0}, dense, Size{1},
                   Size{0}, type, Size{1}, &workBytes_);
    } catch (...) {
      destroy_(plan_);
      throw;
    }
    call_ = type == kRealToComplex ? "cufftExecD2Z" : "cufftExecZ2D";
  }
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  ~Transform() { destroy_(plan_); }

  [[nodiscard]] std::size_t workBytes() const { return workBytes_; }

  void launch(double* values, void* work, cudaStream_t stream) const {
    cufft().call("cufftSetStream", plan_, stream);
    cufft().call("cufftSetWorkArea", plan_, work);
    cufft().call(call_, plan_, values, values);
  }

 private:
  int (*destroy_)(int) = cufft().function<int(int)>("cufftDestroy");
  int plan_ = 0;
  std::size_t workBytes_ = 0;
  const char* call_ = nullptr;
};

struct Transforms {
  explicit Transforms(u64 length)
      : forward(length, kRealToComplex), backward(length, kComplexToReal) {}
  Transform forward;
  Transform backward;
};

// Few lengths, so that a search finds its plans made. Only the last square decides the memory.
u64 transformLength(u64 limbs, bool last) {
  const u64 whole = std::bit_ceil(std::max(limbs, kShortestTransform));
  if (!last || whole == kShortestTransform) return whole;
  for (const u64 length : {whole / 8 * 5, whole / 8 * 6}) {
    if (length >= limbs) return length;
  }
  return whole;
}

class CufftPower final : public GpuPower {
 public:
  explicit CufftPower(int gpu) : gpu_(gpu) {
    onGpu({}, [this](StepStatus&) {
      if (!cufft().loaded()) throw std::runtime_error(cufft().file() + " is not installed");
      plans_.try_emplace(kShortestTransform, kShortestTransform);
      stream_.emplace();
    });
  }

  CufftPower(const CufftPower&) = delete;
  CufftPower& operator=(const CufftPower&) = delete;

  ~CufftPower() override {
    try {
      onGpu({}, [this](StepStatus&) {
        plans_.clear();
        stream_.reset();
      });
    } catch (const std::exception&) {
      plans_.clear();  // a device that has failed has been reported by now
    }
  }

  u64 mostDigits() override {
    std::size_t free = 0;
    onGpu({}, [&](StepStatus&) { free = cuda::deviceMemory().free; });
    return free / kGpuBytesPerDigit;
  }

  bool compute(u64 exponent, u64 width, const Monitor& monitor, Limbs& power) override {
    bool fits = true;
    onGpu(monitor, [&](StepStatus& status) {
      // No plans are made where not even the limbs and their values fit.
      fits = shortLimbsOf(exponent, width) * (sizeof(int) + sizeof(double)) <=
             cuda::deviceMemory().free;
      if (!fits) return;
      const cuda::Stream& stream = *stream_;
      Memory memory;
      try {
        memory = allocate(exponent, width, status);
      } catch (const cuda::StickyError&) {
        throw;
      } catch (const std::runtime_error&) {  // cuFFT has several codes for a lack of memory
        fits = false;
        return;
      }
      download(square(exponent, width, memory, stream, status), memory, stream, status, power);
    });
    return fits;
  }

 private:
  struct Memory {
    cuda::Buffer<int> limbs;
    cuda::Buffer<double> values;
    cuda::Buffer<u8> work;
  };

  template <class Step>
  void onGpu(const Monitor& monitor, Step step) const {
    runInBackground(monitor, OnStop::kWait, [&](StepStatus& status) {
      BBP_CUDA(cudaSetDevice(gpu_));
      step(status);
    });
  }

  // Makes the plans too, since they say how much they need.
  Memory allocate(u64 exponent, u64 width, StepStatus& status) {
    u64 longest = 0;
    std::size_t work = 1;
    for (int bit = 0; bit < bitWidth(exponent); ++bit) {
      status.reach(0);
      const u64 length = transformLength(shortLimbsOf(exponent >> bit, width), bit == 0);
      const Transforms& plans = plans_.try_emplace(length, length).first->second;
      longest = std::max(longest, length);
      work = std::max({work, plans.forward.workBytes(), plans.backward.workBytes()});
    }
    return {cuda::Buffer<int>(shortLimbsOf(exponent, width)), cuda::Buffer<double>(longest + 2),
            cuda::Buffer<u8>(work)};
  }

  ShortLimbs square(u64 exponent, u64 width, Memory& memory, const cuda::Stream& stream,
                    StepStatus& status) const {
    memory.limbs.upload(std::vector{1}, stream);
    ShortLimbs power{memory.limbs.data(), 1, width};
    double* const values = memory.values.data();
    for (int bit = bitWidth(exponent) - 1; bit >= 0; --bit) {
      const u64 count = shortLimbsOf(exponent >> bit, width);
      const u64 length = transformLength(count, bit == 0);
      const Transforms& plans = plans_.at(length);
      launchWiden(power, values, length, stream.get());
      plans.forward.launch(values, memory.work.data(), stream.get());
      launchSquare(values, length, stream.get());
      plans.backward.launch(values, memory.work.data(), stream.get());
      power.count = count;
      launchCarry(values, (exponent >> bit & 1) != 0 ? 2 : 1, power, stream.get());
      stream.synchronize();
      status.reach(std::ldexp(0.5, -bit));
    }
    return power;
  }

  static void download(ShortLimbs from, const Memory& memory, const cuda::Stream& stream,
                       StepStatus& status, Limbs& power) {
    const u64 count = divideUp(from.count * from.width, Digits::kDigitsOfLimb);
    auto* const packed = reinterpret_cast<i64*>(memory.values.data());
    launchPack(from, packed, count, stream.get());
    power.clear();
    // The probes of a search differ little, and new pages take longer than the copy.
    if (power.capacity() < count) power.reserve(count + count / 8);
    while (power.size() < count) {
      const u64 first = power.size();
      power.resize(std::min(count, first + kLimbsOfCopy));
      BBP_CUDA(cudaMemcpyAsync(&power[first], packed + first, (power.size() - first) * sizeof(i64),
                               cudaMemcpyDeviceToHost, stream.get()));
      stream.synchronize();
      status.reach(0.5 + 0.5 * static_cast<double>(power.size()) / static_cast<double>(count));
    }
  }

  int gpu_;
  std::optional<cuda::Stream> stream_;  // outlives the plans, which remember it
  std::map<u64, Transforms> plans_;     // by length
};

}  // namespace

std::unique_ptr<GpuPower> GpuPower::open(int gpu) {
  try {
    return std::make_unique<CufftPower>(gpu);
  } catch (const cuda::StickyError&) {
    throw;
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

}  // namespace bbp::decimal

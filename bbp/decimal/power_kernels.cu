#include "bbp/cuda/check.h"
#include "bbp/decimal/limbs.h"
#include "bbp/decimal/power_kernels.h"

namespace bbp::decimal {
namespace {

constexpr unsigned kThreadsOfBlock = 256;

unsigned blocksFor(u64 count) {
  return static_cast<unsigned>(divideUp<u64>(count, kThreadsOfBlock));
}

__device__ u64 indexOfThread() { return u64{blockIdx.x} * kThreadsOfBlock + threadIdx.x; }

__global__ void widenLimbs(ShortLimbs from, double* values, u64 length) {
  const u64 i = indexOfThread();
  if (i < length) values[i] = i < from.count ? from.limbs[i] : 0;
}

__global__ void squareSpectrum(double2* spectrum, u64 count, double scale) {
  const u64 i = indexOfThread();
  if (i >= count) return;
  const double2 z = spectrum[i];
  spectrum[i] = {(z.x * z.x - z.y * z.y) * scale, 2 * z.x * z.y * scale};
}

__global__ void carryLimbs(const double* sums, double factor, double base, ShortLimbs to) {
  const u64 i = indexOfThread();
  if (i < to.count) to.limbs[i] = carriedLimb(sums, i, factor, base);
}

__global__ void packLimbs(ShortLimbs from, i64* packed, u64 count) {
  const u64 i = indexOfThread();
  if (i < count) packed[i] = packedLimb(from.limbs, from.count, from.width, i);
}

}  // namespace

void launchWiden(ShortLimbs from, double* values, u64 length, cudaStream_t stream) {
  widenLimbs<<<blocksFor(length), kThreadsOfBlock, 0, stream>>>(from, values, length);
  cuda::checkLaunch("widenLimbs");
}

void launchSquare(double* spectrum, u64 length, cudaStream_t stream) {
  const u64 count = length / 2 + 1;
  squareSpectrum<<<blocksFor(count), kThreadsOfBlock, 0, stream>>>(
      reinterpret_cast<double2*>(spectrum), count, 1 / static_cast<double>(length));
  cuda::checkLaunch("squareSpectrum");
}

void launchCarry(const double* sums, double factor, ShortLimbs to, cudaStream_t stream) {
  const auto base = static_cast<double>(tenToThe(to.width));
  carryLimbs<<<blocksFor(to.count), kThreadsOfBlock, 0, stream>>>(sums, factor, base, to);
  cuda::checkLaunch("carryLimbs");
}

void launchPack(ShortLimbs from, i64* packed, u64 count, cudaStream_t stream) {
  packLimbs<<<blocksFor(count), kThreadsOfBlock, 0, stream>>>(from, packed, count);
  cuda::checkLaunch("packLimbs");
}

}  // namespace bbp::decimal

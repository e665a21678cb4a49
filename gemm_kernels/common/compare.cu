#include <bit>

#include "bbp/util/pieces.h"
#include "gemm_kernels/common/compare.h"

namespace bbp::gemm {
namespace {

// tally[0] counts the wrong. tally[1] is the worst of the rest: floats from 0 order as their bits
// do.
template <class Reference, class T>
__global__ void compareElements(Reference reference, const T* found, u32 first, u32* tally) {
  const u32 index = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= reference.shape.m * reference.shape.n) return;
  const float share = reference.at(index).shareOfTolerance(widened(found[index]));
  if (share > 1) {
    atomicAdd(tally, 1);
  } else if (share > 0) {
    atomicMax(tally + 1, __float_as_uint(share));
  }
}

template <class Reference, class T>
Check compare(const Reference& reference, const T* found, const cuda::Stream& stream) {
  cuda::Buffer<u32> tally(2);
  tally.clear(stream, 2);
  constexpr u32 kThreads = 256;
  constexpr u32 kLeastPiece = 16 * kThreads;
  doInPieces(u64{reference.shape.m} * reference.shape.n, kLeastPiece, [&](u64 first, u64 count) {
    return stream.secondsOf([&] {
      compareElements<<<divideUp(low32(count), kThreads), kThreads, 0, stream.get()>>>(
          reference, found, low32(first), tally.data());
      cuda::checkLaunch("the comparison");
    });
  });
  const std::vector<u32> counts = tally.download(stream, 2);
  return {counts[0], std::bit_cast<float>(counts[1])};
}

// The thread after those of the whole chunks takes the bytes that are left.
__global__ void compareChunks(const std::byte* found, const std::byte* expected, u64 bytes,
                              u32* differs) {
  const u64 chunk = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (chunk < bytes / sizeof(uint4)) {
    const uint4 a = reinterpret_cast<const uint4*>(found)[chunk];
    const uint4 b = reinterpret_cast<const uint4*>(expected)[chunk];
    if (a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w) *differs = 1;
    return;
  }
  for (u64 i = chunk * sizeof(uint4); i < bytes; ++i) {
    if (found[i] != expected[i]) *differs = 1;
  }
}

}  // namespace

void compareBytes(std::span<const std::byte> found, const std::byte* expected, u32* differs,
                  const cuda::Stream& stream) {
  const u32 blocks = low32(found.size() / sizeof(uint4) / 256 + 1);
  compareChunks<<<blocks, 256, 0, stream.get()>>>(found.data(), expected, found.size(), differs);
  cuda::checkLaunch("the comparison of bytes");
}

Check compareOnDevice(const TransposeReference& reference, const float* found,
                      const cuda::Stream& stream) {
  return compare(reference, found, stream);
}

Check compareOnDevice(const ProductReference<float>& reference, const float* found,
                      const cuda::Stream& stream) {
  return compare(reference, found, stream);
}

Check compareOnDevice(const ProductReference<__half>& reference, const __half* found,
                      const cuda::Stream& stream) {
  return compare(reference, found, stream);
}

}  // namespace bbp::gemm

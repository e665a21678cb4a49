#include "app/calibrate/benchmarks/patterned_block.h"

namespace bbp::calibration {
namespace {

constexpr u32 kThreads = 256;

__device__ void checkWord(u64 found, u64 address, Pattern pattern, Faults* faults) {
  const u64 expected = pattern.at(address);
  if (found == expected) return;
  atomicOr(&faults->bits, static_cast<unsigned long long>(found ^ expected));
  if (atomicAdd(&faults->words, 1ULL) != 0) return;
  faults->address = address;
  faults->expected = expected;
  faults->found = found;
}

// Without `faults` it only writes.
__global__ __launch_bounds__(kThreads) void replaceWords(ulonglong2* pairs, Pattern expected,
                                                         Pattern next, Faults* faults) {
  ulonglong2* pair = pairs + (u64{blockIdx.x} * kThreads + threadIdx.x);
  const auto address = reinterpret_cast<u64>(pair);
  if (faults != nullptr) {
    const ulonglong2 found = *pair;
    checkWord(found.x, address, expected, faults);
    checkWord(found.y, address + sizeof(u64), expected, faults);
  }
  *pair = make_ulonglong2(next.at(address), next.at(address + sizeof(u64)));
}

}  // namespace

PatternedBlock::PatternedBlock(std::size_t bytes, Pattern pattern, const cuda::Stream& stream)
    : words_(bytes / sizeof(u64)), pattern_(pattern) {
  launch({}, nullptr, stream);
}

void PatternedBlock::replace(Pattern expected, Pattern next, const FaultLog& log,
                             const cuda::Stream& stream) {
  pattern_ = next;
  launch(expected, log.data(), stream);
}

void PatternedBlock::launch(Pattern expected, Faults* faults, const cuda::Stream& stream) const {
  replaceWords<<<low32(words_.size() / 2 / kThreads), kThreads, 0, stream.get()>>>(
      reinterpret_cast<ulonglong2*>(data()), expected, pattern_, faults);
  cuda::checkLaunch("the check of a pattern");
}

}  // namespace bbp::calibration

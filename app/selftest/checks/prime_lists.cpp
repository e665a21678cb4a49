#include "app/selftest/checks/prime_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <primesieve.hpp>

#include "bbp/sieve/host_primes.h"
#if BBPPI_HAVE_CUDA
#include "bbp/sieve/gpu_sieve.h"
#endif

namespace bbp::selftest {

std::vector<u32> expectedOffsets(Range range) {
  std::vector<u64> primes;
  primesieve::generate_primes(range.low, range.high - 1, &primes);
  std::vector<u32> offsets;
  offsets.reserve(primes.size());
  for (const u64 prime : primes) offsets.push_back(low32(prime - range.low));
  return offsets;
}

std::optional<std::string> primesMismatch(Range range, std::span<const u32> offsets) {
  const std::vector<u32> expected = expectedOffsets(range);
  const auto [ours, theirs] = std::ranges::mismatch(offsets, expected);
  if (ours == offsets.end() && theirs == expected.end()) return std::nullopt;
  const bool lacks = ours == offsets.end() || (theirs != expected.end() && *theirs < *ours);
  return fmt::format("the list for {}:{} {} {}", range.low, range.high,
                     lacks ? "lacks the prime" : "has an extra",
                     range.low + (lacks ? *theirs : *ours));
}

std::optional<std::string> hostPrimesMismatch(Range range) {
  std::vector<u32> offsets;
  streamPrimes(range, [&](std::span<const u32> more) {
    offsets.insert(offsets.end(), more.begin(), more.end());
    return true;
  });
  return primesMismatch(range, offsets);
}

#if BBPPI_HAVE_CUDA
std::optional<std::string> gpuPrimesMismatch(GpuSieve& sieve, Range range) {
  const cuda::Buffer<u32> offsets(mostPrimesIn(range));
  const cuda::Buffer<u32> sizes(2);
  const PrimeLists lists = PrimeLists::in(offsets, sizes);
  sieve.launch(range, lists);
  const std::vector<u32> counts = sizes.download(sieve.stream(), 2);
  const std::vector<u32> both = offsets.download(sieve.stream(), offsets.size());
  std::vector<u32> found;
  for (u32 list = 0; list < 2; ++list) {
    if (counts[list] > lists.capacity) {
      return fmt::format("a list for {}:{} has {} entries, more than there can be primes",
                         range.low, range.high, counts[list]);
    }
    for (const u32 offset :
         std::span(both).subspan(std::size_t{list} * lists.capacity, counts[list])) {
      if ((range.low + offset) % 4 != 2 * list + 1) {
        return fmt::format("{} is in the wrong list modulo 4", range.low + offset);
      }
      found.push_back(offset);
    }
  }
  std::ranges::sort(found);
  return primesMismatch(range, found);
}
#endif

}  // namespace bbp::selftest

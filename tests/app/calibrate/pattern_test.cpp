// The patterns of `memory` and `host_link`, and what they report of a flipped bit.
#include "app/calibrate/benchmarks/pattern.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <vector>

#include "tests/bbp/devices.h"
#if BBPPI_HAVE_CUDA
#include "app/calibrate/benchmarks/host_link_benchmark.h"
#include "app/calibrate/benchmarks/memory_benchmark.h"
#endif

namespace bbp::calibration {
namespace {

constexpr u64 kBit = u64{1} << 37;

TEST(Pattern, DependsOnEveryBitOfTheAddressAndIsFollowedByItsComplement) {
  Pattern pattern;
  std::set<u64> words;
  for (int round = 0; round < 10; ++round, pattern = pattern.next().next()) {
    for (int bit = 3; bit < 64; ++bit) {
      const u64 address = u64{1} << bit;
      EXPECT_TRUE(words.insert(pattern.at(address)).second);
      EXPECT_EQ(pattern.next().at(address), ~pattern.at(address));
    }
  }
}

TEST(Pattern, AFaultIsToldWithItsAddressAndBits) {
  const Pattern pattern{7};
  std::vector<u64> words;
  for (u64 address = 0x1000; address < 0x1100; address += 8) words.push_back(pattern.at(address));
  EXPECT_EQ(describe(faultsIn(words, 0x1000, pattern)), std::nullopt);
  words[3] ^= kBit;
  words[9] ^= 1;
  EXPECT_EQ(describe(faultsIn(words, 0x1000, pattern)),
            fmt::format("2 words wrong, in bits 0x0000002000000001: address 0x1018 gave {:#018x}, "
                        "not {:#018x}",
                        words[3], words[3] ^ kBit));
}

#if BBPPI_HAVE_CUDA

void flipOnDevice(const PatternedBlock& block, std::size_t index) {
  BBP_CUDA(cudaDeviceSynchronize());
  u64 word = 0;
  BBP_CUDA(cudaMemcpy(&word, block.data() + index, sizeof word, cudaMemcpyDeviceToHost));
  word ^= kBit;
  BBP_CUDA(cudaMemcpy(block.data() + index, &word, sizeof word, cudaMemcpyHostToDevice));
  BBP_CUDA(cudaDeviceSynchronize());
}

auto namesFlipAt(const PatternedBlock& block, std::size_t index) {
  return testing::Optional(testing::HasSubstr(fmt::format(
      "1 word wrong, in bits 0x0000002000000000: address {:#x} ", block.address() + 8 * index)));
}

TEST(GpuMemory, NamesAFlippedBit) {
  BBP_SKIP_WITHOUT_GPU();
  for (const std::size_t index : {std::size_t{0}, MemoryBenchmark::kBlockBytes / 8 - 1}) {
    MemoryBenchmark benchmark(3);
    EXPECT_EQ(benchmark.run(7).mismatch, std::nullopt);
    flipOnDevice(benchmark.blocks().back(), index);
    EXPECT_THAT(benchmark.run(3).mismatch, namesFlipAt(benchmark.blocks().back(), index));
  }
}

TEST(GpuMemory, MakesDoWithTheMemoryThatItGets) {
  BBP_SKIP_WITHOUT_GPU();
  if (cuda::attribute(cudaDevAttrIntegrated) != 0) GTEST_SKIP() << "it would starve the host";
  std::size_t freeBytes = 0;
  std::size_t totalBytes = 0;
  BBP_CUDA(cudaMemGetInfo(&freeBytes, &totalBytes));
  const std::size_t wanted = totalBytes / MemoryBenchmark::kBlockBytes + 2;
  MemoryBenchmark benchmark(wanted);
  EXPECT_LT(benchmark.blocks().size(), wanted);
  EXPECT_EQ(benchmark.run(4).mismatch, std::nullopt);
}

TEST(GpuHostLink, NamesAFlippedBitInEachDirection) {
  BBP_SKIP_WITHOUT_GPU();
  constexpr std::size_t kIndex = 123'457;
  for (const bool toDevice : {true, false}) {
    HostLinkBenchmark benchmark("", toDevice);
    EXPECT_EQ(benchmark.run(3).mismatch, std::nullopt);
    if (toDevice) {
      benchmark.hostWords()[kIndex] ^= kBit;
    } else {
      flipOnDevice(benchmark.block(), kIndex);
    }
    EXPECT_THAT(benchmark.run(1).mismatch, namesFlipAt(benchmark.block(), kIndex));
  }
}

#endif

}  // namespace
}  // namespace bbp::calibration

// The sieves against primesieve's own lists.
#include <algorithm>
#include <random>

#include "app/selftest/checks/prime_lists.h"
#include "bbp/sieve/far_multiples.h"
#include "bbp/sieve/host_primes.h"
#include "bbp/sieve/wheel.h"
#include "tests/bbp/devices.h"
#if BBPPI_HAVE_CUDA
#include "bbp/sieve/gpu_sieve.h"
#endif

namespace bbp::test {
namespace {

using selftest::expectedOffsets;

TEST(HostPrimes, StreamsWideAndNarrowRanges) {
  const u64 far = 100'000'000'000'000;
  for (const Range range : {Range{0, 100'000},
                            {2, 3},
                            {3, 4},
                            {7, 11},
                            {24, 29},
                            {0, 17'864},
                            {far, far + 15'000},
                            {far, far + 50'000}}) {
    EXPECT_EQ(selftest::hostPrimesMismatch(range), std::nullopt);
    EXPECT_LE(expectedOffsets(range).size(), mostPrimesIn(range));
  }
  EXPECT_TRUE(tooNarrowToSieve({far, far + 15'000}));
  EXPECT_FALSE(tooNarrowToSieve({far, far + 50'000}));
}

TEST(HostPrimes, AStopDoesNotWaitForAFarSieveToStart) {
  const u64 far = 100'000'000'000'000'000;
  const std::stop_source stop;
  stop.request_stop();
  bool gavePrimes = false;
  const auto read = [&](std::span<const u32>) { return gavePrimes = true; };
  streamPrimes({far, far + 10'000'000}, read, stop.get_token());
  EXPECT_FALSE(gavePrimes);
  EXPECT_EQ(selftest::hostPrimesMismatch({far, far + 1'000'000}), std::nullopt);
}

TEST(HostPrimes, MillerRabinIsNotFooled) {
  // Each is the least composite that passes for the first few prime bases (OEIS A014233).
  for (const u64 n : {2047ULL, 1373653ULL, 25326001ULL, 3215031751ULL, 2152302898747ULL,
                      3474749660383ULL, 341550071728321ULL, 3825123056546413051ULL}) {
    EXPECT_FALSE(isPrime(n)) << n;
  }
  EXPECT_TRUE(isPrime((u64{1} << 61) - 1));
  std::vector<u32> small;
  for (u32 n = 0; n < 20'000; ++n) {
    if (isPrime(n)) small.push_back(n);
  }
  EXPECT_EQ(small, expectedOffsets({0, 20'000}));
}

TEST(Wheel, FindsTheFirstMultiple) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    u64 prime = i % 16 < 2 ? (u64{1} << 30) - 35 : 11 + (random() >> 34 >> random() % 30);
    while (!isPrime(prime)) ++prime;
    const u64 base = i % 8 == 0 ? (u64{1} << 62) - 1 : random() >> 2 >> random() % 62;
    const u64 index = SievingPrime::of(low32(prime)).firstMultiple(base);
    ASSERT_LT(index, prime);
    ASSERT_EQ((base + kWheel * index) % prime, 0U) << prime << " from " << base;
  }
}

TEST(FarMultiples, AreThoseWhoseCofactorHasNoSmallFactor) {
  const std::vector<u8> gaps = cofactorGaps();
  std::mt19937_64 random(3);
  for (int i = 0; i < 20'000; ++i) {
    u64 prime = i % 16 == 1 ? (u64{1} << 31) - 1 : 20'000 + (random() >> 34 >> random() % 16);
    while (!isPrime(prime)) ++prime;
    const u64 farthest = prime >> 16 == 0 ? prime << 46 : u64{1} << 62;
    u64 low = farthest - 1 - (i % 8 == 0 ? 0 : random() % farthest);
    if (i % 3 == 0) low = (low >> random() % 14) / prime * prime + random() % 2;
    FarMultiples multiples(OddStart::of(low), low32(prime));
    for (u64 cofactor = divideUp(low, prime), found = 0; found < 5; ++cofactor) {
      if (std::gcd(cofactor, u64{kCofactorWheel}) != 1) continue;
      ASSERT_EQ(multiples.next(gaps.data()), (cofactor * prime - low) / 2)
          << prime << " from " << low;
      ++found;
    }
  }
}

TEST(FarMultiples, QuotientsAreExactAtBothEndsOfTheirRange) {
  for (u32 i = 0; i < 100'000; ++i) {
    for (const u32 x : {i, (1U << 31) - 1 - i}) {
      ASSERT_EQ(quotientOf31Bits<kWheel / 2>(x), x / (kWheel / 2));
      ASSERT_EQ(quotientOf31Bits<kOddCofactors>(x), x / kOddCofactors);
    }
  }
}

#if BBPPI_HAVE_CUDA
void expectPrimes(GpuSieve& sieve, Range range) {
  EXPECT_EQ(selftest::gpuPrimesMismatch(sieve, range), std::nullopt);
}

TEST(GpuSieve, MatchesPrimesieveInSmallRanges) {
  BBP_SKIP_WITHOUT_GPU();
  SieveTuning tuning = SieveTuning::forCurrentDevice();
  // Tiny segments bring several rows, and the buckets, within reach.
  tuning.segmentBytes = 1024;
  GpuSieve sieve(tuning);
  std::mt19937_64 random(2);
  for (int bits = 14; bits < 44; bits += 3) {
    const u64 low = (u64{1} << bits) + random() % 1000;
    expectPrimes(sieve, {low, low + 1 + random() % std::min<u64>(low, 6'000'000)});
  }
  const u64 square = 1'000'003ULL * 1'000'003;
  expectPrimes(sieve, {square - 1000, square + 1});
  expectPrimes(sieve, {square, square + 1});
}

TEST(GpuSieve, MatchesPrimesieveInWideAndFarRanges) {
  BBP_SKIP_WITHOUT_GPU();
  GpuSieve sieve(SieveTuning::forCurrentDevice());
  expectPrimes(sieve, {4'200'000'000, 4'400'000'000});
  expectPrimes(sieve, {100'000'000'000'001, 100'001'100'000'000});
  expectPrimes(sieve, {3'999'999'999'900'000'000, 4'000'000'000'000'000'000});
}

TEST(GpuSieve, LosesNoMarkWhenItsSmallBucketsAreFull) {
  BBP_SKIP_WITHOUT_GPU();
  SieveTuning tuning = SieveTuning::forCurrentDevice();
  tuning.segmentBytes = 1024;
  for (const u64 bytes : {u64{0}, u64{1} << 20}) {
    tuning.bucketBytes = bytes;
    GpuSieve sieve(tuning);
    for (const u64 low : {u64{1} << 40, u64{3} << 42}) expectPrimes(sieve, {low, low + 5'000'000});
  }
}

TEST(GpuSieve, FitsACardWith64KiBOfSharedMemoryAnd4GiBUpToItsLimit) {
  BBP_SKIP_WITHOUT_GPU();
  SieveTuning tuning = SieveTuning::forCurrentDevice();
  tuning.segmentBytes = 50 * 1024;
  tuning.shape.blocks = 16;
  tuning.bucketBytes = 100'000'000;
  GpuSieve sieve(tuning);
  const u64 limit = u64{1} << 62;
  const u64 size = sieve.window({limit - 4'000'000'000, limit}, 4'000'000'000).size();
  EXPECT_LT(size, 400'000'000U);
  expectPrimes(sieve, {limit - 1 - size, limit - 1});
}

TEST(GpuSieve, AStopEndsItsPreparation) {
  BBP_SKIP_WITHOUT_GPU();
  GpuSieve sieve(SieveTuning::forCurrentDevice());
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(sieve.prepare(u64{1} << 61, stop.get_token()));
  EXPECT_FALSE(sieve.isPreparedFor(u64{1} << 61));
  expectPrimes(sieve, {100'000'000'000'001, 100'000'010'000'000});
}
#endif

}  // namespace
}  // namespace bbp::test

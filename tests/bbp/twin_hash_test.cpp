// The twin and the hash from the real back ends.
#include <bit>
#include <random>

#include "app/selftest/checks/prime_reference.h"
#include "bbp/arith/mersenne.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/exact/running_prefix.h"
#include "bbp/plan/planner.h"
#include "bbp/sieve/host_primes.h"
#include "tests/bbp/devices.h"
#include "tests/bbp/reference.h"

namespace bbp::test {
namespace {

constexpr std::array kArithmetics{Arithmetic::kAuto, Arithmetic::kMontgomery};

// Element n is the hash once n of `digits` have been appended.
std::vector<u64> hashesOf(u64 start, const std::string& digits, u64 modulus = kHashModulus) {
  std::vector<u64> hashes{start};
  for (const char digit : digits) {
    const auto value = std::stoull(std::string(1, digit), nullptr, 16);
    hashes.push_back(static_cast<u64>((u128{hashes.back()} * 16 + value) % modulus));
  }
  return hashes;
}

class TwinAndHash : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped()) backend_ = onGpu() ? makeGpuBackend(0) : makeCpuBackend(2);
  }

  // The least, the greatest, or any between.
  u64 somePrime() {
    const u64 kind = random_() % 3;
    u64 prime =
        kind == 0 ? kDrawnPrimes.low : kDrawnPrimes.high - 1 - (kind - 1) * (random_() >> 5);
    while (!isPrime(prime)) prime = kind == 0 ? prime + 1 : prime - 1;
    return prime;
  }

  Share wholeSum(u64 digits, Formula formula, Arithmetic arithmetic, u64 drawnPrime = 0) {
    SumSpec spec{.position = digits + 1,
                 .formula = formula,
                 .arithmetic = arithmetic,
                 .hash = true,
                 .drawnPrime = drawnPrime};
    spec.width = widthFor(spec, 1 + static_cast<int>(random_() % 40));
    Share share = backend_->compute(spec, wholeRange(spec), {}).value();
    EXPECT_TRUE(share.twin.value().agreesWith(share.sum)) << digits << ' ' << name(formula);
    EXPECT_EQ(share.twinHash, share.hash) << digits << ' ' << name(formula);
    return share;
  }

  void expectHash(u64 digits, u64 hash) {
    for (const FormulaInfo& info : kFormulas) {
      for (const Arithmetic arithmetic : kArithmetics) {
        EXPECT_EQ(wholeSum(digits, info.formula, arithmetic).hash, hash)
            << digits << ' ' << info.name << ' ' << name(arithmetic);
      }
    }
  }

  void expectDefinition(SumSpec spec, Range range) {
    spec.hash = spec.position - 1 <= kMostHashedDigits;
    spec.drawnPrime = spec.hash ? somePrime() : 0;
    const Share expected = selftest::primesByDefinition(spec, range);
    for (const Arithmetic arithmetic : kArithmetics) {
      spec.arithmetic = arithmetic;
      const Share share = backend_->compute(spec, range, {}).value();
      EXPECT_TRUE(share.twin && share.hash.has_value() == spec.hash &&
                  share.twinHash.has_value() == spec.hash && share.drawn.has_value() == spec.hash &&
                  share.agreesWith(expected))
          << spec.position << ' ' << name(spec.formula) << ' ' << name(arithmetic) << ' '
          << range.low << ':' << range.high;
    }
  }

  std::unique_ptr<Backend> backend_;
  std::mt19937_64 random_{161803};
};

TEST_P(TwinAndHash, HashesAreThoseOfWholeNumberPi) {
  const std::vector<u64> hashes = hashesOf(3, digitsOfPi(20'000));
  for (u64 digits = 0; digits <= 300; ++digits) expectHash(digits, hashes[digits]);
  for (int i = 0; i < 20; ++i) {
    const u64 digits = random_() % hashes.size();
    expectHash(digits, hashes[digits]);
  }
}

TEST_P(TwinAndHash, HashesModuloADrawnPrimeAreThoseOfWholeNumberPi) {
  const std::string pi = digitsOfPi(20'000);
  for (u64 i = 0; i < 120; ++i) {
    const u64 digits = i < 100 ? i : random_() % pi.size();
    const u64 prime = somePrime();
    const Share share =
        wholeSum(digits, kFormulas[i % 2].formula, kArithmetics[random_() % 2], prime);
    EXPECT_EQ(share.drawn, (Residue{hashesOf(3, pi, prime)[digits], prime})) << digits;
    EXPECT_EQ(share.hash, hashesOf(3, pi)[digits]) << digits;
  }
}

// Only there do the lanes of the body go in blocks, for many more than its unreduced steps.
TEST_P(TwinAndHash, FarHashesModuloADrawnPrimeFollowFromEachOther) {
  for (int i = 0; i < 3; ++i) {
    const u64 digits = (onGpu() ? 3'000'000'000 : 5'000'000) + random_() % 1'000'000;
    const u64 prime = somePrime();
    const Share before = wholeSum(digits, Formula::kHutton, Arithmetic::kAuto, prime);
    const Share after = wholeSum(digits + 1, Formula::kBellard, Arithmetic::kAuto, prime);
    EXPECT_EQ(hashesOf(before.drawn.value().value, before.sum.certifiedDigits(1).value(), prime)[1],
              after.drawn.value().value)
        << digits << ' ' << prime;
  }
}

TEST_P(TwinAndHash, HashesAreThoseOfYCruncher) {
  for (const auto& row : readTable("hashes.tsv")) {
    const u64 digits = std::stoull(row[0]);
    if (digits < (onGpu() ? 1'000'000'000U : 1'000'000U)) {
      expectHash(digits, std::stoull(row[1]));
    } else if (onGpu() || digits < 100'000'000) {
      EXPECT_EQ(wholeSum(digits, kFastestFormula, Arithmetic::kAuto).hash, std::stoull(row[1]));
    }
  }
}

// There the fraction is within 2^-24 of a whole number. The hash 32 digits earlier must lead to the
// same.
TEST_P(TwinAndHash, HashesJustBeforeLongRunsOfOneDigit) {
  for (const auto& [digits, run] :
       {std::pair<u64, std::string>{2'443'016, "FFFFFF"}, {15'303'813, "000000"}}) {
    const SumSpec earlier{.position = digits - 31, .hash = true};
    const Share before = backend_->compute(earlier, wholeRange(earlier), {}).value();
    const std::string following = before.sum.certifiedDigits(38).value();
    ASSERT_EQ(following.substr(32), run);
    EXPECT_EQ(wholeSum(digits, kFastestFormula, Arithmetic::kAuto).hash,
              hashesOf(before.hash.value(), following)[32]);
  }
}

TEST_P(TwinAndHash, TheTwinAgreesAtFarPositions) {
  for (int i = 0; i < 8; ++i) {
    const u64 digits = random_() % (onGpu() ? 20'000'000'000 : 5'000'000);
    const Formula formula = kFormulas[random_() % kFormulas.size()].formula;
    wholeSum(digits, formula, kArithmetics[random_() % 2]);
  }
}

TEST_P(TwinAndHash, EveryPrimeOfANearPositionMatchesItsDefinition) {
  for (const FormulaInfo& info : kFormulas) {
    const SumSpec spec{.position = 3000, .formula = info.formula};
    for (u64 low = 3; low < wholeRange(spec).high; low += low / 2)
      expectDefinition(spec, {low, low + low / 2});
  }
}

// The u of short prefixes, of rows, of terms between rows, and of walks past the largest table.
TEST_P(TwinAndHash, NarrowRangesUpToTheLastPositionMatchTheirDefinition) {
  for (const FormulaInfo& info : kFormulas) {
    for (const u64 mostReach : {8U, 50U, 50U, 300U, 2200U, 20'000U}) {
      for (int i = 0; i < 3; ++i) {
        const u64 anywhere = random_() % kMostHashedDigits;
        const SumSpec spec{
            .position = i == 0 ? kMaxPosition : 1'000'000'000 + (anywhere >> random_() % 24),
            .formula = info.formula};
        const u64 low = 2 * spec.shift() / (mostReach - random_() % (mostReach / 2));
        expectDefinition(spec, {low - 40, low + 40});
      }
    }
  }
  const SumSpec last{.position = kMaxPosition};
  u64 prime = 2 * last.shift() / (kLargestTableReach + 20'000);
  while (!isPrime(prime)) ++prime;
  expectDefinition(last, {prime, prime + 1});
}

// Windows, reductions and the reciprocal all change with the size of the prime.
TEST_P(TwinAndHash, ShortPrefixesMatchTheirDefinitionAtEverySizeOfPrime) {
  for (u64 high = kFp64LadderLimit + 100; high > u64{1} << 34;
       high -= high / (high >> 46 == 0 ? 3 : 16)) {
    expectDefinition({.position = high / 8 * (4 + random_() % 40)}, {high - 200, high});
  }
}

TEST_P(TwinAndHash, ThePrimeOfTheHashHasAShareToo) {
  for (const u64 position : {kMostHashedDigits + 1, kHashModulus / 4 + 2}) {
    expectDefinition({.position = position, .formula = Formula::kBellard},
                     {kHashModulus - 100, kHashModulus + 100});
  }
}

// With short and long prefixes.
TEST_P(TwinAndHash, TheFactorOfTheTwinHasAShareToo) {
  constexpr u64 kFactor = kTwinFactor;
  for (const FormulaInfo& info : kFormulas) {
    for (const u64 reach : {3U, 10U, 700U, 3000U}) {
      expectDefinition({.position = kFactor / 8 * reach + 1000, .formula = info.formula},
                       {kFactor - 60, kFactor + 60});
    }
  }
}

BBP_ON_EACH_DEVICE(TwinAndHash);

// A wrong bit of a total moves the sum by one weight, and the difference of the sums by the
// difference of the weights. That must not be lost modulo 1, nor be much the smaller.
TEST(Twin, TheWeightsOfEveryTotalShowEachWrongBit) {
  for (const FormulaInfo& info : kFormulas) {
    const SumSpec spec{.position = 10'000'000, .formula = info.formula};
    const Planner planner(spec, {DeviceKind::kCpu, Arithmetic::kAuto, kDenseReach, 64});
    std::vector<Weights> all;
    for (Range left = planner.body(wholeRange(spec)); !left.empty();) {
      const Batch batch = planner.firstBatch(left);
      for (const Pass& pass : batch.passes)
        all.insert(all.end(), pass.weights.begin(), pass.weights.end());
      left.low = batch.range.high;
    }
    EXPECT_GT(all.size(), 100U);
    for (const Weights& weights : all) {
      const auto difference = static_cast<u64>(std::abs(weights.twin - weights.sum));
      const auto inSum = static_cast<u64>(std::abs(weights.sum));
      EXPECT_GE(2 * difference, std::max<u64>(inSum, 1)) << info.name;
      EXPECT_LE(std::countr_zero(difference), std::countr_zero(inSum)) << info.name << ' ' << inSum;
    }
  }
}

// Further on, a prime between u / 4 and u / 3 (Bellard: u / 3 and u / 2) is in one term alone.
TEST(Twin, NoPrefixOfTheZeroSeriesVanishes) {
  for (const FormulaInfo& info : kFormulas) {
    RunningPrefix prefix(info.formula, kDenseReach);
    for (u32 u = info.series[0].a; u <= kDenseReach; ++u) {
      prefix.advanceTo(u);
      EXPECT_TRUE(prefix.withZero() != prefix.ofFormula()) << info.name << ' ' << u;
      EXPECT_TRUE(prefix.withZero() >= 0) << info.name << ' ' << u;
    }
  }
}

TEST(Hash, SharesAgreeAcrossAWholeNumber) {
  const Share below{Interval::fromHex(std::string(24, 'F'), 2).value(), 0, std::nullopt,
                    kHashModulus - 1};
  Share above{Interval(kMinWidth), 0, std::nullopt, 0};
  EXPECT_TRUE(below.agreesWith(above));
  EXPECT_TRUE(above.agreesWith(below));
  above.hash = below.hash;
  EXPECT_FALSE(below.agreesWith(above));
  EXPECT_FALSE(above.agreesWith(below));
  EXPECT_EQ((-below += below).hash, 0U);
}

}  // namespace
}  // namespace bbp::test

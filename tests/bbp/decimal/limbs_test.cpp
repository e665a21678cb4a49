#include "bbp/decimal/limbs.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "bbp/decimal/cpu_power.h"
#include "bbp/decimal/gpu_power.h"
#include "bbp/decimal/product.h"
#include "tests/bbp/decimal/fraction.h"
#include "tests/bbp/devices.h"

namespace bbp::decimal {
namespace {

mpz_class valueOf(std::span<const i64> limbs) {
  if (limbs.size() == 1) return limbs[0];
  const std::size_t half = limbs.size() / 2;
  return valueOf(limbs.first(half)) +
         valueOf(limbs.subspan(half)) * test::wholePower(10, half * Digits::kDigitsOfLimb);
}

void expectPower(const Limbs& limbs, u64 exponent) {
  EXPECT_TRUE(valueOf(limbs) == test::wholePower(2, exponent)) << "2^" << exponent;
  EXPECT_LT(std::ranges::max(limbs), i64{Digits::kBase});
  EXPECT_GT(std::ranges::min(limbs), -i64{Digits::kBase});
}

Limbs packed(const std::vector<int>& limbs, u64 width) {
  Limbs result(divideUp<u64>(limbs.size() * width, Digits::kDigitsOfLimb));
  for (u64 i = 0; i < result.size(); ++i) {
    result[i] = packedLimb(limbs.data(), limbs.size(), width, i);
  }
  return result;
}

TEST(DecimalDigits, KeepsAndHashesPiecesOfAnyLength) {
  const std::string text = test::longPeriod();
  for (std::size_t piece = 1; piece <= 47; ++piece) {
    Digits digits;
    for (std::size_t at = 0; at < text.size(); at += piece) digits.append(text.substr(at, piece));
    EXPECT_EQ(digits.at(1, 2000), text);
    EXPECT_TRUE(digits.isIntact());
    const u64 count = text.size() + 1 - piece;
    for (const u64 modulus : {u64{7}, (u64{1} << 61) - 1, test::kDrawnPrime}) {
      const mpz_class hash = mpz_class("3" + text.substr(0, count)) % modulus;
      EXPECT_EQ(digits.hash(count, modulus), hash.get_ui());
    }
  }
}

TEST(DecimalPower, MatchesGmpsOwn) {
  for (u64 exponent = 1; exponent < 3'000'000; exponent += 1 + exponent / 3) {
    expectPower(powerOnCpu(exponent, 1 + exponent % 2, {}), exponent);
  }
}

TEST(DecimalPower, ShortLimbsSurviveAChainOfSquares) {
  const u64 exponent = 5431;
  for (const u64 width : {4U, 5U}) {
    std::vector<int> limbs{1};
    for (int bit = bitWidth(exponent) - 1; bit >= 0; --bit) {
      const u64 count = shortLimbsOf(exponent >> bit, width);
      std::vector<double> sums(count, 0.3);  // as a transform's error
      for (u64 i = 0; i < limbs.size(); ++i) {
        for (u64 j = 0; j < limbs.size(); ++j) sums[(i + j) % count] += 1.0 * limbs[i] * limbs[j];
      }
      limbs.resize(count);
      for (u64 i = 0; i < count; ++i) {
        limbs[i] = carriedLimb(sums.data(), i, (exponent >> bit & 1) != 0 ? 2 : 1,
                               static_cast<double>(tenToThe(width)));
      }
      expectPower(packed(limbs, width), exponent >> bit);
    }
  }
}

TEST(DecimalPower, CarriesTheLargestCoefficients) {
  std::mt19937_64 random(20);
  for (const u64 width : {4U, 5U}) {
    std::vector<double> sums(1005);
    mpz_class value = 0;
    for (u64 i = 1000; i-- > 0;) {
      sums[i] = static_cast<double>(static_cast<i64>(random()) >> 12);
      value = value * tenToThe(width) + mpz_class(2 * sums[i]);
    }
    std::vector<int> limbs;
    for (u64 i = 0; i < sums.size(); ++i) {
      limbs.push_back(carriedLimb(sums.data(), i, 2, static_cast<double>(tenToThe(width))));
      EXPECT_LE(std::abs(limbs.back()), tenToThe(width) / 2 + 2);
    }
    EXPECT_TRUE(valueOf(packed(limbs, width)) == value);
  }
}

TEST(DecimalPower, MatchesGmpsOwnOnTheGpu) {
  BBP_SKIP_WITHOUT_GPU();
  const auto gpu = GpuPower::open(0);
  if (!gpu) GTEST_SKIP() << "no cuFFT";
  Limbs power;
  for (const u64 width : {4U, 5U}) {
    for (const u64 exponent : {1U, 4U, 1000U, 20'000'003U, 24'999'999U, 777'777U}) {
      ASSERT_TRUE(gpu->compute(exponent, width, {}, power));
      expectPower(power, exponent);
    }
  }
  EXPECT_FALSE(gpu->compute(gpu->mostDigits() * 16, 4, {}, power));
  ASSERT_TRUE(gpu->compute(1000, 5, {}, power));
  expectPower(power, 1000);
}

TEST(DecimalProduct, HoldsTheExactProductWithLimbsOfEitherSign) {
  const u64 count = 70'007;
  const u64 exponent = 232'000;
  const Digits digits = test::repeatedDigits(count + 100);
  Limbs power = powerOnCpu(exponent, 1, {});
  power.resize(power.size() + 3);
  for (u64 i = 0; i + 1 < power.size(); ++i) {
    if (power[i] > i64{Digits::kBase / 2}) {
      power[i] -= i64{Digits::kBase};
      ++power[i + 1];
    }
  }
  const Factors factors{digits, count, power, exponent};
  const Product product = multiply(factors, {test::kDrawnPrime, 40, 1, false}, {});
  EXPECT_TRUE(product == multiply(factors, {test::kDrawnPrime, 40, 2, true}, {}));

  const mpz_class scale(product.scale.str());
  const mpz_class error(product.error.str());
  const mpz_class exact =
      (mpz_class("3" + digits.at(1, count)) << exponent) * scale / test::wholePower(10, count);
  EXPECT_TRUE((exact - mpz_class(product.value.str()) + error) % (scale * test::kDrawnPrime) <=
              2 * error);
  EXPECT_TRUE(error * test::wholePower(10, 40) <= scale);
}

TEST(DecimalProduct, RefusesADamagedPower) {
  const Digits digits = test::repeatedDigits(1000);
  for (const i64 damage : {i64{1}, i64{test::kDrawnPrime}}) {
    Limbs power = powerOnCpu(3000, 1, {});
    power[17] += damage;
    EXPECT_THROW(multiply({digits, 1000, power, 3000}, {test::kDrawnPrime, 20, 1, false}, {}),
                 std::runtime_error);
  }
}

}  // namespace
}  // namespace bbp::decimal

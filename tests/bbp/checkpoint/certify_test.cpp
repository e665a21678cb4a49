#include "bbp/checkpoint/certify.h"

#include <gtest/gtest.h>

#include <random>

#include "bbp/checkpoint/diagnosis.h"
#include "bbp/checkpoint/plausibility.h"
#include "tests/support/fake_backend.h"

namespace bbp {
namespace {

WholeSum sumAt(std::uint64_t position, const char* hex) {
  const SumSpec spec{.position = position};
  return {spec, {Interval::fromHex(hex, 1).value(), expectedCount(spec, wholeRange(spec).high)}};
}

TEST(Certificate, HasDigitsOnlyIfCompleteAndWideEnough) {
  const WholeSum first = sumAt(2, "43F6A8885A30");
  EXPECT_EQ(certify({first}, 8).digits, "43F6A888");
  EXPECT_TRUE(certify({first}, 11).tooNarrow);
  EXPECT_EQ(certify({first}, 11).digits, std::nullopt);
  EXPECT_EQ(certify({first, {}, /*workRemains=*/true}, 8).digits, std::nullopt);
  EXPECT_FALSE(certify({{}, first}, 8).complete);
}

TEST(Certificate, RejectsDigitsThatTheSecondSumContradicts) {
  const WholeSum second = sumAt(1, "243F6A8885A3");
  EXPECT_EQ(certify({sumAt(2, "43F6A8885A30"), second}, 8).verified, true);
  const WholeSum wrong = sumAt(2, "43F7A8885A30");
  EXPECT_EQ(certify({wrong, second}, 8).digits, std::nullopt);
  EXPECT_EQ(certify({wrong, second}, 8).rejectedDigits, "43F7A888");
  EXPECT_TRUE(certify({wrong, second, /*workRemains=*/true}, 8).failedCheck());
}

WholeSum withTwin(WholeSum sum, const char* hex) {
  sum.share.twin = Interval::fromHex(hex, 1);
  return sum;
}

TEST(Certificate, HasNoDigitsIfEitherSumDiffersFromItsTwin) {
  const WholeSum bare = sumAt(2, "43F6A8885A30");
  const WholeSum good = withTwin(bare, "43F6A8885A32");
  const WholeSum second = sumAt(1, "243F6A8885A3");
  EXPECT_EQ(certify({bare, withTwin(second, "243F6A8885A3")}, 8).selfCheck, std::nullopt);
  EXPECT_EQ(certify({good, second}, 8).selfCheck, true);
  EXPECT_EQ(certify({good}, 8).digits, "43F6A888");
  for (const Evidence& evidence : {Evidence{withTwin(bare, "43F6A8885A33")},
                                   Evidence{good, withTwin(second, "343F6A8885A3")}}) {
    const Certificate certificate = certify(evidence, 8);
    EXPECT_EQ(certificate.selfCheck, false);
    EXPECT_FALSE(certificate.digits || certificate.rejectedDigits || certificate.tooNarrow);
  }
}

// The true counts are those of the usual tables.
TEST(Certificate, HasNoDigitsIfTheSumIsZeroOrHasAnImpossibleCount) {
  for (const auto& [largest, primes] : {std::pair<std::uint64_t, std::uint64_t>{1000, 168},
                                        {10'000, 1229},
                                        {1'000'000'000'000, 37'607'912'018},
                                        {1'000'000'000'000'000'000, 24'739'954'287'740'860}}) {
    WholeSum sum = withTwin(sumAt(largest / 4 + 1, "43F6A8885A30"), "43F6A8885A30");
    sum.spec.formula = Formula::kBellard;
    sum.share.count = primes;
    EXPECT_EQ(certify({sum}, 8).digits, "43F6A888") << largest;
    for (const std::uint64_t count : {std::uint64_t{0}, primes / 2, 2 * primes}) {
      sum.share.count = count;
      EXPECT_EQ(certify({sum}, 8).selfCheck, false) << largest;
    }
    sum.share = {Interval(kLimbBits), primes, Interval(kLimbBits)};
    EXPECT_EQ(certify({sum, sum}, 8).selfCheck, false) << largest;
    EXPECT_EQ(certify({sum, sum}, 8).digits, std::nullopt) << largest;
  }
}

TEST(Certificate, LeavesOpenADigitThatTheTwinDoesNotFix) {
  const WholeSum sum = withTwin(sumAt(2, "43F6A8885A31"), "43F6A8885A2F");
  EXPECT_EQ(certify({sum}, 11).selfCheck, true);
  EXPECT_TRUE(certify({sum}, 11).tooNarrow);
}

// What the difference points to if `error` is added to the sum.
std::string culpritFor(const Interval& error) {
  const SumSpec spec{.position = kMaxPosition, .width = error.width()};
  const Interval twin =
      Interval::fromHex(test::fakeShare(spec, {0, 9}).sum.hex(), 1'000'000).value();
  const std::optional<Culprit> culprit =
      Diagnosis(spec, Share{Interval(twin) += error, 0, twin}.twinMinusSum()).culprit();
  return culprit ? culprit->describe() : "nothing";
}

TEST(Diagnosis, ReadsThePrimeFromTheDifference) {
  using test::fraction;
  for (const std::uint64_t p :
       {3ULL, 37ULL, 1009ULL, 4'294'967'311ULL, 999'999'999'999'999'989ULL}) {
    for (const std::uint64_t k : {std::uint64_t{1}, p / 2, p - 1}) {
      EXPECT_EQ(culpritFor(fraction(k, p, 192)), "the prime " + std::to_string(p));
    }
  }
  EXPECT_EQ(culpritFor(fraction(5, 450'283'905'890'997'363, 192)), "the prime 3");  // 3^37
  EXPECT_EQ(culpritFor(fraction(5, 999'999'937ULL * 999'999'937, 192)), "the prime 999999937");
  EXPECT_EQ(culpritFor(fraction(5, 3'215'031'751, 192)), "the composite number 3215031751");
  EXPECT_EQ(culpritFor(fraction(5, 4'294'967'311, 96)), "nothing") << "too few bits to tell";
}

TEST(Diagnosis, NamesNothingForAFlippedBitOrAnArbitraryDifference) {
  for (int bit = 1; bit <= 192; ++bit)
    EXPECT_EQ(culpritFor(test::singleBit(bit, 192)), "nothing") << bit;
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i)
    EXPECT_EQ(culpritFor(test::fakeShare({}, {0, random()}).sum), "nothing");
}

TEST(Diagnosis, TellsTrueCountsOfPrimesFromThoseThatLackAPiece) {
  const auto isImplausible = [](Range range, std::uint64_t count) {
    const SumSpec spec{.position = kMaxPosition};
    const Record record{range, {test::fakeShare(spec, range).sum, count}};
    return !Diagnosis(spec, std::nullopt).suspicionOf(record, true).plausible;
  };
  constexpr std::uint64_t kFar = 1'000'000'000'000'000'000;
  const std::vector<std::pair<Range, std::uint64_t>> counts{
      {{0, 1'000'000}, 78'498},
      {{1'000'000'000'000, 10'000'000'000'000}, 308'457'624'821},
      {{kFar, kFar + 1'000'000'000}, 24'127'085}};
  for (const auto& [range, count] : counts) {
    EXPECT_FALSE(isImplausible(range, count)) << range.low;
    EXPECT_TRUE(isImplausible(range, count - count / 50)) << range.low;
    EXPECT_TRUE(isImplausible(range, count + count / 50)) << range.low;
  }
  EXPECT_FALSE(isImplausible({0, 2}, 0));
}

}  // namespace
}  // namespace bbp

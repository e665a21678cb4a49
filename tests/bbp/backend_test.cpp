// Whole sums and shares from the real back ends.
#if BBPPI_HAVE_HIGHWAY
#include <hwy/targets.h>
#endif

#include <primesieve.hpp>
#include <random>
#include <thread>

#include "app/selftest/checks/awkward_operands.h"
#include "app/selftest/checks/reference.h"
#include "bbp/arith/limits.h"
#include "bbp/arith/roots.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/plan/cost_model.h"
#include "bbp/plan/planner.h"
#include "bbp/series/formula.h"
#include "tests/bbp/devices.h"
#include "tests/bbp/reference.h"

#if BBPPI_HAVE_CUDA
#include "bbp/gpu/gpu_tuning.h"
#endif

namespace bbp::test {
namespace {

using selftest::termsByDefinition;

std::vector<SumSpec> everyWay(u64 position, int count) {
  std::vector<SumSpec> specs;
  for (const Method method : {Method::kPrime, Method::kTerm}) {
    for (const Formula formula : {Formula::kHutton, Formula::kBellard}) {
      for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kMontgomery}) {
        specs.push_back({position, method, formula, arithmetic});
        specs.back().width = widthFor(specs.back(), count);
      }
    }
  }
  return specs;
}

std::string describe(const SumSpec& spec, Range range) {
  return (testing::Message() << spec.position << " by " << name(spec.method) << ", "
                             << name(spec.formula) << ", " << name(spec.arithmetic) << ", "
                             << spec.width << " bits, " << range.low << ':' << range.high)
      .GetString();
}

class Sums : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped()) backend_ = onGpu() ? makeGpuBackend(0) : makeCpuBackend(3);
  }

  Share shareOf(const SumSpec& spec, Range range) {
    return backend_->compute(spec, range, {}).value();
  }

  void expectDigits(SumSpec spec, const std::string& digits) {
    const auto count = static_cast<int>(digits.size());
    spec.width = widthFor(spec, count);
    const Share share = shareOf(spec, wholeRange(spec));
    EXPECT_EQ(share.sum.certifiedDigits(count), digits) << describe(spec, wholeRange(spec));
    ASSERT_EQ(share.twin.has_value(), spec.method == Method::kPrime);
    if (!share.twin) return;
    EXPECT_TRUE(share.twin->agreesWith(share.sum)) << describe(spec, wholeRange(spec));
    EXPECT_LT(share.twin->error(), (share.count + 100) << 10) << describe(spec, wholeRange(spec));
  }

  // Somewhere on a logarithmic scale, or across a place where the treatment changes.
  u64 awkwardPlace(const SumSpec& spec) {
    const u64 largest = largestDenominator(spec);
    const std::array<u64, 15> edges{kNarrowMontgomeryLimit,
                                    kFp64LadderLimit,
                                    u64{3} << 60,
                                    kHalvesModuli.high,
                                    selftest::montgomeryEdges(selftest::Kind::kHalves).front(),
                                    selftest::montgomeryEdges(selftest::Kind::kFolded).front(),
                                    selftest::montgomeryEdges(selftest::Kind::kSigned).back(),
                                    largest,
                                    floorSqrt(largest),
                                    kFp64Limit,
                                    kLazyMontgomeryLimit,
                                    u64{1} << 32,
                                    2 * spec.shift() / (2 + random_() % 60),
                                    u64{1} << 22,
                                    2 * spec.shift() / (50 + random_() % 600'000)};
    const u64 anywhere = random_() % (largest + 1) >> random_() % 40;
    return std::min(largest, random_() % 3 == 0 ? anywhere : edges[random_() % edges.size()]);
  }

  // Any job, and a range of it that a CPU does in a moment.
  std::pair<SumSpec, Range> cheapRange() {
    for (;;) {
      const u64 position = 1 + (random_() % kMaxPosition >> random_() % 50);
      SumSpec spec = everyWay(position, 1 + static_cast<int>(random_() % 100))[random_() % 8];
      const u64 place = awkwardPlace(spec);
      const u64 reach = 1 + (random_() % 100'000 >> random_() % 12);
      const Range range{place - std::min(place, reach), place + reach};
      const bool startsSlowly = range.low > u64{1} << 48 && reach > 10'000;
      if (CostModel(spec).cost(range) > 4e-6 || startsSlowly) continue;
      if (!fp64IsExact(spec, range)) spec.arithmetic = Arithmetic::kAuto;
      return {spec, range};
    }
  }

  std::unique_ptr<Backend> backend_;
  std::mt19937_64 random_{271828};
};

TEST_P(Sums, EveryPositionUpTo300InEveryWay) {
  const std::string pi = digitsOfPi(400);
  for (u64 position = 1; position <= 300; ++position) {
    for (const SumSpec& spec : everyWay(position, 32))
      expectDigits(spec, pi.substr(position - 1, 32));
  }
}

TEST_P(Sums, EveryWidthUpToAThousandDigits) {
  const std::string pi = digitsOfPi(6000);
  for (const std::size_t count : {1U, 12U, 64U, 256U, 999U, 1000U}) {
    for (const SumSpec& spec : everyWay(5000, 1)) expectDigits(spec, pi.substr(4999, count));
  }
}

TEST_P(Sums, TheBoundHoldsWithNothingToSpare) {
  const std::string pi = digitsOfPi(2100);
  for (u64 position = 1; position < 2000; position += 37) {
    const Interval truth = Interval::fromHex(pi.substr(position - 1, 96), 1).value();
    for (const SumSpec& spec : everyWay(position, 1)) {
      EXPECT_TRUE(shareOf(spec, wholeRange(spec)).sum.agreesWith(truth)) << describe(spec, {});
    }
  }
}

TEST_P(Sums, PublishedDigits) {
  const u64 everyWayUpTo = onGpu() ? 1'000'000'000 : 1'000'001;
  const u64 byDefaultUpTo = onGpu() ? 1'000'000'000'000 : 100'000'001;
  for (const auto& row : readTable("published-digits.tsv")) {
    const u64 position = std::stoull(row[0]);
    if (position <= everyWayUpTo) {
      for (const SumSpec& spec : everyWay(position, 1)) expectDigits(spec, row[1]);
    } else if (position <= byDefaultUpTo) {
      expectDigits({.position = position}, row[1]);
    }
  }
}

TEST_P(Sums, DigitsBeforeLongRunsOfOneDigit) {
  for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kMontgomery}) {
    expectDigits({.position = 2442985, .arithmetic = arithmetic},
                 "EEFADDA102E7D70B7F63DA81D2A26E76FFFFFF");
    expectDigits({.position = 15303782, .arithmetic = arithmetic},
                 "F8FC4ECAB83C166E165A1D8FBA25495F000000");
  }
}

TEST_P(Sums, SharesOfNarrowRanges) {
  for (const auto& row : readTable("range-shares.tsv")) {
    const Range range{std::stoull(row[1]), std::stoull(row[2])};
    const Interval expected = Interval::fromHex(row[3], 1 << 16).value();  // 44 digits are exact
    for (const Arithmetic arithmetic : {Arithmetic::kAuto, Arithmetic::kMontgomery}) {
      const SumSpec spec{.position = std::stoull(row[0]), .arithmetic = arithmetic};
      const bool slow = CostModel(spec).cost(range) > 1e-5 && arithmetic != Arithmetic::kAuto;
      if (slow && !onGpu()) continue;
      const Interval sum = shareOf(spec, range).sum;
      EXPECT_TRUE(sum.agreesWith(expected)) << row[4] << ": " << describe(spec, range);
      EXPECT_LT(sum.error(), 1U << 24);
    }
  }
}

// Only Bellard's formula has moduli past 3 * 2^60. The shares come from their definition,
// in exact arithmetic, with each fraction rounded down.
TEST_P(Sums, BellardsSharesAtTheLastPosition) {
  const auto around = [](u64 place) { return Range{place - 300, place + 300}; };
  const u64 largest = 4 * (kMaxPosition - 1);
  const std::vector<std::pair<Range, std::string>> shares{
      // The cubes of these two primes lie just below 2^50 and the largest denominator.
      {{104'021, 104'022}, "7A757306D928C4C0B13C692943430488A2B0A77DAAB1762E"},
      {{1'586'989, 1'586'990}, "F26211EB1F3EC5E8F632803BA547D929D84D2D8792228ABA"},
      {around(kFp64Limit), "30EBAB7BF0D1D39BFA910FA313EE77C028309543AF021C5B"},
      {around(kLazyMontgomeryLimit), "D90180A4C8662367AF67A597629FFE9F5F7BA75B6FE53871"},
      {around(u64{3} << 60), "2EAF4BB552CC65177462F70129BC035E9FCA10E40F4F92AA"},
      {{largest - 600, largest + 1}, "6460C7463A67C821566D59EDE0CF0010DA860339BD0EEF64"}};
  for (const Arithmetic arithmetic : {Arithmetic::kAuto, Arithmetic::kMontgomery}) {
    const SumSpec spec{kMaxPosition, Method::kPrime, Formula::kBellard, arithmetic};
    for (const auto& [range, hex] : shares) {
      const Interval sum = shareOf(spec, range).sum;
      EXPECT_TRUE(sum.agreesWith(Interval::fromHex(hex, 64).value())) << describe(spec, range);
      EXPECT_LT(sum.error(), 1U << 24);
    }
  }
}

TEST_P(Sums, TermsMatchTheirDefinitionAtAnyPosition) {
  for (int tried = 0; tried < 60;) {
    auto [spec, range] = cheapRange();
    if (spec.method != Method::kTerm) continue;
    const u64 middle = range.low + range.size() / 2;
    range = intersection(range, {middle - std::min<u64>(middle, 40), middle + 40});
    EXPECT_TRUE(shareOf(spec, range).sum.agreesWith(termsByDefinition(spec, range)))
        << describe(spec, range);
    ++tried;
  }
}

TEST_P(Sums, ARangeSplitAnywhereAddsUpToTheWhole) {
  for (int i = 0; i < 100; ++i) {
    const auto [spec, range] = cheapRange();
    const u64 cut = range.low + random_() % (range.size() + 1);
    Share parts = shareOf(spec, {range.low, cut});
    parts += shareOf(spec, {cut, range.high});
    const Share whole = shareOf(spec, range);
    EXPECT_TRUE(whole.agreesWith(parts)) << describe(spec, range) << " cut at " << cut;
  }
}

// One thread has a longer table than three, so this also sets prefixes against walks.
TEST_P(Sums, BackEndsAndArithmeticsAgree) {
  const std::unique_ptr<Backend> other = makeCpuBackend(1);
  for (int i = 0; i < 100; ++i) {
    auto [spec, range] = cheapRange();
    const Share share = shareOf(spec, range);
    spec.arithmetic =
        spec.arithmetic == Arithmetic::kMontgomery ? Arithmetic::kAuto : Arithmetic::kMontgomery;
    const Share again = other->compute(spec, range, {}).value();
    EXPECT_TRUE(share.agreesWith(again)) << describe(spec, range);
  }
}

TEST_P(Sums, CountsEveryPrimeOnce) {
  const SumSpec spec{.position = 5'000'000};
  const Range whole = wholeRange(spec);
  EXPECT_EQ(shareOf(spec, whole).count, primesieve::count_primes(0, whole.high - 1));
}

// Left alone, either would take years.
TEST_P(Sums, AStopEndsEvenTheLongestWork) {
  for (const Method method : {Method::kPrime, Method::kTerm}) {
    const SumSpec spec{.position = kMaxPosition, .method = method};
    std::stop_source stop;
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      stop.request_stop();
    });
    EXPECT_FALSE(backend_->compute(spec, wholeRange(spec), stop.get_token()));
  }
  expectDigits({.position = 1}, "243F6A88");
}

BBP_ON_EACH_DEVICE(Sums);

TEST(Walks, OnlyThoseOfSmallPrimesAtFarPositionsAreSliced) {
  const auto slices = [](u64 position, Range primes) {
    const DeviceTraits h100{DeviceKind::kGpu, Arithmetic::kAuto, kDenseReach, u64{132} * 2048};
    return Planner({.position = position}, h100).firstBatch(primes).passes.back().slices();
  };
  EXPECT_GT(slices(kMaxPosition, {3, 4}), 4U);
  EXPECT_GT(slices(kMaxPosition, {652, 714}), 4U);
  EXPECT_EQ(slices(kMaxPosition, {40'000, 40'100}), 1U);
  EXPECT_EQ(slices(10'000'000'000, {3, 256}), 1U);
}

#if BBPPI_HAVE_CUDA
TEST(GpuWalks, SlicesAddUpToTheWhole) {
  BBP_SKIP_WITHOUT_GPU();
  GpuTuning tuning = GpuTuning::forDevice(0);
  tuning.residentThreads = 128;  // gives many slices at a near position
  const std::unique_ptr<Backend> gpu = makeGpuBackend(0, tuning);
  for (const bool hash : {false, true}) {
    const SumSpec spec{.position = 10'000'000'000, .hash = hash};
    const Share share = gpu->compute(spec, {0, 400}, {}).value();
    const Share expected = makeCpuBackend(1)->compute(spec, {0, 400}, {}).value();
    EXPECT_TRUE(share.agreesWith(expected));
    EXPECT_EQ(share.count, expected.count);
  }
}
#endif

#if BBPPI_HAVE_HIGHWAY
TEST(Vectors, EveryInstructionSetGivesTheSameDigits) {
  const std::string pi = digitsOfPi(20'100);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const SumSpec& spec : everyWay(20'000, 64)) {
      const Share share = makeCpuBackend(1)->compute(spec, wholeRange(spec), {}).value();
      EXPECT_EQ(share.sum.certifiedDigits(64), pi.substr(19'999, 64))
          << hwy::TargetName(target) << ": " << describe(spec, {});
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}
#endif

// Vectors round in their own way, so their windows end elsewhere than those that arith_test tries.
TEST(Vectors, TermsMatchTheirDefinitionAtEverySizeOfModulus) {
  const SumSpec spec{kMaxPosition, Method::kTerm, Formula::kHutton, Arithmetic::kFp64};
  const std::unique_ptr<Backend> backend = makeCpuBackend(1);
  for (u64 high = kFp64Limit; high > 1000; high -= high / (high >> 36 == 0 ? 2 : 40)) {
    const Range range{high - 32, high};
    EXPECT_TRUE(backend->compute(spec, range, {})->sum.agreesWith(termsByDefinition(spec, range)))
        << high;
  }
}

TEST(CostModel, TakesWhatItWasAskedFor) {
  const SumSpec spec{.position = 1'000'000'000'000};
  const CostModel model(spec);
  const double total = model.cost(wholeRange(spec));
  Range left = wholeRange(spec);
  for (int part = 0; part < 9; ++part) {
    const Range taken = model.take(left, total / 10);
    EXPECT_NEAR(model.cost(taken) / total, 0.1, 1e-4);
    left.low = taken.high;
  }
  EXPECT_EQ(model.take(left, total), left);
  EXPECT_EQ(model.take(left, 0).size(), 1U);
}

}  // namespace
}  // namespace bbp::test

// Whole runs on the real CPU back end, with seeded faults on the way out of it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "bbp/arith/mersenne.h"
#include "bbp/arith/roots.h"
#include "bbp/checkpoint/certify.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/plan/cost_model.h"
#include "bbp/run/audit.h"
#include "bbp/run/run.h"
#include "bbp/series/formula.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

// It strikes the answer for the range that holds `place`.
struct Fault {
  std::uint64_t place;
  std::function<void(Share&, Range)> spoil;
  std::function<bool(const SumSpec&)> recurs = {};  // after the first time
};

bool isPrime(std::uint64_t n) {
  for (std::uint64_t d = 2; d * d <= n; ++d) {
    if (n % d == 0) return false;
  }
  return true;
}

// A fault adds no error bound of its own.
Interval exactly(const Interval& value) { return Interval::fromHex(value.hex(), 0).value(); }

void addTimes(Share& share, const Share& part, int times) {
  for (int i = 0; i < std::abs(times); ++i) {
    share.sum += exactly(times < 0 ? -part.sum : part.sum);
    share.twin.value() += exactly(times < 0 ? -part.twin.value() : part.twin.value());
  }
}

void flip(Interval& value, int bit) {
  const int digit =
      std::stoi(value.hex().substr(static_cast<std::size_t>(bit - 1) / 4, 1), nullptr, 16);
  const Interval one = singleBit(bit, value.width());
  value += (digit & 8 >> (bit - 1) % 4) != 0 ? -one : one;
}

class SelfCheck : public testing::Test {
 protected:
  SelfCheck() {
    request_.position = 2001;
    request_.audit = 0;
    spec_ = firstSum(request_).spec;
    // So slow a device that the run has several units.
    const double speed = CostModel(spec_).cost(wholeRange(spec_));
    request_.hintFor = [=](const DeviceInfo&) { return DeviceHint{speed}; };
    digits_ = shareOf(wholeRange(spec_)).sum.certifiedDigits(request_.count).value();
  }

  Share shareOf(Range range) { return reference_->compute(spec_, range, {}).value(); }

  Result run(const Fault& fault) {
    warnings_.clear();
    bool struck = false;
    const Compute compute = [&](const SumSpec& spec, Range range, const std::stop_token&) {
      Share share = cpu_->compute(spec, range, {}).value();
      if (!range.contains(fault.place)) return share;
      if (struck && !(fault.recurs && fault.recurs(spec))) return share;
      struck = true;
      const Interval right = share.sum;
      fault.spoil(share, range);
      error_ = share.sum.without(right);
      return share;
    };
    Observer observer;
    observer.warning = [this](const std::string& text) { warnings_.push_back(text); };
    return runLocally(request_, fakeGpus({compute}), observer);
  }

  // The primes of each kind. A walk's has a square among the denominators, and the last a cube too.
  [[nodiscard]] std::map<std::string, Range> kindsOfPrime() const {
    const std::uint64_t largest = largestDenominator(spec_);
    const std::uint64_t firstShort = 2 * spec_.shift() / 51 + 1;
    const std::uint64_t firstLong = floorSqrt(largest) + 1;
    const auto firstWalk = static_cast<std::uint64_t>(std::cbrt(static_cast<double>(largest))) + 1;
    return {{"short prefix", {firstShort, largest + 1}},
            {"long prefix", {firstLong, firstShort}},
            {"walk", {firstWalk, firstLong}},
            {"prime power", {3, firstWalk}}};
  }

  std::uint64_t drawOdd(Range range, bool prime) {
    for (;;) {
      const std::uint64_t n = range.low + random_() % range.size();
      if (n % 2 == 1 && isPrime(n) == prime) return n;
    }
  }

  // The share of `part` counts `times` times, and not once.
  Fault miscounted(Range part, int times, bool inCountToo = true) {
    return {part.low, [=, this](Share& share, Range range) {
              const Share wrong = shareOf(intersection(part, range));
              addTimes(share, wrong, times - 1);
              if (inCountToo) share.count += static_cast<std::uint64_t>(times - 1) * wrong.count;
            }};
  }

  // No back end takes `n` for a prime, so its two fractions are drawn at random.
  Fault composite(std::uint64_t n) {
    const std::uint64_t ofSum = random_() % n;
    const std::uint64_t ofTwin = (ofSum + 1 + random_() % (n - 1)) % n;
    return {n, [=, this](Share& share, Range) {
              share += {fraction(ofSum, n, spec_.width), 1, fraction(ofTwin, n, spec_.width)};
            }};
  }

  // Whatever the fault, the digits are right. Returns whether it was caught.
  bool check(const std::string& kind, const Fault& fault) {
    SCOPED_TRACE(fmt::format("{} at {}", kind, fault.place));
    const Result result = run(fault);
    EXPECT_EQ(result.digits, digits_);
    EXPECT_EQ(result.selfCheck, true);
    const bool harmful = (error_ += result.share.sum).hex().substr(0, digits_.size()) != digits_;
    Tally& tally = tallies_[kind];
    ++tally.faults;
    tally.harmful += harmful ? 1 : 0;
    tally.repaired += result.rangesRepaired;
    return result.rangesRepaired == 1;
  }

  void TearDown() override {
    for (const auto& [kind, tally] : tallies_) {
      fmt::print("{}: {} faults, {} would change a digit, {} repaired\n", kind, tally.faults,
                 tally.harmful, tally.repaired);
    }
  }

  struct Tally {
    int faults = 0;
    int harmful = 0;
    std::uint64_t repaired = 0;
  };

  std::unique_ptr<Backend> cpu_ = makeCpuBackend(1);
  std::unique_ptr<Backend> reference_ = makeCpuBackend(1);
  Request request_;
  SumSpec spec_;
  std::string digits_;
  std::mt19937_64 random_{12};
  std::vector<std::string> warnings_;
  Interval error_;  // that the last fault added to the sum
  std::map<std::string, Tally> tallies_;
};

TEST_F(SelfCheck, RepairsEachKindOfFaultInEachKindOfPrime) {
  for (const auto& [kind, primes] : kindsOfPrime()) {
    SCOPED_TRACE(kind);
    for (int round = 0; round < 8; ++round) {
      const std::uint64_t p = drawOdd(primes, true);
      const auto named = Contains(
          AllOf(HasSubstr("GPU-0"), HasSubstr(fmt::format("prime {}, and is repaired", p))));
      const int factor = 2 + static_cast<int>(random_() % std::min<std::uint64_t>(p - 2, 100));
      EXPECT_TRUE(check("wrong power", miscounted({p, p + 1}, factor, false)));
      EXPECT_THAT(warnings_, named);
      EXPECT_TRUE(check("lost prime", miscounted({p, p + 1}, 0)));
      EXPECT_THAT(warnings_, named);
      EXPECT_TRUE(
          check("composite", composite(kind == "prime power" ? p * p : drawOdd(primes, false))));
      const Range range{p, p + 10 + random_() % p};
      EXPECT_TRUE(check("lost range", miscounted(range, 0)));
      EXPECT_TRUE(check("doubled range", miscounted(range, 2)));
    }
  }
}

// The last bits lie within the error bounds, and need no repair.
TEST_F(SelfCheck, RepairsAFlipOfEachBitOfEitherTotal) {
  for (const auto& [kind, primes] : kindsOfPrime()) {
    for (int bit = 1; bit <= spec_.width; ++bit) {
      const std::uint64_t p = drawOdd(primes, true);
      const bool inSum =
          check("flip in the sum", {p, [=](Share& share, Range) { flip(share.sum, bit); }});
      const bool inTwin = check("flip in the twin",
                                {p, [=](Share& share, Range) { flip(share.twin.value(), bit); }});
      EXPECT_TRUE((inSum && inTwin) || bit > 4 * request_.count + kGuardBits)
          << kind << ", bit " << bit;
    }
  }
}

TEST_F(SelfCheck, LooksFirstWhereTheCountOfPrimesIsWrong) {
  const std::uint64_t end = wholeRange(spec_).high;
  EXPECT_GT(run({end - 1, [](Share& share, Range) { flip(share.sum, 9); }}).rangesAudited, 2U);
  EXPECT_EQ(run(miscounted({end / 2, end}, 0)).rangesAudited, 1U);
}

TEST_F(SelfCheck, TriesTheOtherArithmeticOnAPrimeThatStaysWrong) {
  Fault fault = miscounted({1009, 1010}, 0);
  fault.recurs = [](const SumSpec& spec) { return spec.arithmetic != Arithmetic::kMontgomery; };
  const Result result = run(fault);
  EXPECT_EQ(result.digits, digits_);
  EXPECT_EQ(result.rangesAudited, 2U);
}

TEST_F(SelfCheck, GivesNoDigitsIfNothingSettlesItInEitherSum) {
  request_.verify = true;
  for (const Formula formula : {Formula::kHutton, Formula::kBellard}) {
    const Compute compute = [&](const SumSpec& spec, Range range, const std::stop_token&) {
      Share share = cpu_->compute(spec, range, {}).value();
      if (spec.formula == formula && range.contains(1009))
        share.twin.value() += fraction(1, 1009, spec.width);
      return share;
    };
    const Result result = runLocally(request_, fakeGpus({compute}));
    EXPECT_EQ(result.selfCheck, false);
    EXPECT_EQ(result.digits, std::nullopt);
  }
}

// On a device so quick that all would fit in one unit.
class LostOrDoubled : public testing::TestWithParam<Method> {
 protected:
  using Spoil = std::function<void(Share&)>;

  Result run(std::uint64_t position, const Spoil& spoil, int times, bool verify = false) {
    Request request;
    request.position = position;
    request.method = GetParam();
    request.verify = verify;
    return runLocally(request,
                      fakeGpus({[&](const SumSpec& spec, Range range, const std::stop_token&) {
                        Share share = cpu_->compute(spec, range, {}).value();
                        if (share.count > 0 && times-- > 0) spoil(share);
                        return share;
                      }}));
  }

  static void lose(Share& share) {
    const Interval zero(share.sum.width());
    share = {zero, 0, share.twin ? std::optional(zero) : std::nullopt};
  }
  static void addTwice(Share& share) { share += Share(share); }

  std::unique_ptr<Backend> cpu_ = makeCpuBackend(1);
};

TEST_P(LostOrDoubled, AUnitIsRepaired) {
  for (const std::uint64_t position : {1U, 2U, 3U, 10U, 1000U, 100'000U}) {
    const std::optional<std::string> digits = run(position, lose, 0).digits;
    EXPECT_EQ(run(position, lose, 1).digits, digits.value()) << position;
    EXPECT_EQ(run(position, addTwice, 1).digits, digits.value()) << position;
  }
}

TEST_P(LostOrDoubled, EveryUnitGivesNoDigitsEvenWhenVerified) {
  const Spoil loseAllButTheCount = [](Share& share) {
    const std::uint64_t count = share.count;
    lose(share);
    share.count = count;
  };
  for (const Spoil& spoil : {Spoil(lose), Spoil(addTwice), loseAllButTheCount}) {
    for (const std::uint64_t position : {1U, 1000U, 100'000U}) {
      const Result result = run(position, spoil, 1'000'000, /*verify=*/true);
      EXPECT_EQ(result.digits, std::nullopt) << position;
      EXPECT_EQ(result.selfCheck, false) << position;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, LostOrDoubled, testing::Values(Method::kPrime, Method::kTerm));

TEST_F(SelfCheck, RepairsAValueThatIsDoubledWithoutItsCountInARunOfLittleWork) {
  request_.hintFor = {};
  EXPECT_TRUE(check("doubled unit", miscounted(wholeRange(spec_), 2, /*inCountToo=*/false)));
}

class HashCheck : public SelfCheck {
 protected:
  HashCheck() {
    request_.hash = spec_.hash = true;
    hash_ = shareOf(wholeRange(spec_)).hash.value();
  }

  static Fault flipInHash(int bit, bool ofSum, bool ofTwin) {
    const auto spoil = [=](std::optional<std::uint64_t>& hash) {
      hash = hashResidue(hash.value() + (std::uint64_t{1} << bit));
    };
    return {1009, [=](Share& share, Range) {
              if (ofSum) spoil(share.hash);
              if (ofTwin) spoil(share.twinHash);
            }};
  }

  std::uint64_t hash_ = 0;
};

TEST_F(HashCheck, ARepairPutsTheHashRightToo) {
  const Result result = run({1009, [&](Share& share, Range) { share += shareOf({1009, 1010}); }});
  EXPECT_EQ(result.rangesRepaired, 1U);
  EXPECT_EQ(result.hash, hash_);
}

TEST_F(HashCheck, RepairsEachBitOfEitherHashWithNoAudit) {
  for (int bit = 0; bit < 2 * kHashBits; ++bit) {
    const Result result = run(flipInHash(bit / 2, bit % 2 == 0, bit % 2 == 1));
    EXPECT_EQ(result.rangesRepaired, 1U) << bit;
    EXPECT_EQ(result.selfCheck, true) << bit;
    EXPECT_EQ(result.hash, hash_) << bit;
  }
}

TEST_F(HashCheck, WithoutTheHashOfItsTwinASumCanFailButNotPass) {
  WholeSum sum{spec_, shareOf(wholeRange(spec_))};
  EXPECT_EQ(selfCheckOf(sum), true);
  sum.share.twinHash.reset();
  EXPECT_EQ(selfCheckOf(sum), std::nullopt);
  flip(sum.share.sum, 9);
  EXPECT_EQ(selfCheckOf(sum), false);
}

TEST_F(HashCheck, AnAuditRepairsTwoFaultsThatCancel) {
  EXPECT_NE(run(flipInHash(7, true, true)).hash, hash_);
  request_.audit = 1;
  const Result result = run(flipInHash(7, true, true));
  EXPECT_EQ(result.rangesRepaired, 1U);
  EXPECT_EQ(result.hash, hash_);
}

TEST_F(HashCheck, TheOtherFormulaSeesAFlipOfEachBit) {
  request_.verify = true;
  EXPECT_EQ(run({1009, [](Share&, Range) {}}).hash, hash_);
  for (int bit = 0; bit < kHashBits; ++bit) {
    const Result result = run(flipInHash(bit, true, true));
    EXPECT_EQ(result.verified, false) << bit;
    EXPECT_EQ(result.hash, std::nullopt);
  }
}

TEST(AuditOfFiles, BlamesNoFileWhenItsOwnResultsDiffer) {
  Request request;
  request.position = 1'000'000;
  const SumSpec spec = firstSum(request).spec;
  const std::vector<RecordOfSum> records{{spec, {{100, 200}, fakeShare(spec, {100, 200})}}};
  const Compute erratic = [bit = 0](const SumSpec& sum, Range range,
                                    const std::stop_token&) mutable {
    Share share = fakeShare(sum, range);
    shiftBoth(share, singleBit(++bit, sum.width));
    return share;
  };
  LocalTransport transport(fakeGpus({erratic}));
  EXPECT_THAT(
      auditOnWorkers(records, {}, transport, {{{0, "host", fakeGpu("GPU-0")}}}, {}).findings,
      testing::ElementsAre(AuditResult::Finding::kDisputed));
}

}  // namespace
}  // namespace bbp::test

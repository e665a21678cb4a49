// The checks pass on sound devices, and each comparison notices a wrong answer.
#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "app/selftest/checks/awkward_operands.h"
#include "app/selftest/checks/checks.h"
#include "app/selftest/checks/matrix_kernels.h"
#include "app/selftest/checks/prime_lists.h"
#include "app/selftest/checks/reference.h"
#include "bbp/cpu/cpu_backend.h"
#include "tests/bbp/devices.h"
#include "tests/support/fake_backend.h"
#if BBPPI_HAVE_CUDA
#include "gemm_kernels/workload.h"
#endif

namespace bbp::selftest {
namespace {

using test::deviceName;
using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

class Selftest : public test::DeviceTest {};

TEST_P(Selftest, EveryCheckPasses) {
  const auto backend = onGpu() ? makeGpuBackend(0) : makeCpuBackend(1);
  for (const Check& check : checks()) {
    const Result result = check.run(*backend, 1);
    const bool cannotRun =
        check.isMatrixKernel && (!onGpu() || result.detail.starts_with("it needs compute"));
    EXPECT_EQ(result.status, cannotRun ? CheckStatus::kSkipped : CheckStatus::kOk)
        << check.name << ": " << result.detail;
  }
}

BBP_ON_EACH_DEVICE(Selftest);

TEST(SelftestSums, NoticeAWrongLastDigit) {
  const auto sound = makeCpuBackend(1);
  int noticed = 0;
  for (const Check& check : checks()) {
    const bool whole = check.name.starts_with("digits");
    if (!whole && !check.name.starts_with("shares")) continue;
    const auto faulty = test::makeBackend(
        test::fakeCpu(), [&](const SumSpec& spec, Range range, const std::stop_token& stop) {
          std::optional<Share> share = sound->compute(spec, range, stop);
          if (check.name.ends_with(std::string(name(spec.method)) + '_' +
                                   std::string(name(spec.arithmetic)))) {
            share->sum += test::singleBit(whole ? 56 : 160, spec.width);
          }
          return share;
        });
    const Result result = check.run(*faulty, 1);
    EXPECT_EQ(result.status, CheckStatus::kWrong) << check.name;
    EXPECT_THAT(result.detail, AllOf(HasSubstr("at position 1"), HasSubstr(", not ")));
    ++noticed;
  }
  EXPECT_EQ(noticed, 8);
}

TEST(SelftestArithmetic, NamesTheOperandsOfAWrongProduct) {
  const std::vector<Operands> cases{{.a = 2, .b = 3, .ladder = {}}, {.a = 6, .b = 7, .ladder = {}}};
  std::vector<Outcome> outcomes = runRoutinesOn(DeviceKind::kCpu, cases);
  outcomes[1].square.high = 1;
  EXPECT_EQ(wideMismatch(cases, outcomes), "6 squared gives 18446744073709551652, not 36");
  outcomes[1].product.low = 43;
  EXPECT_EQ(wideMismatch(cases, outcomes), "6 * 7 gives 43, not 42");
}

TEST(SelftestArithmetic, NamesTheRoutineOfAWrongResidue) {
  const std::vector<std::pair<std::string, i64 Outcome::*>> routines{
      {"one", &Outcome::one},
      {"reduce", &Outcome::reduced},
      {"multiply", &Outcome::multiplied},
      {"powerOfTwo", &Outcome::powerOfTwo},
      {"power", &Outcome::power},
      {"invert", &Outcome::inverse},
      {"geometricSum", &Outcome::geometric}};
  for (const Kind kind : {Kind::kFp64, Kind::kHalves, Kind::kFolded, Kind::kSigned, Kind::kWide}) {
    const std::vector<Operands> all = AwkwardOperands(1).forModuli(kind);
    const auto found = std::ranges::find_if(all, [](const Operands& in) {
      return in.m > u64{1} << 30 && std::gcd(in.tight, static_cast<i64>(in.m)) == 1;
    });
    ASSERT_NE(found, all.end());
    const Operands& in = *found;
    const auto mismatchOf = [&](const Outcome& out) {
      return modularMismatch({&in, 1}, {&out, 1});
    };
    const auto m = static_cast<i64>(in.m);
    ASSERT_EQ(mismatchOf(runRoutines(in)), std::nullopt);

    for (const auto& [routine, member] : routines) {
      Outcome out = runRoutines(in);
      out.*member ^= 1;
      EXPECT_THAT(mismatchOf(out), Optional(AllOf(HasSubstr(routine + " wrongly"),
                                                  HasSubstr("m " + std::to_string(m)))));
      // The right residue, but far too large.
      out.*member = (out.*member ^ 1) % m + (std::numeric_limits<i64>::max() / m - 1) * m;
      EXPECT_THAT(mismatchOf(out), Optional(HasSubstr("past its bound"))) << routine;
    }
    Outcome out = runRoutines(in);
    out.fraction.back() += 3;
    EXPECT_THAT(mismatchOf(out), Optional(HasSubstr("addFractions")));
  }
}

TEST(SelftestPrimes, NameTheFirstNumberThatDiffers) {
  const auto mismatchOf = [](const std::vector<u32>& offsets) {
    return primesMismatch({10, 20}, offsets);
  };
  EXPECT_EQ(mismatchOf({1, 3, 7, 9}), std::nullopt);
  EXPECT_EQ(mismatchOf({1, 7, 9}), "the list for 10:20 lacks the prime 13");
  EXPECT_EQ(mismatchOf({1, 3, 7}), "the list for 10:20 lacks the prime 19");
  EXPECT_EQ(mismatchOf({1, 3, 5, 7, 9}), "the list for 10:20 has an extra 15");
  EXPECT_EQ(mismatchOf({1, 3, 7, 9, 9}), "the list for 10:20 has an extra 19");
}

#if BBPPI_HAVE_CUDA
TEST(SelftestKernels, AreTheTunedVariants) {
  std::vector<std::string> tuned;
  for (const gemm::Variant& variant : gemm::variants()) {
    if (variant.role != gemm::Role::kTuned) continue;
    tuned.push_back(std::string(name(variant.workload)) + '/' + std::string(variant.name));
  }
  EXPECT_THAT(tuned, testing::ElementsAreArray(kTunedKernels));
}
#endif

}  // namespace
}  // namespace bbp::selftest

// The public header, through the shared library; and on faulty devices, through computeOn.
#include <bbppi/bbppi.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <future>
#include <thread>

#include "bbp/api/compute.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/cuda/shared_library.h"
#include "tests/bbp/devices.h"
#include "tests/support/fake_backend.h"
#include "tests/support/scratch_folder.h"

namespace bbppi {
namespace {

using bbp::test::ScratchFolder;

constexpr std::uint64_t kMillion = 1'000'000;
constexpr std::uint64_t kOutOfReach = 10'000'000'000'000;  // far longer than a test
constexpr const char* kAtMillion = "26C65E52CB459350050E4BB178F4C67A";

template <class Position>
constexpr bool kAccepts = requires(Position position) { compute(position); };
static_assert(kAccepts<int> && kAccepts<std::uint64_t> && !kAccepts<double>);

// GPUs that are really CPU threads. `spoil` may change each share, or throw.
bbp::DeviceFactory posingGpus(
    int count, const std::function<void(int gpu, const bbp::SumSpec&, bbp::Share&)>& spoil) {
  bbp::GpuScan scan;
  for (int gpu = 0; gpu < count; ++gpu) scan.gpus.push_back({gpu, "Fake", std::to_string(gpu)});
  const auto makeGpu = [spoil](int gpu) {
    const std::shared_ptr<bbp::Backend> cpu = bbp::makeCpuBackend(1);
    return bbp::test::makeBackend(
        bbp::test::fakeGpu(std::to_string(gpu)),
        [=](const bbp::SumSpec& spec, bbp::Range range, const std::stop_token& stop) {
          std::optional<bbp::Share> share = cpu->compute(spec, range, stop);
          if (share) spoil(gpu, spec, *share);
          return share;
        });
  };
  return {[scan] { return scan; }, makeGpu, bbp::makeCpuBackend};
}

TEST(Library, GivesPublishedDigits) {
  EXPECT_EQ(compute(1, {.count = 8}).digits, "243F6A88");
  const Result result = compute(kMillion);
  EXPECT_EQ(result.digits, kAtMillion);
  EXPECT_EQ(result.method, Method::kPrime);
  EXPECT_FALSE(result.verified);
  EXPECT_EQ(result.selfCheck, true);
  EXPECT_EQ(compute(1, {.method = Method::kTerm}).selfCheck, std::nullopt);
}

TEST(Library, GivesLongWindowsAndManyPositions) {
  const Result window = compute(kMillion - 2000, {.count = 2032, .verify = true});
  EXPECT_EQ(window.digits.substr(2000), kAtMillion);
  EXPECT_TRUE(window.verified);
  const std::vector<Result> each = computeEach({kMillion, 1});
  ASSERT_EQ(each.size(), 2U);
  EXPECT_EQ(each[0].digits, kAtMillion);
  EXPECT_EQ(each[1].digits.substr(0, 8), "243F6A88");
  EXPECT_EQ(each[1].selfCheck, true);
  EXPECT_THROW((void)computeEach({1, 0}), std::invalid_argument);
  EXPECT_THROW((void)computeHash(1, {.count = 1001}), std::invalid_argument);
}

TEST(Library, GivesTheHashOfYCruncher) {
  EXPECT_EQ(computeHash(25'003, {.verify = true}).hash, 1847535796950974124U);
  EXPECT_EQ(computeHash(kMillion - 1).digits, kAtMillion);
  EXPECT_EQ(compute(1).hash, std::nullopt);
  EXPECT_THROW((void)computeHash(0), std::invalid_argument);
  EXPECT_THROW((void)computeHash(~std::uint64_t{0}), std::invalid_argument);
  EXPECT_THROW((void)computeHash(1, {.method = Method::kTerm}), std::invalid_argument);
}

TEST(Library, GivesPublishedDigitsOnAGpu) {
  if (bbp::findGpus().gpus.empty()) {
    EXPECT_THROW((void)compute(1, {.backend = Backend::kGpu}), std::runtime_error);
    GTEST_SKIP() << "no GPU";
  }
  const Options options{.count = 14, .backend = Backend::kGpu, .verify = true};
  EXPECT_EQ(compute(1'000'000'000, options).digits, "85895585A0428B");
}

TEST(Library, FollowsEveryChoiceAndVerifies) {
  for (const Method method : {Method::kPrime, Method::kTerm}) {
    for (const Formula formula : {Formula::kHutton, Formula::kBellard}) {
      for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kMontgomery}) {
        const Result result = compute(kMillion, {.method = method,
                                                 .formula = formula,
                                                 .arithmetic = arithmetic,
                                                 .backend = Backend::kCpu,
                                                 .verify = true});
        EXPECT_EQ(result.digits, kAtMillion);
        EXPECT_TRUE(result.verified && result.method == method && result.formula == formula);
      }
    }
  }
}

TEST(Library, RefusesBadInput) {
  constexpr std::uint64_t kLast = kMillion * kMillion * kMillion;
  EXPECT_THROW((void)compute(0), std::invalid_argument);
  EXPECT_THROW((void)compute(kLast + 1), std::invalid_argument);
  EXPECT_THROW((void)compute(kLast, {.arithmetic = Arithmetic::kFp64}), std::invalid_argument);
  for (const Options& options : std::vector<Options>{{.count = 0},
                                                     {.count = 100'000'001},
                                                     {.method = Method{9}},
                                                     {.backend = Backend::kCpu, .gpus = {0}},
                                                     {.gpus = {-1}},
                                                     {.threads = 0},
                                                     {.checkpointSeconds = 0}}) {
    EXPECT_THROW((void)compute(1, options), std::invalid_argument);
  }
  EXPECT_THROW((void)compute(1, {.gpus = {999}}), std::runtime_error);
}

TEST(Library, ReportsProgressOnTheCallersThreadUntilCancelled) {
  std::stop_source stop;
  std::vector<double> fractions;
  Options options{.backend = Backend::kCpu, .stop = stop.get_token()};
  options.onProgress = [&, caller = std::this_thread::get_id()](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    fractions.push_back(progress.fractionDone);
    if (fractions.size() >= 2 && progress.secondsLeft) stop.request_stop();
  };
  EXPECT_THROW((void)compute(kOutOfReach, options), Cancelled);
  EXPECT_TRUE(std::ranges::is_sorted(fractions) && fractions.back() > 0 && fractions.back() < 1);
}

TEST(Library, PassesOnTheExceptionOfACallback) {
  Options options{.backend = Backend::kCpu};
  options.onProgress = [](const Progress&) { throw std::range_error("enough"); };
  EXPECT_THROW((void)compute(kOutOfReach, options), std::range_error);
}

TEST(Library, ResumesACheckpointWithItsOwnOptions) {
  const ScratchFolder folder;
  const std::string file = folder.file("run");
  std::stop_source stop;
  stop.request_stop();
  const Options first{
      .count = 14, .method = Method::kTerm, .checkpoint = file, .stop = stop.get_token()};
  EXPECT_THROW((void)compute(kMillion, first), Cancelled);
  EXPECT_THROW((void)compute(kMillion + 1, {.checkpoint = file}), std::runtime_error);
  const Result result = compute(kMillion, {.checkpoint = file});
  EXPECT_EQ(result.digits, std::string(kAtMillion, 14));
  EXPECT_EQ(result.method, Method::kTerm);
}

TEST(Library, WithholdsDigitsThatFailedACheck) {
  const auto faulty = posingGpus(1, [](int /*gpu*/, const bbp::SumSpec& spec, bbp::Share& share) {
    if (spec.formula == bbp::Formula::kHutton) share.sum += bbp::test::singleBit(30, spec.width);
  });
  EXPECT_THROW(bbp::api::computeOn(faulty, kMillion, {.method = Method::kTerm, .verify = true}),
               CheckFailed);
  EXPECT_THROW(bbp::api::computeOn(faulty, kMillion, {}), CheckFailed);
}

TEST(Library, UsesEveryDeviceOrThoseChosenAndWarnsOfOneThatFails) {
  std::atomic<bool> warned = false;
  const auto devices = posingGpus(2, [&](int gpu, const bbp::SumSpec&, bbp::Share&) {
    if (gpu == 0) throw std::runtime_error("on fire");
    warned.wait(false);  // or it might finish the sum before the other fails
  });
  std::string warnings;
  Options options;
  options.onWarning = [&](const std::string& text) {
    warnings += text;
    warned = true;
    warned.notify_all();
  };
  EXPECT_EQ(bbp::api::computeOn(devices, kMillion, options).digits, kAtMillion);
  EXPECT_NE(warnings.find("on fire"), std::string::npos) << warnings;
  warnings.clear();
  options.gpus = {1};
  EXPECT_EQ(bbp::api::computeOn(devices, kMillion, options).digits, kAtMillion);
  EXPECT_EQ(warnings, "");
}

TEST(Library, LeavesItsHostAlone) {
  std::signal(SIGTERM, SIG_DFL);
  std::fesetround(FE_UPWARD);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Result result = compute(kMillion, {.arithmetic = Arithmetic::kFp64, .threads = 4096});
  EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_DFL);
  EXPECT_EQ(result.digits, kAtMillion);
}

TEST(GpuLibrary, MakesNoGpuCurrentOnTheCallersThread) {
  BBP_SKIP_WITHOUT_GPU();
  const auto contextAfterRun = [] {
    EXPECT_EQ(compute(kMillion, {.backend = Backend::kGpu}).digits, kAtMillion);
    void* context = nullptr;
    bbp::cuda::SharedLibrary("libcuda.so.1").call("cuCtxGetCurrent", &context);
    return context;
  };
  EXPECT_EQ(std::async(std::launch::async, contextAfterRun).get(), nullptr);
}

TEST(Library, ServesSeveralThreadsAtOnce) {
  auto other = std::async(std::launch::async, [] { return compute(10 * kMillion, {.count = 14}); });
  EXPECT_EQ(compute(kMillion, {.verify = true}).digits, kAtMillion);
  EXPECT_EQ(other.get().digits, "17AF5863EFED8D");
}

}  // namespace
}  // namespace bbppi

// Long windows and lists of positions, on devices that are really CPU threads.
#include "bbp/run/windows.h"

#include <gmock/gmock.h>
#include <gmp.h>

#include <atomic>
#include <filesystem>
#include <latch>
#include <random>

#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/run.h"
#include "bbp/run/window_runs.h"
#include "tests/support/fake_backend.h"
#include "tests/support/scratch_folder.h"

namespace bbp {
namespace {

// The first 100,000 hex digits after the point, by the method of Gauss and Legendre in GMP.
const std::string& digitsFromGmp() {
  static const std::string kDigits = [] {
    constexpr std::size_t kCount = 100'000;
    mpf_set_default_prec(4 * kCount + 256);
    mpf_t a, b, t, next;
    mpf_inits(a, b, t, next, nullptr);
    mpf_set_ui(a, 1);
    mpf_set_d(b, 0.5);
    mpf_sqrt(b, b);
    mpf_set_d(t, 0.25);
    for (mp_bitcnt_t step = 0; step < 19; ++step) {
      mpf_add(next, a, b);
      mpf_div_2exp(next, next, 1);
      mpf_mul(b, a, b);
      mpf_sqrt(b, b);
      mpf_sub(a, a, next);
      mpf_mul(a, a, a);
      mpf_mul_2exp(a, a, step);
      mpf_sub(t, t, a);
      mpf_set(a, next);
    }
    mpf_mul(a, a, a);
    mpf_div(a, a, t);
    std::string text(kCount + 34, '\0');
    mp_exp_t exponent = 0;
    mpf_get_str(text.data(), &exponent, -16, kCount + 32, a);
    mpf_clears(a, b, t, next, nullptr);
    return text.substr(1, kCount);
  }();
  return kDigits;
}

std::string expectedOf(const Windows& windows) {
  std::string digits;
  for (const std::uint64_t at : windows.positions)
    digits += digitsFromGmp().substr(at - 1, windows.count);
  return digits;
}

// `change` may spoil each share, or throw.
test::Compute onCpu(const std::function<void(const SumSpec&, Share&)>& change = {}) {
  const std::shared_ptr<Backend> cpu = makeCpuBackend(1);
  return [=](const SumSpec& spec, Range range, const std::stop_token& stop) {
    std::optional<Share> share = cpu->compute(spec, range, stop);
    if (share && change) change(spec, *share);
    return share;
  };
}

struct WindowsTest : testing::Test {
  WindowsResult run(const std::vector<test::Compute>& devices = {onCpu()}) {
    auto backends = test::fakeGpus(devices);
    workers = localWorkers(backends);
    LocalTransport transport(std::move(backends));
    Observer observer;
    observer.warning = [&](const std::string& text) { warnings += text + '\n'; };
    return computeWindows(request, transport, workers, observer,
                          [&](const WindowsHeader&, std::uint64_t offset, std::string_view digits) {
                            EXPECT_EQ(offset, output.size());
                            output += digits;
                          });
  }

  // No two share a run.
  void askForPositions(std::uint64_t count) {
    request.windows = {{}, 32, true};
    for (std::uint64_t i = count; i > 0; --i) request.windows.positions.push_back(1000 * i);
  }

  void expectAll(const WindowsResult& result) {
    EXPECT_TRUE(result.complete()) << warnings;
    EXPECT_EQ(std::exchange(output, ""), expectedOf(request.windows));
  }

  WindowsRequest request;
  std::vector<WorkerReport> workers;
  std::string output;
  std::string warnings;
  test::ScratchFolder folder;
};

TEST_F(WindowsTest, AWindowEqualsGmpsDigitsInEveryWay) {
  for (const Windows& window : {Windows{{1}, 3001}, Windows{{97'000}, 2200}}) {
    request.windows = window;
    for (const Method method : {Method::kPrime, Method::kTerm}) {
      request.common.method = method;
      request.common.verify = method == Method::kPrime;
      for (const double audit : {0, 1}) {  // an audit takes the runs through the scheduler
        request.common.audit = audit;
        expectAll(run());
      }
    }
  }
}

TEST_F(WindowsTest, TheWidestRunEqualsGmpsDigits) {
  for (const Arithmetic arithmetic : {Arithmetic::kAuto, Arithmetic::kMontgomery}) {
    Request widest;
    widest.position = 90'000;
    widest.count = kMostDigitsOfRun;
    widest.arithmetic = arithmetic;
    widest.verify = true;
    const Result result = runLocally(widest, test::fakeGpus({onCpu()}));
    EXPECT_EQ(result.digits, expectedOf({{widest.position}, kMostDigitsOfRun}));
    EXPECT_EQ(result.verified, true);
  }
}

TEST_F(WindowsTest, NearPositionsShareARunWhereverTheyStandInTheList) {
  request.windows = {{90'000, 7, 50'000, 90'100, 1, 7, 89'990}, 40, true};
  const WindowsResult result = run();
  EXPECT_EQ(result.runs, 3U);
  expectAll(result);
  request.windows = {{5000, 3, 4000}, 2500, true};
  expectAll(run());
}

TEST(WindowRuns, EveryPieceLiesInItsRunAndBlocksStaySmall) {
  std::mt19937_64 random(3);
  WindowsHeader header{{{}, 700, true}, 1000};
  for (int i = 0; i < 20'000; ++i) header.windows.positions.push_back(1 + random() % 1'000'000);
  for (std::uint64_t next = 0; next < pieceCount(header);) {
    const Block block = blockWith(header, next);
    ASSERT_EQ(block.firstPiece, next);
    ASSERT_LT(block.pieces.size(), 10'000U);
    for (const Block::Piece& piece : block.pieces) {
      const Block::Run& run = block.runs.at(piece.run);
      ASSERT_EQ(piece.position, header.windows.positions[next]);
      ASSERT_TRUE(run.position <= piece.position && piece.end() <= run.end() && run.count <= 1000);
      ASSERT_GE(run.lastPiece, next++ - block.firstPiece);
    }
  }
}

TEST_F(WindowsTest, ShortRunsGoToAllDevicesAtOnce) {
  askForPositions(20);
  std::latch allBusy(4);
  std::vector<test::Compute> devices(4);
  std::ranges::generate(devices, [&] {
    return onCpu([&, first = true](const SumSpec&, Share&) mutable {
      if (std::exchange(first, false)) allBusy.arrive_and_wait();
    });
  });
  expectAll(run(devices));
}

TEST_F(WindowsTest, DevicesThatHangFailOrErrCostNoDigit) {
  askForPositions(40);
  const test::Compute fails =
      onCpu([](const SumSpec&, Share&) { throw std::runtime_error("lost"); });
  const test::Compute errs = onCpu(
      [](const SumSpec& spec, Share& share) { share.sum += test::singleBit(30, spec.width); });
  expectAll(run({test::stall, fails, errs, onCpu(), onCpu()}));
  EXPECT_THAT(warnings, testing::AllOf(testing::HasSubstr("(GPU-1): lost"),
                                       testing::HasSubstr("(GPU-2): its sum")));
}

TEST_F(WindowsTest, AFailureMidwayGivesTheGoodDigitsAndNoOthers) {
  askForPositions(5);
  request.common.verify = true;
  const WindowsResult wrong = run({onCpu([](const SumSpec& spec, Share& share) {
    if (spec.position == 3000) test::shiftBoth(share, test::singleBit(9, spec.width));
  })});
  EXPECT_THAT(wrong.failedCheck.value_or(""), testing::HasSubstr("position 3000"));
  EXPECT_EQ(wrong.describeGood(), "64 of 160 digits are good: those of the first 2 positions");
  EXPECT_EQ(std::exchange(output, ""), expectedOf({{5000, 4000}, 32}));

  request.windows = {{101}, 9000};
  const WindowsResult broken = run({onCpu([](const SumSpec& spec, Share&) {
    if (spec.position > 4000) throw std::runtime_error("lost");
  })});
  EXPECT_TRUE(broken.error);
  EXPECT_GE(broken.good, 3900U);
  EXPECT_EQ(output, expectedOf({{101}, broken.good}));
}

TEST_F(WindowsTest, AJobThatIsStoppedAfterEveryRunGivesEachDigitOnce) {
  request.common.checkpoint = folder.file("log");
  request.common.timeLimitSeconds = 1e-9;
  request.windows = {{60'000, 9, 30'000, 60'010, 20}, 1700, true};
  std::uint64_t starts = 1;
  WindowsResult result = run();
  for (; result.stopped && starts < 20; ++starts) {
    EXPECT_EQ(output, "");
    result = run();
  }
  EXPECT_GT(starts, 3U);
  expectAll(result);
  const Windows asked = std::exchange(request.windows, {});
  EXPECT_EQ(run().runs, 0U);
  EXPECT_EQ(output, expectedOf(asked));
}

TEST_F(WindowsTest, AStopLosesNoRunOfAnUnsortedList) {
  request.common.checkpoint = folder.file("log");
  request.common.timeLimitSeconds = 1e-9;
  request.windows = {{60'000, 9, 30'000, 60'010, 20, 30'005, 9}, 32, true};
  EXPECT_EQ(run().good, 3 * 32U);
  EXPECT_EQ(run().good, 5 * 32U);
  expectAll(run());
}

TEST_F(WindowsTest, ALogThatIsCutOrDamagedIsComputedAgainFromThere) {
  const std::string path = folder.file("log");
  request.common.checkpoint = path;
  request.common.audit = 1;
  askForPositions(6);
  expectAll(run());
  const std::string whole = test::contentsOf(path);
  std::string flipped = whole;
  flipped[whole.size() - 100] ^= 1;
  for (const auto& [text, runs] :
       {std::pair(whole.substr(0, whole.size() - 1), 1U), {flipped, 3U}}) {
    test::writeFile(path, text);
    const WindowsResult result = run();
    EXPECT_EQ(result.runs, runs);
    expectAll(result);
    EXPECT_EQ(test::contentsOf(path), whole);
  }
  EXPECT_THAT(warnings, testing::HasSubstr("is damaged: 96 of"));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
}

TEST_F(WindowsTest, ACheckpointOfOtherWorkIsRefusedAndKept) {
  const std::string path = folder.file("log");
  request.common.checkpoint = path;
  askForPositions(2);
  expectAll(run());
  const std::string saved = test::contentsOf(path);
  std::vector<WindowsRequest> others(4, request);
  others[0].windows.count = 33;
  others[1].windows.positions = {1000, 2000};
  others[2].common.verify = true;
  others[3].common.method = Method::kTerm;
  for (const WindowsRequest& other : others) {
    request = other;
    EXPECT_THROW(run(), std::runtime_error);
    EXPECT_EQ(test::contentsOf(path), saved);
  }
  test::writeFile(path, "my thesis\n");
  EXPECT_THROW(run(), std::runtime_error);
  EXPECT_EQ(test::contentsOf(path), "my thesis\n");
}

}  // namespace
}  // namespace bbp

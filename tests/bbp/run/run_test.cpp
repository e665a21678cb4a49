// Runs on real threads, with fake back ends.
#include "bbp/run/run.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <set>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "bbp/cuda/sticky_error.h"
#include "bbp/devices/describe.h"
#include "bbp/plan/cost_model.h"
#include "bbp/run/progress_meter.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Request requestAt(std::uint64_t position) {
  Request request;
  request.position = position;
  return request;
}

TEST(Run, AddsUpTheSharesOfAllWorkers) {
  const Result result =
      runLocally(requestAt(1'000'000'000'000), fakeGpus({computeFake, computeFake, computeFake}));
  EXPECT_EQ(result.share, fakeShare(result.spec, wholeRange(result.spec)));
  EXPECT_TRUE(result.complete);
  EXPECT_EQ(result.digits, result.share.sum.hex().substr(0, 32));
  EXPECT_EQ(result.verified, std::nullopt);
  EXPECT_EQ(result.workers.size(), 3U);
}

// The tasks that a lone GPU is given.
std::vector<Task> tasksOf(Request request, std::optional<DeviceHint> hint) {
  request.hintFor = [&](const DeviceInfo& /*device*/) { return hint; };
  std::vector<Task> tasks;
  const Compute record = [&](const SumSpec& spec, Range range, const std::stop_token& stop) {
    tasks.push_back({spec, range});
    return computeFake(spec, range, stop);
  };
  const Result result = runLocally(request, fakeGpus({record}));
  EXPECT_EQ(result.spec.arithmetic, request.arithmetic);
  EXPECT_EQ(result.share, fakeShare(result.spec, wholeRange(result.spec)));
  return tasks;
}

TEST(Run, AHintSizesTheFirstUnit) {
  Request request = requestAt(1'000'000'000'000);
  request.audit = 0;
  const auto firstCost = [&](std::optional<DeviceHint> hint) {
    const Task task = tasksOf(request, hint).front();
    return CostModel(task.spec).cost(task.range);
  };
  EXPECT_NEAR(firstCost(std::nullopt), 0.001, 0.0001);
  EXPECT_NEAR(firstCost(DeviceHint{0.5}), 0.05, 0.005);
}

TEST(Run, AHintChoosesTheArithmeticUnlessTheUserDidOrDoublesAreInexact) {
  const auto chosen = [](const Request& request, Arithmetic hinted) {
    return tasksOf(request, DeviceHint{1, hinted}).back().spec.arithmetic;
  };
  Request request = requestAt(1'000'000'000'000);
  EXPECT_EQ(chosen(request, Arithmetic::kFp64), Arithmetic::kFp64);
  EXPECT_EQ(chosen(requestAt(kMaxPosition), Arithmetic::kFp64), Arithmetic::kAuto);
  request.arithmetic = Arithmetic::kMontgomery;
  EXPECT_EQ(chosen(request, Arithmetic::kFp64), Arithmetic::kMontgomery);
}

TEST(Run, ALoneDeviceSettlesADisputeInTheOtherArithmeticWhateverItsHint) {
  for (const Arithmetic hinted : {Arithmetic::kAuto, Arithmetic::kFp64, Arithmetic::kMontgomery}) {
    Request request = requestAt(1'000'000'000'000);
    request.audit = 1;
    request.hintFor = [=](const DeviceInfo& /*device*/) { return DeviceHint{1, hinted}; };
    std::set<Arithmetic> used;
    const Compute slipsAtFirst = [&](const SumSpec& spec, Range range,
                                     const std::stop_token& /*stop*/) {
      Share share = fakeShare(spec, range);
      if (used.empty()) share.sum += singleBit(9, spec.width);
      used.insert(spec.arithmetic);
      return share;
    };
    const Result result = runLocally(request, fakeGpus({slipsAtFirst}));
    EXPECT_EQ(result.share, fakeShare(result.spec, wholeRange(result.spec))) << name(hinted);
    EXPECT_EQ(result.rangesRepaired, 1U) << name(hinted);
    EXPECT_EQ(used.size(), 2U) << name(hinted);
  }
}

TEST(Run, TheOtherArithmeticIsDoublesWhereAutoMeansMontgomery) {
  for (const Arithmetic asked : {Arithmetic::kAuto, Arithmetic::kMontgomery}) {
    Request request = requestAt(1'000'000'000'000);
    request.audit = 1;
    request.arithmetic = asked;
    DeviceInfo gpu = fakeGpu("GPU-0");
    gpu.automatic = Arithmetic::kMontgomery;
    std::set<Arithmetic> used;
    std::vector<std::unique_ptr<Backend>> backends;
    backends.push_back(makeBackend(gpu, [&](const SumSpec& spec, Range range, const auto&) {
      Share share = fakeShare(spec, range);
      if (used.empty()) share.sum += singleBit(9, spec.width);
      used.insert(spec.arithmetic);
      return share;
    }));
    runLocally(request, std::move(backends));
    EXPECT_THAT(used, testing::UnorderedElementsAre(asked, Arithmetic::kFp64));
  }
}

TEST(Run, LeavesOutAWorkerThatAnEarlierRunRetired) {
  LocalTransport transport(fakeGpus({stall, computeFake}));
  const std::vector<WorkerReport> workers{{{0, "n1", fakeGpu("GPU-0")}, 0, true},
                                          {{0, "n1", fakeGpu("GPU-1")}}};
  Observer observer;
  observer.warning = [](const std::string& text) { ADD_FAILURE() << text; };
  const Result result = runOnWorkers(requestAt(1'000'000'000'000), transport, workers, observer);
  EXPECT_TRUE(result.complete);
  EXPECT_TRUE(result.workers.at(0).retired);
}

TEST(Run, ClipsARangeAndGivesNoDigits) {
  Request request = requestAt(1000);
  const Task whole = firstSum(request);
  for (const Range range : {Range{100, 200}, {0, UINT64_MAX}, {1'000'000, 2'000'000}}) {
    request.range = range;
    const Result result = runLocally(request, fakeGpus({computeFake}));
    EXPECT_EQ(result.share, fakeShare(whole.spec, intersection(range, whole.range)));
    EXPECT_FALSE(result.complete);
    EXPECT_EQ(result.digits, std::nullopt);
  }
}

TEST(Run, TakesOverFromAStalledWorkerAndCancelsIt) {
  std::promise<void> stalled;
  std::promise<void> cancelled;
  std::atomic<bool> isFirst = true;
  const Compute slow = [&](const SumSpec& spec, Range range, const std::stop_token& stop) {
    if (!isFirst.exchange(false)) return stall(spec, range, stop);
    stalled.set_value();
    stall(spec, range, stop);
    cancelled.set_value();
    return std::optional<Share>();
  };
  // The verifying sum waits for the cancellation, which so cannot come from the end of the run.
  Request request = requestAt(10'000'000'000);
  request.verify = true;
  const Compute fast = [first = stalled.get_future().share(),
                        second = cancelled.get_future().share(),
                        &request](const SumSpec& spec, Range range, const std::stop_token& stop) {
    (spec.position == request.position ? first : second).wait();
    return computeFake(spec, range, stop);
  };
  const Result result = runLocally(request, fakeGpus({slow, fast}));
  EXPECT_EQ(result.share, fakeShare(result.spec, wholeRange(result.spec)));
  EXPECT_EQ(result.workers[0].units, 0U);
  EXPECT_GT(result.workers[1].units, 0U);
}

std::optional<Share> broken(const SumSpec& /*spec*/, Range /*range*/,
                            const std::stop_token& /*stop*/) {
  throw std::runtime_error("on fire");
}

TEST(Run, NamesTheLastDeviceThatFails) {
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({broken})); },
              ThrowsMessage<std::runtime_error>("host " + hostName() +
                                                ", rank 0: GPU Fake (GPU-0): on fire"));
}

template <class Error>
Compute throwing(const Error& error) {
  return [error](auto&&...) -> std::optional<Share> { throw error; };
}

TEST(Run, BlamesAStickyErrorOnAGpuOnlyIfItsRankHasNoOther) {
  const Compute spoiled = throwing(cuda::StickyError("illegal address"));
  const auto namesAGpu = HasSubstr("GPU-");
  Observer observer;
  observer.warning = [&](const std::string& text) { EXPECT_THAT(text, testing::Not(namesAGpu)); };
  EXPECT_THAT(
      [&] { runLocally(requestAt(1'000'000'000'000), fakeGpus({spoiled, spoiled}), observer); },
      ThrowsMessage<std::runtime_error>(HasSubstr("rank 0: illegal address; the fault may")));
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({spoiled})); },
              ThrowsMessage<std::runtime_error>(namesAGpu));
}

TEST(Run, SaysWhatToDoWithoutMemoryOrThreads) {
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({throwing(std::bad_alloc())})); },
              ThrowsMessage<std::runtime_error>(HasSubstr("out of memory: allow")));
  const std::system_error noThread(std::make_error_code(std::errc::resource_unavailable_try_again));
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({throwing(noThread)})); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cannot start a thread: allow")));
}

TEST(Run, RetiresADeviceThatFailsAndGoesOn) {
  std::promise<std::string> warned;
  const std::shared_future<std::string> warning = warned.get_future();
  const Compute patient = [&](const SumSpec& spec, Range range, const std::stop_token& stop) {
    warning.wait();
    return computeFake(spec, range, stop);
  };
  Observer observer;
  observer.warning = [&](const std::string& text) { warned.set_value(text); };
  const Result result =
      runLocally(requestAt(10'000'000'000), fakeGpus({patient, broken}), observer);
  EXPECT_EQ(result.share, fakeShare(result.spec, wholeRange(result.spec)));
  EXPECT_THAT(warning.get(), HasSubstr("(GPU-1): on fire; it is retired"));
  EXPECT_TRUE(result.workers[1].retired);
}

TEST(Run, DoesNotWaitForABackEndThatGivesUp) {
  const Compute mute = [](auto&&...) { return std::optional<Share>(); };
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({mute})); },
              ThrowsMessage<std::runtime_error>(HasSubstr("gave up")));
}

TEST(Run, FailsIfNoWidthCertifies) {
  int widest = 0;
  const Compute onTheEdge = [&](const SumSpec& spec, Range range, const std::stop_token& /*stop*/) {
    widest = spec.width;
    const Interval value = range.low == 0 ? singleBit(1, spec.width) : Interval(spec.width);
    return std::optional(Share{*Interval::fromHex(value.hex(), 1), fakeShare(spec, range).count});
  };
  EXPECT_THAT([&] { runLocally(requestAt(1000), fakeGpus({onTheEdge})); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cannot certify")));
  EXPECT_EQ(widest, kMaxWidth);
}

TEST(Run, ReportsProgressInOrderAndNotTooOften) {
  // Each unit lasts until the next report.
  std::atomic<int> reported = 0;
  const Compute slow = [&](const SumSpec& spec, Range range, const std::stop_token& stop) {
    reported.wait(reported.load());
    return computeFake(spec, range, stop);
  };
  Request request = requestAt(10'000'000'000);
  request.verify = true;
  std::vector<Progress> reports;
  Observer observer;
  observer.progress = [&](const Progress& progress) {
    reports.push_back(progress);
    ++reported;
    reported.notify_all();
  };
  runLocally(request, fakeGpus({slow}), observer);

  ASSERT_GE(reports.size(), 2U);
  EXPECT_TRUE(reports.back().verifying);
  EXPECT_LE(reports.back().fractionDone, 1);
  EXPECT_TRUE(reports.back().secondsLeft.has_value());
  for (std::size_t i = 1; i < reports.size(); ++i) {
    EXPECT_GE(reports[i].fractionDone, reports[i - 1].fractionDone);
    EXPECT_GE(reports[i].secondsSpent - reports[i - 1].secondsSpent,
              ProgressMeter::kPeriod.count());
  }
}

TEST(Request, VerifiesWithTheOtherFormulaAFewDigitsBack) {
  for (const auto& [position, second] : {std::pair{1U, 1U}, {4U, 1U}, {6U, 1U}, {1000U, 995U}}) {
    Request request = requestAt(position);
    request.method = Method::kTerm;
    request.formula = Formula::kBellard;
    const SumSpec spec = verifyingSum(request).spec;
    EXPECT_EQ(spec.position, second);
    EXPECT_EQ(spec.method, Method::kTerm);
    EXPECT_EQ(spec.formula, Formula::kHutton);
    EXPECT_EQ(spec.width, widthFor(spec, request.count + static_cast<int>(position - second)));
  }
}

TEST(Request, RefusesDoublesThatOnlyTheVerifyingSumOutgrows) {
  Request request = requestAt(350'000'000'000'000);
  request.formula = Formula::kHutton;
  request.arithmetic = Arithmetic::kFp64;
  EXPECT_NO_THROW(checkRequest(request));
  request.verify = true;
  EXPECT_THAT([&] { runLocally(request, fakeGpus({stall})); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("cannot verify")));
}

TEST(Request, RefusesBadValues) {
  std::vector<Request> requests = {requestAt(0), requestAt(kMaxPosition + 1), {}, {}, {}};
  requests[2].count = 0;
  requests[3].count = kMostDigitsOfRun + 1;
  requests[4].range = Range{0, 10};
  requests[4].verify = true;
  for (const Request& request : requests) {
    EXPECT_THROW(checkRequest(request), std::invalid_argument);
  }
}

}  // namespace
}  // namespace bbp::test

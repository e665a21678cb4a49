#include "bbp/run/scheduler.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "tests/run/simulation.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

Task wholeSum(std::uint64_t position, Method method = Method::kPrime) {
  const Job job{position, method};
  return {job, wholeRange(job)};
}

SimulatedWorker gpu(double speed) { return {fakeGpu("GPU"), speed}; }

Answer answerTo(const Order& order) {
  return {order.worker, order.task, fakeShare(order.task.job, order.task.range), 1e-3};
}

Outcome simulateChecked(const Task& whole, const std::vector<SimulatedWorker>& workers) {
  Outcome outcome = simulate(whole, Ledger(whole.job.width), workers);
  EXPECT_EQ(outcome.ledger.total(), fakeShare(whole.job, whole.range));
  return outcome;
}

TEST(Scheduler, CountsEveryNumberOnceWhateverTheWorkers) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const std::uint64_t position = 1 + (random() >> (30 + random() % 34));
    std::vector<SimulatedWorker> workers(1 + random() % 12, gpu(1));
    for (std::size_t i = 1; i < workers.size(); ++i) {
      workers[i] = {random() % 2 == 0 ? fakeCpu() : fakeGpu("GPU"),
                    std::exp2(-static_cast<double>(random() % 20))};
    }
    simulateChecked(wholeSum(position, trial % 2 == 0 ? Method::kPrime : Method::kTerm), workers);
  }
}

TEST(Scheduler, GivesALoneGpuFewUnitsFromTheLowEnd) {
  const Task whole = wholeSum(10'000'000'000);
  const Outcome outcome = simulateChecked(whole, {gpu(1)});
  EXPECT_LE(outcome.orders.size(), 10U);
  EXPECT_EQ(outcome.ledger.records().size(), 1U);
  EXPECT_NEAR(CostModel(whole.job).cost(outcome.orders[0].task.range), 1e-3, 0.3e-3);
  std::uint64_t next = 0;
  for (const Order& order : outcome.orders) {
    EXPECT_EQ(order.task.range.low, next);
    next = order.task.range.high;
  }
}

TEST(Scheduler, GivesTwoUnitsAheadAndSmallerOnesToACpu) {
  const Task whole = wholeSum(10'000'000'000, Method::kTerm);
  Scheduler scheduler(whole, Ledger(whole.job.width), {fakeGpu("GPU"), fakeCpu()});
  const std::vector<Order> orders = scheduler.start(0);
  ASSERT_EQ(orders.size(), 4U);
  EXPECT_GT(orders[0].task.range.size(), 100 * orders[1].task.range.size());
  EXPECT_EQ(scheduler.accept(answerTo(orders[0]), 1e-3).size(), 1U);
}

TEST(Scheduler, DoesNotWaitForSlowOrStalledWorkers) {
  const Outcome outcome = simulateChecked(
      wholeSum(1'000'000'000'000), {gpu(1e-12), gpu(1e-3), gpu(1), {fakeCpu(16), 0.05}, gpu(0.3)});
  EXPECT_GT(outcome.efficiency, 0.97);
}

TEST(Scheduler, KeepsManyWorkersBusyAndTheirRecordsFew) {
  std::vector<SimulatedWorker> workers;
  workers.reserve(64);
  for (int i = 0; i < 64; ++i) workers.push_back(gpu(0.25 + 0.75 * i / 63));
  const Outcome outcome = simulateChecked(wholeSum(10'000'000'000'000'000 / 4), workers);
  EXPECT_GT(outcome.efficiency, 0.99);
  EXPECT_LT(outcome.ledger.records().size(), 6000U);
}

TEST(Scheduler, KeepsUnitsLargeWhenEachHasALongStart) {
  const Outcome outcome = simulateChecked(wholeSum(10'000'000'000'000), {{fakeGpu("GPU"), 1, 0.8}});
  EXPECT_GT(outcome.efficiency, 0.3);
}

TEST(Scheduler, CancelsTheLoserAndIgnoresItsLateAnswer) {
  const Task whole = wholeSum(5);
  Scheduler scheduler(whole, Ledger(whole.job.width), {fakeGpu("A"), fakeGpu("B")});
  const std::vector<Order> copies = scheduler.start(0);
  ASSERT_EQ(copies.size(), 2U);
  ASSERT_EQ(copies[0].task, copies[1].task);

  const std::vector<Order> orders = scheduler.accept(answerTo(copies[1]), 1);
  ASSERT_EQ(orders.size(), 1U);
  EXPECT_EQ(orders[0].action, Action::kCancel);
  EXPECT_EQ(orders[0].worker, copies[0].worker);

  EXPECT_TRUE(scheduler.accept(answerTo(copies[0]), 2).empty());
  EXPECT_TRUE(scheduler.done());
  EXPECT_EQ(scheduler.ledger().total(), fakeShare(whole.job, whole.range));
  EXPECT_EQ(scheduler.unitsDone(copies[0].worker), 0U);
}

TEST(Scheduler, IgnoresAnAnswerToAnotherJob) {
  const Task whole = wholeSum(5);
  Scheduler scheduler(whole, Ledger(whole.job.width), {fakeGpu("A")});
  Answer stale = answerTo(scheduler.start(0).at(0));
  stale.task.job.formula = Formula::kBellard;
  scheduler.accept(stale, 1);
  EXPECT_FALSE(scheduler.done());
  EXPECT_TRUE(scheduler.ledger().records().empty());
}

TEST(Scheduler, FillsOnlyTheGapsOfALedger) {
  const Task whole = wholeSum(10'000'000'000);
  Ledger ledger(whole.job.width);
  for (const Range range : {Range{0, 1000}, {5000, 9'000'000'000}}) {
    ledger.add({range, fakeShare(whole.job, range), 7});
  }
  const Outcome outcome = simulate(whole, ledger, {gpu(1), gpu(0.5)});
  EXPECT_EQ(outcome.ledger.total(), fakeShare(whole.job, whole.range));
  EXPECT_TRUE(Scheduler(whole, outcome.ledger, {fakeCpu()}).done());
}

}  // namespace
}  // namespace bbp::test

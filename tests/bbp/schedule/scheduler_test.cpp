#include "bbp/schedule/scheduler.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

#include "tests/bbp/schedule/simulation.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::uint64_t kTrillion = 1'000'000'000'000;

Answer answerTo(const Order& order) {
  return {order.worker, order.task, fakeShare(order.task.spec, order.task.range), 1e-3};
}

WorkList allOf(const Task& whole) { return {whole, {whole.range}}; }

// Of one unit.
WorkList littleWork() { return allOf({wholeSum(5000).spec, {0, 10}}); }

Outcome simulateChecked(const Task& whole, const std::vector<SimulatedWorker>& workers,
                        const Conditions& conditions = {}) {
  Outcome outcome = simulate(Ledger(whole), workers, conditions);
  EXPECT_EQ(outcome.ledger.total(), fakeShare(whole.spec, whole.range));
  return outcome;
}

TEST(Scheduler, CountsEveryNumberOnceWhateverTheWorkers) {
  std::mt19937_64 random(1);
  const auto scale = [&] { return std::exp2(-static_cast<double>(random() % 20)); };
  for (std::uint64_t trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const std::uint64_t position = 1 + (random() >> (23 + random() % 41));
    std::vector<SimulatedWorker> workers(1 + random() % 12, simulatedGpu());
    for (std::size_t i = 1; i < workers.size(); ++i) {
      workers[i] = {random() % 2 == 0 ? fakeCpu() : fakeGpu("GPU"), scale()};
      if (random() % 4 == 0) workers[i].hangsAt = 4 * scale();
      if (random() % 4 == 0) workers[i].failsAt = 4 * scale();
    }
    const std::array audits{0.0, 0.01, 0.3, 1.0};
    const Outcome outcome =
        simulateChecked(wholeSum(position, trial % 2 == 0 ? Method::kPrime : Method::kTerm),
                        workers, {{audits[random() % 4], 0, trial}, scale() / 10});
    EXPECT_THAT(outcome.struck, IsEmpty());
  }
}

TEST(Scheduler, GivesALoneGpuFewUnitsFromTheLowEnd) {
  const Task whole = wholeSum(10'000'000'000);
  const Outcome outcome = simulateChecked(whole, {simulatedGpu()}, {{0.01}});
  EXPECT_LE(outcome.orders.size(), 10U);
  EXPECT_NEAR(CostModel(whole.spec).cost(outcome.orders[0].task.range), 1e-3, 0.3e-3);
  std::uint64_t next = 0;
  for (const Order& order : outcome.orders) {
    EXPECT_EQ(order.task.range.low, next);
    next = order.task.range.high;
  }
}

TEST(Scheduler, GivesTwoUnitsAheadAndSmallerOnesToACpu) {
  Scheduler scheduler(allOf(wholeSum(10'000'000'000, Method::kTerm)),
                      {{fakeGpu("GPU"), 0}, {fakeCpu(), 1}}, 0);
  const std::vector<Order> orders = scheduler.dispatch();
  ASSERT_EQ(orders.size(), 4U);
  EXPECT_GT(orders[0].task.range.size(), 100 * orders[1].task.range.size());
  EXPECT_TRUE(scheduler.accept(answerTo(orders[0]), 1e-3));
  EXPECT_EQ(scheduler.dispatch().size(), 1U);
}

TEST(Scheduler, DoesNotWaitForSlowOrStalledWorkers) {
  const Outcome outcome = simulateChecked(wholeSum(kTrillion), {simulatedGpu(1e-12),
                                                                simulatedGpu(1e-3),
                                                                simulatedGpu(),
                                                                {fakeCpu(16), 0.05},
                                                                simulatedGpu(0.3)});
  EXPECT_GT(outcome.efficiency, 0.97);
}

TEST(Scheduler, NamesAHungWorkerAndHandsOnItsRangeInMidRun) {
  std::vector<SimulatedWorker> workers(3, simulatedGpu());
  workers[1].hangsAt = 5;
  const Outcome outcome = simulateChecked(wholeSum(100 * kTrillion), workers);
  EXPECT_THAT(outcome.named("hangs or crawls"), ElementsAre(1));
  const auto handed = std::ranges::find_if(outcome.orders, [&](const Order& order) {
    const std::string range = fmt::format(" {}:{},", order.task.range.low, order.task.range.high);
    return order.worker != 1 && outcome.warnings.at(0).find(range) != std::string::npos;
  });
  EXPECT_LT(handed - outcome.orders.begin(), std::ssize(outcome.orders) / 4);
  EXPECT_GT(outcome.efficiency, 0.99);
}

TEST(Scheduler, WaitsForALoneWorkerHoweverLate) {
  const Outcome outcome = simulateChecked(wholeSum(kTrillion / 1000), {simulatedGpu(1e-4)});
  EXPECT_THAT(outcome.named("hangs or crawls"), ElementsAre(0));
  EXPECT_GT(outcome.efficiency, 0.99);
}

// docs/faults.md quotes what this prints.
TEST(Scheduler, KeepsThousandsOfWorkersBusy) {
  std::mt19937_64 random(4096);
  std::uniform_real_distribution<double> uniform;
  std::vector<SimulatedWorker> workers;
  for (int i = 0; i < 4096; ++i) {
    workers.push_back(simulatedGpu(0.25 + 0.75 * uniform(random)));
    if (i % 100 == 0) workers.back().hangsAt = 300 * uniform(random);
  }
  const Outcome outcome =
      simulateChecked(wholeSum(100'000 * kTrillion), workers, {{0.01}, 1e-3, false});
  EXPECT_GT(outcome.efficiency, 0.97);
  EXPECT_LT(outcome.ledger.records().size(), mostRecords(outcome.ledger.whole().spec.width));
  for (const DeviceId device : outcome.named("hangs or crawls")) EXPECT_EQ(device % 100, 0U);
  std::cout << "efficiency " << outcome.efficiency << ", " << outcome.seconds << " s, "
            << static_cast<double>(outcome.messages) / outcome.seconds << " messages a second, "
            << outcome.ledger.records().size() << " records, " << outcome.rechecked << " audits\n";
}

TEST(Scheduler, KeepsUnitsLargeWhenEachHasALongStart) {
  const Outcome outcome = simulateChecked(wholeSum(10 * kTrillion), {{fakeGpu("GPU"), 1, 0.8}});
  EXPECT_GT(outcome.efficiency, 0.3);
}

TEST(Scheduler, CancelsTheLoserAndIgnoresItsLateAnswer) {
  Scheduler scheduler(littleWork(), {{fakeGpu("A"), 0}, {fakeGpu("B"), 1}}, 0);
  const std::vector<Order> copies = scheduler.dispatch();
  ASSERT_EQ(copies.size(), 2U);
  ASSERT_EQ(copies[0].task, copies[1].task);

  const NewRecord made = scheduler.accept(answerTo(copies[1]), 1).value();
  EXPECT_EQ(made.record.share, answerTo(copies[1]).share);
  EXPECT_EQ(made.worker, copies[1].worker);
  const std::vector<Order> orders = scheduler.dispatch();
  ASSERT_EQ(orders.size(), 1U);
  EXPECT_EQ(orders[0].action, Action::kCancel);
  EXPECT_EQ(orders[0].worker, copies[0].worker);

  EXPECT_FALSE(scheduler.accept(answerTo(copies[0]), 2));
  EXPECT_TRUE(scheduler.dispatch().empty());
  EXPECT_TRUE(scheduler.done());
}

TEST(Scheduler, CancelsTheLoserInItsOwnArithmetic) {
  const DeviceHint integers{1, Arithmetic::kMontgomery};
  Scheduler scheduler(littleWork(), {{fakeGpu("A"), 0, false, integers}, {fakeGpu("B"), 1}}, 0);
  const std::vector<Order> copies = scheduler.dispatch();
  ASSERT_EQ(copies.size(), 2U);
  ASSERT_NE(copies[0].task.spec.arithmetic, copies[1].task.spec.arithmetic);
  scheduler.accept(answerTo(copies[1]), 1);
  EXPECT_EQ(scheduler.dispatch().at(0).task, copies[0].task);
}

TEST(Scheduler, IgnoresAnAnswerToAnotherSum) {
  Scheduler scheduler(littleWork(), {{fakeGpu("A"), 0}}, 0);
  Answer stale = answerTo(scheduler.dispatch().at(0));
  stale.task.spec.formula = Formula::kBellard;
  EXPECT_FALSE(scheduler.accept(stale, 1));
  EXPECT_FALSE(scheduler.done());
}

TEST(Scheduler, FillsOnlyTheGapsOfALedger) {
  const Task whole = wholeSum(10'000'000'000);
  Ledger ledger(whole);
  for (const Range range : {Range{0, 1000}, {5000, 9'000'000'000}}) {
    ledger.add({range, fakeShare(whole.spec, range), kSeveralDevices});
  }
  Outcome outcome = simulate(ledger, {simulatedGpu(), simulatedGpu(0.5)});
  EXPECT_EQ(outcome.ledger.total(), fakeShare(whole.spec, whole.range));
  EXPECT_THAT(simulate(outcome.ledger, {simulatedGpu(), simulatedGpu()}, {{0.01}}).orders,
              IsEmpty());
}

}  // namespace
}  // namespace bbp::test

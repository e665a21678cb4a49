// The scheduler among devices that compute wrongly, in simulation.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "tests/bbp/schedule/simulation.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Task trillion() { return wholeSum(1'000'000'000'000); }

bool isRight(const Outcome& outcome) {
  const Task& whole = outcome.ledger.whole();
  return !outcome.disputed && outcome.ledger.total() == fakeShare(whole.spec, whole.range);
}

// Worker 0 never hangs. If it is retired before the last of the others does, nobody is left.
bool endsAsItMay(const Outcome& outcome) {
  if (outcome.stalled) return std::ranges::count(outcome.retired, 0U) == 1;
  return outcome.disputed || isRight(outcome);
}

bool always(const Task& /*task*/) { return true; }

std::function<bool(const Task&)> onlyAtAnswer(int wrong) {
  return [wrong](const Task& /*task*/) mutable { return wrong-- == 0; };
}

TEST(Audit, CostsWhatWasAskedFor) {
  for (const std::size_t devices : {1U, 8U}) {
    const std::vector workers(devices, simulatedGpu());
    const Ledger ledger(wholeSum(devices * 1'000'000'000'000));
    const double plain = simulate(ledger, workers).seconds;
    for (const double share : {0.01, 0.25, 1.0}) {
      const Outcome outcome = simulate(ledger, workers, {{share}});
      EXPECT_TRUE(isRight(outcome));
      EXPECT_GE(outcome.rechecked, devices);
      EXPECT_NEAR(outcome.seconds / plain - 1, share, 0.01 + share / 4) << devices;
    }
  }
}

TEST(Audit, RetiresADeviceThatAlwaysErrsAndReplacesAllItsRecords) {
  for (const Method method : {Method::kPrime, Method::kTerm})
    for (std::size_t devices = 2; devices <= 6; ++devices) {
      for (DeviceId faultyDevice = 0; faultyDevice < devices; ++faultyDevice) {
        std::vector workers(devices, simulatedGpu());
        workers[faultyDevice].errs = always;
        const Outcome outcome = simulate(
            Ledger(wholeSum(method == Method::kPrime ? 10'000'000'000'000 : 1'000'000'000'000,
                            method)),
            workers, {{0.01, 0, faultyDevice}, 1e-3});
        EXPECT_TRUE(isRight(outcome)) << faultyDevice << " of " << devices;
        EXPECT_THAT(outcome.struck, ElementsAre(faultyDevice));
        EXPECT_THAT(outcome.retired, ElementsAre(faultyDevice));
        EXPECT_EQ(std::ranges::count(outcome.ledger.records(), faultyDevice, &Record::device), 0);
      }
    }
}

TEST(Audit, OfEverythingNeverLetsAWrongSumThrough) {
  std::mt19937_64 random(7);
  int repaired = 0;
  for (std::uint64_t trial = 0; trial < 500; ++trial) {
    std::vector workers(1 + random() % 5, simulatedGpu());
    for (std::size_t i = 0; i < workers.size(); ++i) {
      workers[i].speed = std::exp2(-static_cast<double>(random() % 6));
      if (random() % 3 == 0) workers[i].errs = [&](const Task&) { return random() % 12 == 0; };
      if (i > 0 && random() % 6 == 0) workers[i].hangsAt = 0.5;
    }
    const Outcome outcome = simulate(Ledger(trillion()), workers, {{1, 0, trial}, 1e-3});
    ASSERT_TRUE(endsAsItMay(outcome)) << trial;
    for (const DeviceId device : outcome.struck) {
      ASSERT_TRUE(workers[device].errs) << "an honest device was convicted in trial " << trial;
    }
    repaired += !outcome.disputed && outcome.repaired > 0 ? 1 : 0;
  }
  EXPECT_GT(repaired, 100);
}

TEST(Audit, ALoneDeviceRepeatsItselfInOtherPieces) {
  const Outcome outcome = simulate(Ledger(trillion()), {simulatedGpu()}, {{1}});
  for (const Order& order : outcome.orders) {
    EXPECT_EQ(std::ranges::count(outcome.orders, order.task, &Order::task), 1);
  }
  EXPECT_TRUE(std::ranges::all_of(outcome.ledger.records(), &Record::audited));
}

TEST(Audit, RepairsTheOneSlipOfALoneDevice) {
  for (int wrong = 0; wrong < 12; ++wrong) {
    SimulatedWorker worker = simulatedGpu();
    worker.errs = onlyAtAnswer(wrong);
    const Outcome outcome = simulate(Ledger(trillion()), {worker}, {{1}});
    EXPECT_TRUE(isRight(outcome)) << wrong;
    EXPECT_THAT(outcome.struck, ElementsAre(0));
  }
}

TEST(Audit, KeepsAFaultyDeviceWhileTheOtherHangs) {
  for (int wrong = 0; wrong < 12; ++wrong) {
    std::vector workers(2, simulatedGpu());
    workers[0].errs = onlyAtAnswer(wrong);
    workers[1].hangsAt = 0;
    const Outcome outcome = simulate(Ledger(trillion()), workers, {{1}});
    EXPECT_TRUE(isRight(outcome)) << wrong;
    EXPECT_THAT(outcome.struck, ElementsAre(0));
  }
}

TEST(Audit, TheRunEndsIfOnlyAHungDeviceIsLeft) {
  std::vector workers(2, simulatedGpu());
  workers[0].failsAt = 1;
  workers[1].hangsAt = 0.5;
  EXPECT_TRUE(simulate(Ledger(trillion()), workers).stalled);
}

TEST(Audit, GivesUpWhenNoTwoComputationsAgree) {
  for (const std::size_t devices : {1U, 2U, 3U, 9U}) {
    std::vector workers(devices, simulatedGpu());
    for (SimulatedWorker& worker : workers) worker.errs = always;
    const Outcome outcome = simulate(Ledger(wholeSum(10'000'000'000'000)), workers, {{0.01}});
    EXPECT_TRUE(outcome.disputed) << devices;
    EXPECT_THAT(outcome.retired, IsEmpty());
  }
}

TEST(Recheck, TwoDevicesThatEachRepeatTheirAnswerSettleNothing) {
  const SumSpec spec;
  const Share a = fakeShare(spec, {0, 10});
  const Share b{fakeShare(spec, {0, 11}).sum, a.count};
  const std::set<DeviceId> both{0, 1};
  Recheck recheck({{0, 10}, a, 0});
  EXPECT_FALSE(recheck.wants(0, both));
  recheck.add(1, b);
  recheck.add(1, b);
  EXPECT_FALSE(recheck.verdict(both));
  recheck.add(0, a);
  EXPECT_FALSE(recheck.verdict(both).value().right);
}

TEST(Recheck, ALostPrimeIsADisagreementEvenIfTheSumsAgree) {
  const Share share = fakeShare({}, {0, 10});
  Recheck recheck({{0, 10}, share, 0});
  recheck.add(1, {share.sum, share.count - 1});
  recheck.add(2, share);
  EXPECT_THAT(recheck.verdict({0, 1, 2}).value().wrong,
              ElementsAre(testing::Field(&Record::device, 1)));
}

TEST(Audit, ASlowDeviceDoesNotHoldUpTheFinish) {
  const Outcome outcome =
      simulate(Ledger(trillion()), {simulatedGpu(), {fakeCpu(), 1e-3}}, {{0.25}});
  EXPECT_TRUE(isRight(outcome));
  EXPECT_GT(outcome.efficiency, 0.6);
}

// The ledger of a healthy run on these workers, after `change` to each record.
Ledger storedRun(const Task& whole, const std::vector<SimulatedWorker>& workers,
                 const std::function<void(Record&)>& change) {
  Ledger ledger(whole);
  for (Record record : simulate(ledger, workers).ledger.records()) {
    change(record);
    ledger.add(record);
  }
  return ledger;
}

Conditions selfChecked(double audit = 0, std::uint64_t seed = 0) {
  return {{audit, 0, seed}, 1e-4};
}

TEST(Audit, ThatFindsAFaultEarlyRedoesOnlyThatRecord) {
  const Task whole = wholeSum(1'000'000'000'000);
  for (const std::size_t devices : {1U, 3U}) {
    std::vector workers(devices, simulatedGpu());
    const Outcome healthy = simulate(Ledger(whole), workers, {{0.5}});
    for (int wrong = 0; wrong < 12; ++wrong) {
      workers[0].errs = onlyAtAnswer(wrong);
      const Outcome outcome = simulate(Ledger(whole), workers, {{0.5}});
      EXPECT_TRUE(isRight(outcome));
      EXPECT_THAT(outcome.struck, ElementsAre(0));
      EXPECT_THAT(outcome.retired, IsEmpty());
      // If no audit met the fault, it is one that points nowhere, and the repair has to search.
      if (outcome.warnings.front().find("self-check") != std::string::npos) continue;
      EXPECT_LT(outcome.seconds, healthy.seconds + 0.5) << wrong;
    }
  }
}

TEST(Audit, RechecksAllWorkOfADeviceThatErredWhereThereIsNoTwin) {
  std::vector workers(3, simulatedGpu());
  std::mt19937_64 random(3);
  workers[1].errs = [&](const Task&) { return random() % 8 == 0; };
  const Outcome outcome =
      simulate(Ledger(wholeSum(1'000'000'000'000, Method::kTerm)), workers, {{0.2}});
  EXPECT_TRUE(isRight(outcome));
  EXPECT_THAT(outcome.struck, ElementsAre(1));
  int unaudited = 0;
  for (const Record& record : outcome.ledger.records()) {
    EXPECT_TRUE(record.audited || record.device != 1);
    unaudited += record.audited ? 0 : 1;
  }
  EXPECT_GT(unaudited, 100);
}

TEST(Repair, IsNotNeededForAFaultInTheRunningTotal) {
  Conditions conditions;
  conditions.onHeartbeat = [](Ledger& ledger) {
    const_cast<Share&>(ledger.total()).sum += singleBit(40, ledger.whole().spec.width);
  };
  const Outcome outcome = simulate(Ledger(trillion()), {simulatedGpu()}, conditions);
  EXPECT_TRUE(isRight(outcome));
  EXPECT_FALSE(outcome.unrepaired);
  EXPECT_EQ(outcome.rechecked, 0U);
}

TEST(Repair, OfOnePrimeCostsUnderOnePercentOfALongRun) {
  const Task whole = wholeSum(10'000'000'000'000);
  const std::vector workers{simulatedGpu()};
  const double runSeconds = simulate(Ledger(whole), workers).seconds;
  for (const std::uint64_t p : {3ULL, 1'000'003ULL, 10'000'000'019ULL, 10'000'000'000'037ULL}) {
    const Ledger wrong = storedRun(whole, workers, [&](Record& record) {
      if (record.range.contains(p)) record.share.sum += fraction(2, p, whole.spec.width);
    });
    const Outcome outcome = simulate(wrong, workers, selfChecked());
    EXPECT_TRUE(isRight(outcome)) << p;
    EXPECT_EQ(outcome.rechecked, 1U) << p;
    EXPECT_LT(outcome.seconds, runSeconds / 200) << p;
    EXPECT_THAT(outcome.warnings.back(),
                testing::EndsWith(fmt::format("the prime {}, and is repaired", p)));
  }
}

TEST(Repair, SearchesWhatWasNeverAuditedFirstAndStopsWhenTheSumsAgree) {
  const std::vector workers(2, simulatedGpu());
  const std::uint64_t middle = trillion().range.high / 2;
  const Ledger wrong = storedRun(trillion(), workers, [&](Record& record) {
    record.audited = record.range.high <= middle;
    if (record.range.contains(middle))
      *record.share.twin += singleBit(77, record.share.sum.width());
  });
  const Outcome outcome = simulate(wrong, workers, selfChecked());
  EXPECT_TRUE(isRight(outcome));
  EXPECT_LT(outcome.seconds, simulate(Ledger(trillion()), workers).seconds / 4);
  EXPECT_THAT(outcome.retired, IsEmpty());
}

TEST(Repair, PutsRightAnyNumberOfFaultsAndBlamesNoHonestDevice) {
  std::mt19937_64 random(12);
  int repaired = 0;
  for (std::uint64_t trial = 0; trial < 200; ++trial) {
    std::vector workers(1 + random() % 5, simulatedGpu());
    for (std::size_t i = 0; i < workers.size(); ++i) {
      workers[i].speed = std::exp2(-static_cast<double>(random() % 3));
      if (random() % 2 == 0) workers[i].errs = [&](const Task&) { return random() % 30 == 0; };
      if (i > 0 && random() % 6 == 0) workers[i].hangsAt = 3;
    }
    const Outcome outcome = simulate(Ledger(trillion()), workers, selfChecked(0.01, trial));
    ASSERT_TRUE(endsAsItMay(outcome)) << trial;
    for (const DeviceId device : outcome.struck) ASSERT_TRUE(workers[device].errs) << trial;
    const auto isOfRepair = testing::Contains(testing::HasSubstr("fails its self-check"));
    repaired += !outcome.disputed && testing::Value(outcome.warnings, isOfRepair) ? 1 : 0;
  }
  EXPECT_GT(repaired, 40);
}

TEST(Repair, EndsAfterOnePassIfTheFaultIsElsewhere) {
  const std::vector workers(3, simulatedGpu());
  const Task part{trillion().spec, {0, trillion().range.high / 2}};
  const Ledger right = simulate(Ledger(part), workers).ledger;
  Conditions conditions = selfChecked();
  conditions.audit.twinOffset = right.total().twinMinusSum();
  EXPECT_EQ(simulate(right, workers, conditions).rechecked, 0U);
  conditions.audit.twinOffset->sum += singleBit(50, part.spec.width);
  const Outcome outcome = simulate(right, workers, conditions);
  EXPECT_TRUE(outcome.unrepaired);
  EXPECT_TRUE(isRight(outcome));
  EXPECT_EQ(outcome.rechecked, right.records().size());
}

}  // namespace
}  // namespace bbp::test

// From a device's timings to a row: statistics, telemetry, schedule, sampler and collector.
#include <gmock/gmock.h>

#include <random>

#include "app/calibrate/benchmarks/devices.h"
#include "app/calibrate/benchmarks/nvml.h"
#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/collector.h"
#include "app/calibrate/measure/compare.h"
#include "app/calibrate/measure/health.h"
#include "app/calibrate/measure/sampler.h"
#include "app/calibrate/measure/statistics.h"
#include "bbp/cpu/cpu_backend.h"
#include "tests/app/calibrate/fake_device.h"
#include "tests/bbp/devices.h"
#include "tests/support/fake_backend.h"

namespace bbp::calibration {
namespace {

using test::FakeDevice;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Statistics, QuantilesInterpolateInAnyOrder) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 2, 4}), 3);
  std::mt19937_64 random(1);
  std::vector<double> values;
  for (int i = 0; i <= 200; ++i) {
    values.push_back(i);
    std::ranges::shuffle(values, random);
    EXPECT_DOUBLE_EQ(quantile(values, 0.9), 0.9 * i);
    EXPECT_EQ(quantile(values, 1), i);
  }
}

TEST(Statistics, OneStallMovesNeitherRateNorSpreadButStaysInSight) {
  std::vector<Sample> samples;
  samples.reserve(1000);
  for (int i = 0; i < 1000; ++i) samples.push_back({i * 0.001, i == 500 ? 1.0 : 100.0});
  Row row;
  summarise(samples, false, row);
  EXPECT_EQ(row.rate, 100);
  EXPECT_EQ(row.spread, 0);
  EXPECT_EQ(row.burstRate, std::nullopt);
  ASSERT_EQ(row.samples.size(), 100U);
  EXPECT_LT(row.samples[50].rate, 10);
}

TEST(Statistics, KeepsBurstAndSustainedApart) {
  std::vector<Sample> samples;
  samples.reserve(600);
  for (int i = 0; i < 600; ++i) samples.push_back({i * 0.1, i < 20 ? 100.0 : i < 350 ? 90 : 60});
  Row row;
  summarise(samples, true, row);
  EXPECT_EQ(row.burstRate, 100);
  EXPECT_EQ(row.rate, 60);
  EXPECT_EQ(row.spread, 0.5);
}

TEST(Telemetry, WeighsReadingsByTheirTime) {
  TelemetryLog log;
  EXPECT_EQ(log.summary(), Telemetry{});
  log.add({2000, {}, 300, 70, false, false}, 1);
  log.add({1000, {}, 700, 60, true, false}, 3);
  EXPECT_EQ(log.summary(), (Telemetry{1250, {}, 700, 70, 3, 0}));
}

TEST(Nvml, ReadsWhatTheDriverOffers) {
  const Reading reading = Nvml("0000:19:00.0", BBPPI_MOCK_NVML).read();
  EXPECT_EQ(reading.megahertz, 1001);
  EXPECT_EQ(reading.memoryMegahertz, 1002);
  EXPECT_EQ(reading.celsius, 88);
  EXPECT_EQ(reading.watts, std::nullopt);
  EXPECT_EQ(reading.powerCapped, false);
  EXPECT_EQ(reading.throttled, true);
}

TEST(Nvml, OffersNothingWithoutTheLibraryOrTheGpu) {
  EXPECT_EQ(Nvml("0000:19:00.0", "libnone.so").read().celsius, std::nullopt);
  EXPECT_EQ(Nvml("0000:20:00.0", BBPPI_MOCK_NVML).read().throttled, std::nullopt);
  for (const char* file : {"libnone.so", BBPPI_MOCK_NVML}) {
    Nvml nvml("0000:20:00.0", file);
    EXPECT_EQ(nvml.readBoard(), Board{});
    EXPECT_EQ(nvml.readLink(), Link{});
    EXPECT_EQ(nvml.readErrors(), ErrorCounts{});
  }
}

TEST(Nvml, ReadsBoardLinkAndCounters) {
  Nvml nvml("0000:19:00.0", BBPPI_MOCK_NVML);
  EXPECT_EQ(nvml.readBoard(), (Board{"535.104.05", "96.00.74.00.01", "1650123456789", 650.5}));
  EXPECT_EQ(nvml.readLink(), (Link{4, 5, 8, 16}));
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(nvml.readErrors(), (ErrorCounts{5'000'000'000, 2, 3, 4, 0, 1, 17, 3, {13, 79}}));
  }
}

TEST(Nvml, LeavesOutWhatADeviceLacks) {
  Nvml nvml("0009:01:00.0", BBPPI_MOCK_NVML);
  EXPECT_EQ(nvml.readBoard().serial, "");
  EXPECT_EQ(nvml.readLink(), Link{});
  EXPECT_EQ(nvml.readErrors(), ErrorCounts{});
}

TEST(Schedule, CutsALongTrialIntoShortSteps) {
  const Schedule schedule{{{Workload::kSgemm}, {Workload::kSieve}}, 5};
  ASSERT_EQ(schedule.steps(), 9U);
  EXPECT_EQ(schedule.step(0).kind, Step::Kind::kDescribe);
  EXPECT_EQ(schedule.step(5).kind, Step::Kind::kPrepare);
  EXPECT_EQ(schedule.step(5).trial, 1U);
  EXPECT_EQ(schedule.step(7).until, 4);
  EXPECT_EQ(schedule.step(8).until, 5);
}

Collector collectorOfOneDevice(const Schedule& schedule) {
  Calibration calibration;
  calibration.devices.push_back({{3, "n1", {}}, "", {}});
  return {calibration, schedule};
}

Calibration measured(std::unique_ptr<BenchmarkDevice> device,
                     std::vector<Trial> trials = {{Workload::kSieve}}) {
  const Schedule schedule{std::move(trials), 0.05};
  Sampler sampler(std::move(device), schedule);
  Collector collector = collectorOfOneDevice(schedule);
  for (std::size_t step = 0; step < schedule.steps(); ++step) {
    collector.accept(0, step, sampler.take(step));
  }
  return collector.calibration();
}

TEST(Sampler, MeasuresASoundDevice) {
  const Calibration found = measured(std::make_unique<FakeDevice>("capped"));
  EXPECT_EQ(found.verdict(), CheckStatus::kOk);
  EXPECT_EQ(found.devices.at(0).host, "n1");
  EXPECT_EQ(found.devices.at(0).pci, "0000:19:00.0");
  const Row& row = found.rows.at(0);
  EXPECT_EQ(row.rate, test::kFakeRate);
  EXPECT_GE(row.samples.size(), 3U);
  EXPECT_GT(row.checks, row.samples.size());
}

TEST(Sampler, OneBadRunDecidesTheVerdict) {
  for (const auto& [character, verdict] : {std::pair{"wrong", CheckStatus::kWrong},
                                           {"idle", CheckStatus::kDidNotRun},
                                           {"unchecked", CheckStatus::kDidNotRun},
                                           {"failing", CheckStatus::kDidNotRun},
                                           {"unable", CheckStatus::kSkipped}}) {
    const Row row = measured(std::make_unique<FakeDevice>(character)).rows.at(0);
    EXPECT_EQ(row.verdict, verdict) << character;
    EXPECT_NE(row.reason, "") << character;
  }
}

TEST(Sampler, AGraveErrorFailsTheWorkloadInWhichItShows) {
  for (const auto& [character, reason] :
       {std::pair{"ecc", "its uncorrectable ECC errors rose from 0 to 1"},
        {"unmappable", "a remapping of its memory has failed"}}) {
    const Calibration found = measured(std::make_unique<FakeDevice>(character),
                                       {{Workload::kSieve}, {Workload::kMemory}});
    EXPECT_EQ(found.rows.at(0).verdict, CheckStatus::kWrong);
    EXPECT_EQ(found.rows.at(0).reason, reason);
    EXPECT_EQ(found.rows.at(1).verdict, CheckStatus::kOk);
  }
}

TEST(Sampler, EveryStepRefreshesTheCounters) {
  const Schedule schedule{{{Workload::kSieve}}, 0.05};
  Sampler sampler(std::make_unique<FakeDevice>("replaying"), schedule);
  Collector collector = collectorOfOneDevice(schedule);
  for (std::size_t step = 0; step < schedule.steps(); ++step) {
    collector.accept(0, step, sampler.take(step));
    EXPECT_EQ(collector.calibration().devices.at(0).errorsBefore.pcieReplays, 0U);
    EXPECT_EQ(collector.calibration().devices.at(0).errorsAfter.pcieReplays, step);
  }
  EXPECT_EQ(collector.calibration().verdict(), CheckStatus::kOk);
  EXPECT_THAT(healthWarningsOf(collector.calibration()),
              ElementsAre(HasSubstr("its PCIe replays rose from 0 to 2")));
}

TEST(Sampler, JudgesTheLinkOnlyUnderLoad) {
  EXPECT_EQ(measured(std::make_unique<FakeDevice>("narrowed")).devices.at(0).link,
            (Link{{}, 5, {}, 16}));
  Calibration loaded = measured(std::make_unique<FakeDevice>("narrowed"), {{Workload::kHostLink}});
  compareSpeeds(loaded, std::nullopt);
  EXPECT_EQ(loaded.verdict(), CheckStatus::kOk);
  EXPECT_THAT(loaded.warnings, testing::Contains(HasSubstr("narrowed to 4 of 16 lanes")));
}

TEST(Health, OnlyNewUncorrectableErrorsAreGrave) {
  const ErrorCounts before{1, 1, 1, 1, 0, 0, 1, 0};
  EXPECT_EQ(graveErrorBetween(before, {9, 1, 9, 1, 1, 0, 9, 9}), std::nullopt);
  EXPECT_EQ(graveErrorBetween({}, before), std::nullopt);
  EXPECT_EQ(graveErrorBetween(before, {0, 0, 0, 0}), std::nullopt);
  EXPECT_EQ(graveErrorBetween(before, {1, 1, 1, 2}),
            "its rows remapped for uncorrectable errors rose from 1 to 2");
}

TEST(Health, WarnsOfTheRest) {
  Calibration calibration;
  Device& device = calibration.devices.emplace_back();
  device.link = {5, 5, 16, 16};
  device.errorsBefore = device.errorsAfter = {5, 0, 2, 2, 0, 0, 9, 0};
  calibration.rows.emplace_back().coverage = 0.88;
  EXPECT_THAT(healthWarningsOf(calibration), ElementsAre());

  device.link.generation = 3;
  device.errorsBefore.eccUncorrected = 1;
  device.errorsAfter = {6, 1, 2, 2, 1, 0, 9, 2, {13, 31}};
  calibration.rows[0].coverage = 0.1;
  EXPECT_THAT(healthWarningsOf(calibration),
              ElementsAre(HasSubstr("corrected ECC errors rose from 5 to 6"),
                          HasSubstr("rose from 0 to 2 (Xid 13, 31)"), HasSubstr("stood at 1"),
                          HasSubstr("pending"), HasSubstr("generation 3 under load, not 5"),
                          HasSubstr("only 10% of its memory")));
}

TEST(Collector, ARowThatWasOnlyPreparedHasNotRun) {
  const Schedule schedule{{{Workload::kSieve}}, {}};
  Collector collector = collectorOfOneDevice(schedule);
  EXPECT_EQ(collector.calibration().verdict(), CheckStatus::kDidNotRun);
  collector.accept(0, 1, Sampler(std::make_unique<FakeDevice>("sound"), schedule).take(1));
  EXPECT_EQ(collector.calibration().verdict(), CheckStatus::kDidNotRun);
}

TEST(Collector, AHangDoesNotHideAWrongResult) {
  const Schedule schedule{{{Workload::kSgemm}, {Workload::kSieve}}, {}};
  Collector collector = collectorOfOneDevice(schedule);
  Row wrong = schedule.trials[0].emptyRow();
  wrong.blame(CheckStatus::kWrong, "a bit flipped");
  collector.accept(0, 1, rowToJson(wrong));
  collector.lose(0, 2, CheckStatus::kHung, "no answer");
  EXPECT_EQ(collector.calibration().rows.at(0).verdict, CheckStatus::kWrong);
  EXPECT_EQ(collector.calibration().rows.at(1).reason, "the device hung earlier");
}

TEST(BenchmarkDevices, TheCpuTakesOnlyPi) {
  const Calibration found =
      measured(makeBenchmarkDevice(makeCpuBackend(1)), {{Workload::kHgemm}, {Workload::kPiFp64}});
  EXPECT_EQ(found.rows.at(0).verdict, CheckStatus::kSkipped);
  EXPECT_TRUE(found.rows.at(1).isSound());
}

TEST(BenchmarkDevices, ABackEndThatIsSteadilyWrongIsFoundOut) {
  auto device = makeBenchmarkDevice(test::makeBackend(test::fakeCpu(), test::computeFake));
  EXPECT_EQ(measured(std::move(device), {{Workload::kPiMontgomery}}).verdict(),
            CheckStatus::kWrong);
}

TEST(GpuDevice, EveryWorkloadAndVariantPassesItsChecks) {
  BBP_SKIP_WITHOUT_GPU();
  std::vector<Trial> trials;
  for (const WorkloadFacts& facts : kWorkloads) {
    trials.push_back({facts.workload, "", 1024});
    for (const std::string& name : variantsOf(facts.workload).ours) {
      trials.push_back({facts.workload, name, 333});
    }
  }
  trials.push_back({Workload::kHostLink, std::string(kToHost)});
  const Calibration found = measured(makeBenchmarkDevice(makeGpuBackend(0)), trials);
  EXPECT_EQ(found.devices.at(0).pci.size(), 12U);
  for (const Row& row : found.rows) {
    const bool maySkip = row.size == 333 || row.workload == "spmm" || row.workload == "host_link";
    EXPECT_TRUE(row.isSound() || (maySkip && row.verdict == CheckStatus::kSkipped))
        << row.label() << ": " << row.reason;
  }
}

}  // namespace
}  // namespace bbp::calibration

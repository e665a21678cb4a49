// Verdicts and forecasts, on made-up rates.
#include <gmock/gmock.h>

#include "app/calibrate/data/file.h"
#include "app/calibrate/data/forecast.h"
#include "app/calibrate/data/workloads.h"
#include "app/calibrate/measure/compare.h"
#include "app/calibrate/measure/merger.h"
#include "bbp/plan/cost_model.h"

namespace bbp::calibration {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum CheckStatus;

constexpr std::uint64_t kPosition = 1'000'000'000'000;

void addRow(Calibration& calibration, std::size_t device, const char* workload, double rate) {
  Row& row = calibration.rows.emplace_back();
  row.device = device;
  row.workload = workload;
  row.size = kPosition;
  row.rate = rate;
}

// One GPU for each rate, each on a host of its own.
Calibration withRates(const std::vector<double>& rates, const char* workload = "square_fp64") {
  Calibration calibration;
  for (const double rate : rates) {
    const std::size_t index = calibration.devices.size();
    const std::string number = std::to_string(index);
    const DeviceInfo gpu{DeviceKind::kGpu, "A", "GPU-" + number};
    calibration.devices.push_back({{static_cast<int>(index), "node" + number, gpu}, "", {}});
    addRow(calibration, index, workload, rate);
  }
  return calibration;
}

std::vector<CheckStatus> verdictsOf(Calibration& calibration,
                                    const std::optional<Calibration>& baseline = {}) {
  compareSpeeds(calibration, baseline);
  std::vector<CheckStatus> verdicts;
  verdicts.reserve(calibration.rows.size());
  for (const Row& row : calibration.rows) verdicts.push_back(row.verdict);
  return verdicts;
}

TEST(CompareSpeeds, SlowMeansMoreThanTheToleranceBelowTheMedian) {
  Calibration calibration = withRates({100, 100, 100, 500, 90.1, 89.9, 33});
  Calibration lenient = calibration;
  EXPECT_THAT(verdictsOf(calibration), ElementsAre(kOk, kOk, kOk, kOk, kOk, kSlow, kSlow));
  EXPECT_THAT(failuresOf(calibration, kSlow).back(),
              HasSubstr("host node6, rank 6: GPU A (GPU-6): square_fp64: slow: 67% below"));
  EXPECT_THAT(calibration.warnings, IsEmpty());
  lenient.tolerance = 0.7;
  EXPECT_THAT(verdictsOf(lenient), testing::Each(kOk));
}

TEST(CompareSpeeds, ComparesOnlyWithinAModelAndSaysIfThereIsNoPeer) {
  Calibration calibration = withRates({100, 100, 20});
  calibration.devices[2].info.name = "B";
  EXPECT_THAT(verdictsOf(calibration), testing::Each(kOk));
  EXPECT_THAT(calibration.warnings, ElementsAre(HasSubstr("the speed of B is not judged")));
}

TEST(CompareSpeeds, TheRatesOfWrongDevicesSetNoStandard) {
  Calibration calibration = withRates({100, 900, 900});
  calibration.rows[1].verdict = calibration.rows[2].verdict = kWrong;
  EXPECT_THAT(verdictsOf(calibration), ElementsAre(kOk, kWrong, kWrong));
}

TEST(CompareSpeeds, ABaselineFindsDevicesThatAreAllSlow) {
  Calibration calibration = withRates({100, 100});
  EXPECT_THAT(verdictsOf(calibration, withRates({105})), testing::Each(kOk));
  EXPECT_THAT(verdictsOf(calibration, withRates({120})), testing::Each(kSlow));
}

TEST(CompareSpeeds, ASustainedRunMeetsAShortOneWithItsBurst) {
  Calibration sustained = withRates({70});
  sustained.sustainedSeconds = 60;
  sustained.rows[0].burstRate = 100;
  EXPECT_THAT(verdictsOf(sustained, withRates({100})), ElementsAre(kOk));
  Calibration brief = withRates({80});
  EXPECT_THAT(verdictsOf(brief, sustained), ElementsAre(kSlow));
  Calibration hotter = sustained;
  hotter.rows[0].rate = 50;
  EXPECT_THAT(verdictsOf(hotter, sustained), ElementsAre(kSlow));
}

TEST(CompareSpeeds, ABaselineThatFitsNothingDoesNotPass) {
  Calibration calibration = withRates({100});
  Calibration partly = calibration;
  compareSpeeds(calibration, withRates({100}, "sieve"));
  EXPECT_EQ(calibration.verdict(), kDidNotRun);
  addRow(partly, 0, "sieve", 100);
  compareSpeeds(partly, withRates({100}, "sieve"));
  EXPECT_EQ(partly.verdict(), kOk);
  EXPECT_THAT(partly.warnings, ElementsAre(HasSubstr("no rate of A for square_fp64")));
}

TEST(CompareSpeeds, CappingAndThrottlingAloneFailNothing) {
  Calibration calibration = withRates({100, 100, 100});
  calibration.rows[0].telemetry.powerCappedSeconds = 600;
  calibration.rows[1].telemetry.throttledSeconds = 0.05;
  calibration.rows[2].telemetry.throttledSeconds = 30;
  EXPECT_THAT(verdictsOf(calibration), testing::Each(kOk));
  EXPECT_THAT(calibration.warnings, ElementsAre(HasSubstr("(GPU-2): heat")));
}

TEST(CompareSpeeds, WarnsOfALoneGpuFarBelowItsPeak) {
  Calibration calibration = withRates({25});
  calibration.rows[0].peak = 100;
  compareSpeeds(calibration, {});
  EXPECT_THAT(calibration.warnings, testing::Contains(HasSubstr("only 25% of its peak")));
}

TEST(CompareSpeeds, ADeviceThatSkipsEverythingHasNotPassed) {
  Calibration calibration = withRates({100, 100});
  calibration.rows[1].verdict = kSkipped;
  compareSpeeds(calibration, {});
  EXPECT_EQ(calibration.verdict(), kDidNotRun);
  EXPECT_THAT(calibration.problems, ElementsAre(HasSubstr("rank 1")));
}

TEST(CompareSpeeds, AReleasedBaselineJudgesOnlyWorkThatIsUnchanged) {
  const Calibration released = loadCalibration("tests/data/release-0.1.0/calibration.json");
  for (const WorkloadFacts& facts : kWorkloads) {
    Calibration today = released;
    const auto old = std::ranges::find(released.rows, facts.name, &Row::workload);
    const bool isNew = old == released.rows.end();
    today.rows = {isNew ? released.rows.front() : *old};
    today.warnings.clear();
    today.rows[0].workload = facts.name;
    today.rows[0].revision = facts.revision;
    today.rows[0].rate = 1;
    compareSpeeds(today, released);
    const bool judged = !isNew && facts.revision == 0;
    EXPECT_EQ(today.verdict(), judged ? kSlow : kOk) << facts.name;
    EXPECT_THAT(today.warnings,
                testing::Contains(HasSubstr("not judged against")).Times(judged ? 0 : 1));
  }
}

TEST(CompareSpeeds, ABaselineOfAnotherModelDoesNotPassANewWorkload) {
  Calibration calibration = withRates({100}, "memory");
  calibration.devices[0].info.name = "B";
  compareSpeeds(calibration, withRates({100}));
  EXPECT_EQ(calibration.verdict(), kDidNotRun);
}

// As the host would have saved it.
Calibration ofHost(const std::string& host, const std::vector<double>& rates,
                   const std::optional<Calibration>& baseline = {}) {
  Calibration calibration = withRates(rates);
  calibration.hosts.assign(rates.size(), host);
  calibration.started = "2026-01-01T00:00:00Z";
  for (Device& device : calibration.devices) {
    device.host = host;
    device.info.uuid += host;
  }
  compareSpeeds(calibration, baseline);
  return calibration;
}

Calibration merged(const std::vector<Calibration>& parts, std::optional<int> expectedGpus = {},
                   bool hasBaseline = false) {
  Merger merger(hasBaseline);
  for (const Calibration& part : parts) merger.add("file", part);
  return std::move(merger).result(expectedGpus);
}

TEST(Merger, JudgesSpeedsAfreshAmongAllDevices) {
  Calibration fleet =
      merged({ofHost("a", {100, 200}), ofHost("b", {100, 100}), ofHost("c", {50, 50})});
  EXPECT_THAT(verdictsOf(fleet), ElementsAre(kOk, kOk, kOk, kOk, kSlow, kSlow));
  EXPECT_THAT(failuresOf(fleet, kSlow).back(), HasSubstr("host c, rank 5: "));
  EXPECT_THAT(fleet.warnings, IsEmpty());
}

TEST(Merger, OnlyABaselineOverrulesABaseline) {
  const Calibration node = ofHost("a", {50}, withRates({100}));
  EXPECT_EQ(merged({node}).verdict(), kSlow);
  EXPECT_EQ(merged({node}, {}, /*hasBaseline=*/true).verdict(), kOk);
}

TEST(Merger, CountsAGpuOnceWithItsFailureOrElseItsLatestRate) {
  Calibration early = ofHost("a", {10, 10});
  early.rows[1].verdict = kWrong;
  Calibration late = ofHost("a", {20, 20});
  late.started = "2026-02-01T00:00:00Z";
  for (const Calibration& fleet : {merged({early, late, late}, 3), merged({late, early}, 3)}) {
    ASSERT_EQ(fleet.rows.size(), 2U);
    EXPECT_EQ(fleet.rows[0].rate, 20);
    EXPECT_EQ(fleet.rows[1].verdict, kWrong);
    EXPECT_THAT(fleet.problems, ElementsAre(HasSubstr("has 2 GPUs, not the 3 expected")));
    EXPECT_THAT(fleet.warnings, ElementsAre(HasSubstr("several files have results for 2 devices")));
  }
}

TEST(Merger, ComparesBurstsIfTheLengthsDiffer) {
  Calibration burnIn = ofHost("a", {70, 70, 30});
  burnIn.sustainedSeconds = 600;
  for (Row& row : burnIn.rows) row.burstRate = 100;
  Calibration fleet = merged({burnIn, ofHost("b", {100, 100, 100})});
  EXPECT_THAT(verdictsOf(fleet), ElementsAre(kOk, kOk, kSlow, kOk, kOk, kOk));
  EXPECT_EQ(fleet.rows[0].rate, 100);
  EXPECT_THAT(fleet.warnings, ElementsAre(HasSubstr("differ in --seconds")));
}

TEST(Merger, AHostWithoutGpusOrResultsDoesNotPass) {
  Calibration cpu = ofHost("b", {1});
  cpu.devices[0].info = {DeviceKind::kCpu, "CPU", "", 1};
  EXPECT_THAT(merged({ofHost("a", {100}), cpu}).problems, ElementsAre(HasSubstr("on b: no GPU")));
  EXPECT_THAT(merged({ofHost("a", {100}), {}}).problems, ElementsAre("file: it has no results"));
}

SumSpec specAt(std::uint64_t position, Arithmetic arithmetic = Arithmetic::kAuto) {
  SumSpec spec{position, Method::kPrime, Formula::kHutton, arithmetic};
  spec.width = widthFor(spec, 32);
  return spec;
}

// The first is the faster in doubles, and the second in Montgomery form.
Calibration twoKinds() {
  Calibration calibration = withRates({1e11, 1e10}, "pi_fp64");
  addRow(calibration, 0, "pi_montgomery", 4e10);
  addRow(calibration, 1, "pi_montgomery", 5e10);
  addRow(calibration, 1, "hgemm", 1e15);
  return calibration;
}

TEST(Forecast, TakesEachDevicesFasterArithmetic) {
  const SumSpec spec = specAt(kPosition);
  const std::vector<DeviceEstimate> estimates = estimatesOf(twoKinds(), spec);
  ASSERT_EQ(estimates.size(), 2U);
  EXPECT_DOUBLE_EQ(estimates[0].seconds, 10);
  EXPECT_EQ(estimates[0].hint.arithmetic, Arithmetic::kFp64);
  EXPECT_DOUBLE_EQ(estimates[1].seconds, 20);
  EXPECT_EQ(estimates[1].hint.arithmetic, Arithmetic::kMontgomery);
  EXPECT_DOUBLE_EQ(estimates[1].hint.speed, CostModel(spec).cost(wholeRange(spec)) / 20);
}

TEST(Compare, LinksThatCopiedAtOnceAreJudgedOnlyAmongHostsWithAsManyGpus) {
  Calibration calibration = withRates({55, 55, 55, 45, 45}, "host_link");
  calibration.devices[4].host = calibration.devices[3].host;
  Calibration inTurns = calibration;
  EXPECT_THAT(verdictsOf(calibration), testing::Each(kOk));
  for (Row& row : inTurns.rows) row.revision = kRevisionInTurns;
  EXPECT_THAT(verdictsOf(inTurns), ElementsAre(kOk, kOk, kOk, kSlow, kSlow));
}

TEST(Compare, LinksOfABurnInCannotPassByABaselineInTurns) {
  Calibration baseline = withRates({55}, "host_link");
  baseline.rows[0].revision = kRevisionInTurns;
  Calibration burnIn = withRates({18}, "host_link");
  burnIn.sustainedSeconds = 2;
  compareSpeeds(burnIn, baseline);
  EXPECT_THAT(burnIn.problems, ElementsAre(testing::HasSubstr("--seconds")));
}

TEST(Forecast, KeepsToTheArithmeticThatIsAskedOrNeeded) {
  EXPECT_DOUBLE_EQ(estimatesOf(twoKinds(), specAt(kPosition, Arithmetic::kFp64)).at(1).seconds,
                   100);
  const auto secondsAt1e18 = [](Arithmetic arithmetic) {
    return estimatesOf(twoKinds(), specAt(kMaxPosition, arithmetic)).at(0).seconds;
  };
  EXPECT_NEAR(secondsAt1e18(Arithmetic::kAuto) / secondsAt1e18(Arithmetic::kMontgomery), 0.85,
              0.05);
  const Calibration onlyDoubles = withRates({1e11}, "pi_fp64");
  EXPECT_THAT(estimatesOf(onlyDoubles, specAt(kMaxPosition)), IsEmpty());
  EXPECT_EQ(estimatesOf(onlyDoubles, specAt(kPosition)).at(0).hint.arithmetic, Arithmetic::kAuto);
}

TEST(Forecast, LeavesOutADeviceThatWasWrongAtAnything) {
  Calibration calibration = twoKinds();
  calibration.rows.back().verdict = kWrong;
  EXPECT_EQ(estimatesOf(calibration, specAt(kPosition)).size(), 1U);
}

TEST(Forecast, FindsAGpuByItsUuidOrElseItsModel) {
  const SumSpec spec = specAt(kPosition);
  const std::vector<DeviceEstimate> estimates = estimatesOf(withRates({3, 1, 2}, "pi_fp64"), spec);
  const Hints hints(estimates);
  EXPECT_EQ(hints({DeviceKind::kGpu, "A", "GPU-1"}).value().speed, estimates[1].hint.speed);
  EXPECT_EQ(hints({DeviceKind::kGpu, "A", "GPU-9"}).value().speed, estimates[2].hint.speed);
  EXPECT_FALSE(hints({DeviceKind::kGpu, "B", "GPU-9"}));
}

}  // namespace
}  // namespace bbp::calibration

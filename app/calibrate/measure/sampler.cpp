#include "app/calibrate/measure/sampler.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/health.h"
#include "app/calibrate/measure/statistics.h"
#include "bbp/cuda/sticky_error.h"
#include "bbp/util/error.h"
#include "bbp/util/heartbeat.h"

namespace bbp::calibration {
namespace {

// For the clocks to rise.
constexpr double kWarmUpSeconds = 0.2;

// A long run takes longer samples, which keeps them few enough to summarise after each step.
constexpr double kShortestSample = 0.03;
constexpr double kLongestSample = 0.5;
constexpr double kSamplesOfLongRun = 2000;
constexpr double kMostRepeats = 4096;

// With fewer, one stall could set the median.
constexpr std::size_t kFewestSamples = 3;

}  // namespace

Sampler::Sampler(std::unique_ptr<BenchmarkDevice> device, Schedule schedule)
    : device_(std::move(device)), schedule_(std::move(schedule)), state_(device_->describe()) {
  const Link idle = device_->readLink();
  state_.link = {.maxGeneration = idle.maxGeneration, .maxWidth = idle.maxWidth};
  state_.errorsBefore = state_.errorsAfter = judged_ = device_->readErrors();
  judged_.remappingFailed.reset();  // an old failure counts too
}

nlohmann::json Sampler::take(std::size_t index) {
  const Step step = schedule_.step(index);
  if (step.kind == Step::Kind::kDescribe) return deviceToJson(state_);
  try {
    if (step.kind == Step::Kind::kPrepare) prepare(schedule_.trials.at(step.trial));
    if (step.kind == Step::Kind::kMeasure && series_.benchmark) measure(step);
  } catch (const std::exception& error) {
    sticky_ = sticky_ || dynamic_cast<const cuda::StickyError*>(&error) != nullptr;
    series_.benchmark.reset();
    series_.row.blame(CheckStatus::kDidNotRun, std::string(causeOf(error)));
  }
  readErrors();
  nlohmann::json answer = rowToJson(series_.row);
  answer[kStateKey] = deviceToJson(state_);
  if (sticky_) answer[kStickyKey] = true;
  return answer;
}

// A GPU that has failed may offer no counters, and then keeps its last.
void Sampler::readErrors() {
  const ErrorCounts now = device_->readErrors();
  ErrorCounts& errors = state_.errorsAfter;
  for (const CounterFacts& facts : kCounters) {
    if (now.*facts.count) errors.*facts.count = now.*facts.count;
  }
  errors.xids = now.xids;
  if (auto error = graveErrorBetween(judged_, errors)) {
    series_.row.blame(CheckStatus::kWrong, std::move(*error));
  }
  judged_ = errors;
}

Reading Sampler::readSensors() {
  if (series_.loadsLink) {
    const Link now = device_->readLink();
    state_.link.generation = std::max(state_.link.generation, now.generation);
    state_.link.width = std::max(state_.link.width, now.width);
  }
  return device_->readTelemetry();
}

void Sampler::prepare(const Trial& trial) {
  series_ = {trial.emptyRow(), trial.workload == Workload::kHostLink};
  series_.benchmark = device_->prepare(trial, series_.row);
  if (!series_.benchmark) {
    series_.row.verdict = CheckStatus::kSkipped;
    return;
  }
  rateOf(*series_.benchmark);  // loads kernels and builds tables
}

// The row keeps the best of its rounds, since a disturbance only ever slows a device.
void Sampler::measure(const Step& step) {
  if (std::exchange(series_.round, step.round) != step.round) {
    series_.clock.reset();
    series_.samples.clear();
  }
  if (!series_.clock) {
    warmUp(*series_.benchmark);
    series_.clock.emplace();
  }
  const Stopwatch clock = *series_.clock;
  std::vector<Sample>& samples = series_.samples;
  {
    const std::jthread watcher = series_.telemetry.watch([this] { return readSensors(); });
    while (clock.seconds() < step.until || samples.size() < kFewestSamples) {
      const double at = samples.empty() ? 0 : clock.seconds();
      samples.push_back({at, rateOf(*series_.benchmark)});
    }
  }
  series_.row.telemetry = series_.telemetry.summary();
  Row row = series_.row;
  summarise(samples, schedule_.sustainedSeconds.has_value(), row);
  if (step.round == 0 || (step.endsRound && row.rate > series_.row.rate))
    series_.row = std::move(row);
}

void Sampler::warmUp(Benchmark& benchmark) {
  const double sampleSeconds =
      std::clamp(schedule_.trialSeconds() / kSamplesOfLongRun, kShortestSample, kLongestSample);
  for (const Stopwatch warming; warming.seconds() < kWarmUpSeconds;) {
    const Stopwatch sample;
    rateOf(benchmark);
    const double fitting = series_.repeats * sampleSeconds / sample.seconds();
    series_.repeats = static_cast<int>(std::clamp(fitting, 1.0, kMostRepeats));
  }
}

// A device with a wrong result keeps running, so that the heat around its neighbours stays the
// same.
double Sampler::rateOf(Benchmark& benchmark) {
  const Timing timing = benchmark.run(series_.repeats);
  heartbeat();
  series_.row.checks += timing.checks;
  if (timing.mismatch) series_.row.blame(CheckStatus::kWrong, *timing.mismatch);
  if (!(timing.work > 0 && timing.seconds > 0) || timing.checks == 0) {
    throw std::runtime_error("it stayed idle: no work was timed and checked");
  }
  return timing.work / timing.seconds;
}

}  // namespace bbp::calibration

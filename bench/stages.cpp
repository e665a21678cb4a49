// Where the time of a run by prime goes, and what far positions would take.
#include <fmt/ranges.h>

#include <algorithm>

#include "bbp/gpu/gpu_tuning.h"
#include "bbp/plan/sampling.h"
#include "bbp/util/time.h"
#include "bench/needs_gpu.h"

namespace bbp {
namespace {

SumSpec specAtPowerOfTen(i64 exponent, Formula formula = kFastestFormula) {
  SumSpec spec;
  spec.formula = formula;
  for (i64 i = 0; i < exponent; ++i) spec.position *= 10;
  spec.width = widthFor(spec, 32);
  return spec;
}

void stages(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  const SumSpec spec = specAtPowerOfTen(state.range(0));
  StageSeconds seconds;
  GpuTuning tuning = GpuTuning::forDevice(0);
  tuning.stages = &seconds;
  const std::unique_ptr<Backend> backend = makeGpuBackend(0, tuning);
  while (state.KeepRunning()) backend->compute(spec, wholeRange(spec), {});
  state.counters["sieve"] = seconds.sieve;
  state.counters["short"] = seconds.shortPrefixes;
  state.counters["long"] = seconds.longPrefixes;
  state.counters["walks"] = seconds.walks;
}

void project(benchmark::State& state, Formula formula) {
  if (skippedWithoutGpu(state)) return;
  const SumSpec spec = specAtPowerOfTen(state.range(0), formula);
  const std::unique_ptr<Backend> backend = makeGpuBackend(0);
  // Each sample waits for its first sieve. Far runs have long units, and so need long samples.
  const double budgetSeconds = state.range(0) < 14 ? 2 : 6;
  while (state.KeepRunning())
    state.counters["seconds"] = totalSeconds(sampleSum(*backend, spec, budgetSeconds));
}

void projection(benchmark::State& state) { project(state, kFastestFormula); }
void projectionOfBellard(benchmark::State& state) { project(state, Formula::kBellard); }

// The dearest of a plan's parts over their mean, from four samples of each.
void evenness(benchmark::State& state, Formula formula) {
  if (skippedWithoutGpu(state)) return;
  constexpr std::uint32_t kParts = 16;
  constexpr std::uint32_t kSamples = 4;
  const SumSpec spec = specAtPowerOfTen(state.range(0), formula);
  const std::unique_ptr<Backend> backend = makeGpuBackend(0);
  while (state.KeepRunning()) {
    const auto stretches = sampleSum(*backend, spec, /*budgetSeconds=*/12, {}, kParts * kSamples);
    std::vector<double> parts(kParts);
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      parts[i / kSamples] += stretches[i].seconds * kParts / totalSeconds(stretches);
    }
    state.counters["dearest"] = std::ranges::max(parts);
    state.SetLabel(fmt::format("{:.2f}", fmt::join(parts, " ")));
  }
}

// What a long window at 1e10 takes for each million digits, in runs of this many.
void lengthOfRun(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  SumSpec spec = specAtPowerOfTen(10);
  spec.width = widthFor(spec, static_cast<int>(state.range(0)));
  const std::unique_ptr<Backend> backend = makeGpuBackend(0);
  backend->compute(spec, wholeRange(spec), {});
  const Stopwatch clock;
  while (state.KeepRunning()) backend->compute(spec, wholeRange(spec), {});
  state.counters["seconds"] =
      1e6 * clock.seconds() / static_cast<double>(state.iterations() * state.range(0));
}

BENCHMARK(lengthOfRun)->DenseRange(1000, kMostDigitsOfRun, 1000)->Iterations(2)->UseRealTime();
BENCHMARK_CAPTURE(evenness, hutton, Formula::kHutton)->Arg(17)->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(evenness, bellard, Formula::kBellard)->Arg(17)->Iterations(1)->UseRealTime();
BENCHMARK(stages)->DenseRange(10, 12)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(projection)->DenseRange(12, 18)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(projectionOfBellard)->Arg(18)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace bbp

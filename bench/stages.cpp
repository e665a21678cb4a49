// Where the time of a run by prime goes, and what far positions would take.
#include "bbp/gpu/gpu_tuning.h"
#include "bbp/plan/sampling.h"
#include "bench/needs_gpu.h"

namespace bbp {
namespace {

Job jobAtPowerOfTen(i64 exponent) {
  Job job;
  for (i64 i = 0; i < exponent; ++i) job.position *= 10;
  job.width = widthFor(job, 32);
  return job;
}

void stages(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  const Job job = jobAtPowerOfTen(state.range(0));
  StageSeconds seconds;
  GpuTuning tuning = GpuTuning::forDevice(0);
  tuning.stages = &seconds;
  const std::unique_ptr<Backend> backend = makeGpuBackend(0, tuning);
  while (state.KeepRunning()) backend->compute(job, wholeRange(job), {});
  state.counters["sieve"] = seconds.sieve;
  state.counters["short"] = seconds.shortPrefixes;
  state.counters["long"] = seconds.longPrefixes;
  state.counters["walks"] = seconds.walks;
}

void projection(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  const Job job = jobAtPowerOfTen(state.range(0));
  const std::unique_ptr<Backend> backend = makeGpuBackend(0);
  while (state.KeepRunning()) state.counters["seconds"] = totalSeconds(sampleSum(*backend, job, 2));
}

BENCHMARK(stages)->DenseRange(10, 12)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(projection)->DenseRange(12, 18)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace bbp

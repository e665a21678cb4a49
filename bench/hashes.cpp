// What a hash costs, in runs for digits at the same position.
#include <algorithm>
#include <limits>

#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/request.h"
#include "bbp/util/time.h"
#include "bench/needs_gpu.h"

namespace bbp {
namespace {

// The shorter of two, since the first prepares tables.
double secondsOfSum(Backend& backend, const Request& request) {
  const Task sum = firstSum(request);
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 2; ++i) {
    const Stopwatch clock;
    backend.compute(sum.spec, sum.range, {});
    least = std::min(least, clock.seconds());
  }
  return least;
}

void costOfHash(benchmark::State& state, bool onGpu, std::uint64_t position) {
  if (onGpu && skippedWithoutGpu(state)) return;
  const std::unique_ptr<Backend> backend = onGpu ? makeGpuBackend(0) : makeCpuBackend(1);
  while (state.KeepRunning()) {
    Request request;
    request.position = position;
    const double digits = secondsOfSum(*backend, request);
    request.hash = true;
    state.counters["hash"] = secondsOfSum(*backend, request) / digits;
    request.drawnPrime = drawPrime();  // as verify does for a file
    state.counters["drawn"] = secondsOfSum(*backend, request) / digits;
  }
}

BENCHMARK_CAPTURE(costOfHash, gpu, true, 1'000'000'000'000)->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(costOfHash, cpu, false, 1'000'000'000)->Iterations(1)->UseRealTime();

}  // namespace
}  // namespace bbp

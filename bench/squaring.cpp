// The squares of a GPU, alone in a ladder.
#include "app/calibrate/benchmarks/squaring_batch.h"
#include "bench/needs_gpu.h"

namespace bbp {
namespace {

using calibration::SquaringBatch;

void squareAlone(benchmark::State& state, Square square) {
  if (skippedWithoutGpu(state)) return;
  const bool doubles = square == Square::kDoubles;
  SquaringBatch batch = SquaringBatch::plan(doubles, 1);
  if (!doubles)
    batch.ladder =
        montgomeryLadder(square, SquaringBatch::kModuli, SquaringBatch::kLargestExponent);
  const cuda::Stream stream;
  const cuda::Buffer<u64> sum(1);
  const auto launch = [&] { batch.launch(doubles, sum.data(), stream); };
  launch();
  while (state.KeepRunning()) state.SetIterationTime(stream.secondsOf(launch));
  state.SetItemsProcessed(state.iterations() * static_cast<i64>(batch.squares()));
}

const auto kThreeTimes = [](auto* benchmark) {
  benchmark->UseManualTime()->Iterations(1)->Repetitions(3)->Unit(benchmark::kSecond);
};

BENCHMARK_CAPTURE(squareAlone, doubles, Square::kDoubles)->Apply(kThreeTimes);
BENCHMARK_CAPTURE(squareAlone, halves, Square::kHalves)->Apply(kThreeTimes);
BENCHMARK_CAPTURE(squareAlone, folded, Square::kFolded)->Apply(kThreeTimes);
BENCHMARK_CAPTURE(squareAlone, signed, Square::kSigned)->Apply(kThreeTimes);

}  // namespace
}  // namespace bbp

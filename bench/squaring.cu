// The ways to square, alone in a ladder and in a whole run by term.
#include "bbp/arith/fp64.h"
#include "bbp/arith/montgomery.h"
#include "bbp/exact/tail.h"
#include "bbp/gpu/pass_kernels.cuh"
#include "bench/needs_gpu.h"

namespace bbp {
namespace {

constexpr std::size_t kLanes = 4;
using InDoubles = Fp64Moduli<Doubles<kLanes>>;
using Fused = MontgomeryModuli<kLanes, Squaring::kFused>;
using Square = MontgomeryModuli<kLanes, Squaring::kSquare>;
using Multiply = MontgomeryModuli<kLanes, Squaring::kMultiply>;

constexpr Range kModuli{u64{1} << 40, u64{1} << 41};
constexpr u64 kLargestExponent = u64{1} << 62;
constexpr u32 kLaddersOfThread = 64;

// Each exponent depends on the last result, so that no ladder can be left out.
template <class Moduli>
__global__ __launch_bounds__(kPassThreads) void climbLadders(Ladder ladder, u64* results) {
  const u64 thread = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  Words<kLanes> words;
  BBP_FOR_LANES(k, kLanes) words[k] = kModuli.low + 2 * (thread * kLanes + k) + 1;
  Moduli moduli(words);
  moduli.prepareOne();
  for (u32 i = 0; i < kLaddersOfThread; ++i) {
    const auto powers = moduli.powerOfTwo(words, ladder);
    BBP_FOR_LANES(k, kLanes) {
      memcpy(&words[k], &powers.lane[k], sizeof(u64));
      words[k] %= kLargestExponent;
    }
  }
  results[thread] = words[0] ^ words[1] ^ words[2] ^ words[3];
}

template <class Moduli>
void squareAlone(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  const Ladder ladder = std::is_same_v<Moduli, InDoubles>
                            ? fp64Ladder(kModuli, kLargestExponent, Rounding::kByInstruction)
                            : montgomeryLadder(kModuli, kLargestExponent);
  const auto blocks = 64 * static_cast<u32>(cuda::attribute(cudaDevAttrMultiProcessorCount));
  const cuda::Stream stream;
  const cuda::Buffer<u64> results(std::size_t{blocks} * kPassThreads);
  const auto launch = [&] {
    climbLadders<Moduli><<<blocks, kPassThreads, 0, stream.get()>>>(ladder, results.data());
    cuda::checkLaunch("the ladders");
  };
  launch();
  while (state.KeepRunning()) state.SetIterationTime(stream.secondsOf(launch));
  state.SetItemsProcessed(state.iterations() * ladder.steps *
                          static_cast<i64>(results.size() * kLanes * kLaddersOfThread));
}

// Its label is the digits, which show that the variant is right.
template <class Moduli>
void squareByTerm(benchmark::State& state) {
  if (skippedWithoutGpu(state)) return;
  constexpr bool kDoubles = std::is_same_v<Moduli, InDoubles>;
  const Job job{10'000'000'000, Method::kTerm, Formula::kHutton,
                kDoubles ? Arithmetic::kFp64 : Arithmetic::kMontgomery};
  const Planner planner(job, {kDoubles, Rounding::kByInstruction, 0, 0});
  const cuda::Stream stream;
  DeviceSum sum;
  while (state.KeepRunning()) {
    sum.start(job.width, stream);
    state.SetIterationTime(stream.secondsOf([&] {
      for (Range left = planner.body(wholeRange(job)); !left.empty();) {
        const Batch batch = planner.firstBatch(left);
        launchTerms<Moduli>(std::get<TermPass>(batch.passes[0].work), sum.rows(), stream);
        left.low = batch.range.high;
      }
    }));
  }
  Share share = tailShare(job, wholeRange(job));
  share += sum.read(stream);
  state.SetLabel(share.sum.certifiedDigits(32).value_or("not certified"));
}

const auto kThreeTimes = [](auto* benchmark) {
  benchmark->UseManualTime()->Iterations(1)->Repetitions(3)->Unit(benchmark::kSecond);
};

BENCHMARK(squareAlone<InDoubles>)->Apply(kThreeTimes);
BENCHMARK(squareAlone<Fused>)->Apply(kThreeTimes);
BENCHMARK(squareAlone<Square>)->Apply(kThreeTimes);
BENCHMARK(squareAlone<Multiply>)->Apply(kThreeTimes);
BENCHMARK(squareByTerm<InDoubles>)->Apply(kThreeTimes);
BENCHMARK(squareByTerm<Fused>)->Apply(kThreeTimes);
BENCHMARK(squareByTerm<Square>)->Apply(kThreeTimes);
BENCHMARK(squareByTerm<Multiply>)->Apply(kThreeTimes);

}  // namespace
}  // namespace bbp

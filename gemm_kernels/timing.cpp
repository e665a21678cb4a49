#include "gemm_kernels/timing.h"

#include <algorithm>

namespace bbp::gemm {
namespace {

constexpr double kMostRepeats = 500;

// Longer launches hide the host anyway, and a graph would give a large copy to a slower engine.
constexpr double kLongestInGraph = 100e-6;

class Turn {
 public:
  Turn(const Launch& launch, double seconds, const cuda::Stream& stream) : launch_(launch) {
    launch(stream);  // loads the kernel
    const double once = stream.secondsOf([&] { launch(stream); });
    repeats_ = static_cast<int>(std::clamp(seconds / once, 1.0, kMostRepeats));
    if (once > kLongestInGraph) return;

    BBP_CUDA(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
    for (int i = 0; i < repeats_; ++i) launch(stream);
    cudaGraph_t captured = nullptr;
    BBP_CUDA(cudaStreamEndCapture(stream.get(), &captured));
    const std::unique_ptr<CUgraph_st, cuda::Releaser<cudaGraphDestroy>> graph(captured);
    cudaGraphExec_t replay = nullptr;
    BBP_CUDA(cudaGraphInstantiateWithFlags(&replay, graph.get(), 0));
    replay_.reset(replay);
  }

  [[nodiscard]] double secondsOfLaunch(const cuda::Stream& stream) const {
    const auto replay = [&] {
      if (replay_) return BBP_CUDA(cudaGraphLaunch(replay_.get(), stream.get()));
      for (int i = 0; i < repeats_; ++i) launch_(stream);
    };
    replay();  // so that the chip is in the state that this kernel puts it in
    return stream.secondsOf(replay) / repeats_;
  }

 private:
  Launch launch_;
  int repeats_ = 1;
  std::unique_ptr<CUgraphExec_st, cuda::Releaser<cudaGraphExecDestroy>> replay_;
};

}  // namespace

std::vector<double> timeInTurn(std::span<const Launch> launches, int rounds, double turnSeconds) {
  const cuda::Stream stream;
  std::vector<Turn> turns;
  for (const Launch& launch : launches) turns.emplace_back(launch, turnSeconds, stream);
  std::vector<std::vector<double>> samples(turns.size());
  for (int round = 0; round < rounds; ++round) {
    // Back and forth, so that none always follows the same one.
    for (std::size_t turn = 0; turn < turns.size(); ++turn) {
      const std::size_t i = round % 2 == 0 ? turn : turns.size() - 1 - turn;
      samples[i].push_back(turns[i].secondsOfLaunch(stream));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& seconds : samples) {
    std::ranges::sort(seconds);
    medians.push_back((seconds.at(seconds.size() / 2) + seconds[(seconds.size() - 1) / 2]) / 2);
  }
  return medians;
}

}  // namespace bbp::gemm

#include "app/calibrate/benchmarks/benchmarks.h"

#include <fmt/format.h>

#include <boost/multiprecision/integer.hpp>
#include <random>

#include "app/calibrate/benchmarks/squaring_batch.h"
#include "bbp/util/pieces.h"

namespace bbp::calibration {
namespace {

// A residue in Montgomery form is 2^64 times the value that it stands for.
u64 expectedSum(const SquaringBatch& batch, bool doubles) {
  u64 ofBlock = 0;
  for (u32 lane = 0; lane < SquaringBatch::kThreads * SquaringBatch::kLanes; ++lane) {
    u64 word = batch.firstWord(lane);
    const u64 modulus = SquaringBatch::modulusOf(word);
    for (u32 i = 0; i < SquaringBatch::kOfLane; ++i) {
      word = SquaringBatch::nextWord(word);
      const u64 exponent = SquaringBatch::exponentOf(word) + (doubles ? 0 : 64);
      ofBlock += boost::multiprecision::powm(u64{2}, exponent, modulus);
    }
  }
  return ofBlock * batch.blocks;
}

class SquareBenchmark final : public Benchmark {
 public:
  explicit SquareBenchmark(bool doubles)
      : doubles_(doubles),
        batch_(SquaringBatch::plan(doubles, std::mt19937_64(std::random_device{}())())) {
    batch_.blocks /= partsThatFit(SquaringBatch::kBlocksOfProcessor, [&](u32 parts) {
      SquaringBatch part = batch_;
      part.blocks /= parts;
      return stream_.secondsOf([&] { part.launch(doubles_, sum_.data(), stream_); });
    });
    expected_ = expectedSum(batch_, doubles);
  }

  Timing run(int repeats) override {
    Timing timing;
    for (int i = 0; i < repeats; ++i, ++timing.checks) {
      sum_.clear(stream_, 1);
      timing.seconds += stream_.secondsOf([&] { batch_.launch(doubles_, sum_.data(), stream_); });
      timing.work += batch_.squares();
      if (const u64 found = sum_.download(stream_, 1)[0]; found != expected_) {
        timing.mismatch =
            fmt::format("its residues add up to {}, and the host's to {}", found, expected_);
      }
    }
    return timing;
  }

 private:
  bool doubles_;
  SquaringBatch batch_;
  u64 expected_ = 0;
  cuda::Stream stream_;
  cuda::Buffer<u64> sum_{1};
};

}  // namespace

std::unique_ptr<Benchmark> prepareSquares(bool doubles, Row& row) {
  row.size = SquaringBatch::kModuli.low;
  return std::make_unique<SquareBenchmark>(doubles);
}

}  // namespace bbp::calibration

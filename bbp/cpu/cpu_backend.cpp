#include "bbp/cpu/cpu_backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <mutex>
#include <stdexcept>

#include "bbp/arith/roots.h"
#include "bbp/cpu/chunk_sum.h"
#include "bbp/cpu/evaluate.h"
#include "bbp/exact/prefix_cache.h"
#include "bbp/exact/tail.h"
#include "bbp/plan/cost_model.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

// How many times slower than an H100 one thread is, roughly.
constexpr double kThreadSlowness = 1000;

// About two milliseconds of a thread: long beside the start of a sieve, short to wait for.
constexpr double kSmallestChunkCost = 2e-3 / kThreadSlowness;

std::string processorName() {
  std::string name = "CPU";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      name = line.substr(colon + 2);
      break;
    }
  }
  const char* vectors = vectorInstructions();
  return vectors == nullptr ? name : fmt::format("{} ({})", name, vectors);
}

Arithmetic automaticArithmetic() {
  return vectorInstructions() != nullptr ? Arithmetic::kAuto : Arithmetic::kMontgomery;
}

// A larger table would keep a short range waiting.
constexpr u32 kLargestReach = 1 << 18;

// What is kept from one range of a sum to the next.
struct CpuSpecState {
  CpuSpecState(const SumSpec& forSpec, int threads)
      : spec(forSpec),
        // A table is built by one thread while the others wait.
        traits{DeviceKind::kCpu, automaticArithmetic(),
               tableReachFor(spec, kThreadSlowness / 4 / threads, kLargestReach), 64},
        planner(spec, traits),
        costs(spec) {}

  SumSpec spec;
  DeviceTraits traits;
  Planner planner;
  CostModel costs;
};

// Deals a range out to the threads in chunks that shrink, so that they finish together.
class ChunkQueue {
 public:
  ChunkQueue(const CpuSpecState& state, Range body, int threads)
      : state_(state),
        left_(body),
        threads_(static_cast<u32>(threads)),
        eachThread_(body.size() / threads_) {}

  std::optional<Chunk> next() {
    const std::scoped_lock lock(mutex_);
    if (++last_.slice.index >= last_.slice.count) {
      if (left_.empty()) return std::nullopt;
      last_ = cut();
      left_.low = last_.batch.range.high;
    }
    return last_;
  }

 private:
  [[nodiscard]] Chunk cut() const {
    if (threads_ == 1) return {state_.planner.firstBatch(left_), {}};
    const double cost = std::max(kSmallestChunkCost, state_.costs.cost(left_) / (3 * threads_));
    Batch batch = state_.planner.firstBatch(state_.costs.take(left_, cost));
    // Starting a sieve costs as much as sieving up to the square root. So a chunk is that wide, or
    // else a thread's whole share: far out, a unit is narrower than a root for each thread.
    const u64 root = floorSqrt(batch.range.high);
    const bool walks = batch.walks();
    if (batch.needsPrimes() && !walks && batch.range.size() < root && eachThread_ > root / 128) {
      const u64 width = eachThread_ / std::max<u64>(1, eachThread_ / root) + 1;
      batch = state_.planner.firstBatch(intersection(left_, {left_.low, left_.low + width}));
    }
    // A few small primes can outweigh a chunk, and then share their walks.
    const double slices = walks ? state_.costs.cost(batch.range) / cost : 1;
    return {std::move(batch), {0, static_cast<u32>(std::clamp(slices, 1.0, 4.0 * threads_))}};
  }

  const CpuSpecState& state_;
  Range left_;
  u32 threads_;
  u64 eachThread_;  // numbers
  std::mutex mutex_;
  Chunk last_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] DeviceInfo info() const override {
    return {DeviceKind::kCpu, processorName(), "", threads_, automaticArithmetic()};
  }

  std::optional<Share> compute(const SumSpec& spec, Range range,
                               const std::stop_token& stop) override {
    checkSpec(spec, range);
    if (!state_ || state_->spec != spec) state_ = std::make_unique<CpuSpecState>(spec, threads_);
    const Range body = state_->planner.body(range);
    ChunkQueue queue(*state_, body, threads_);
    const auto drain = [&] {
      Share share = Share::zero(spec.width);
      while (!stop.stop_requested()) {
        const std::optional<Chunk> chunk = queue.next();
        if (!chunk) break;
        const u32 reach = chunk->batch.tableReach;
        const auto table = reach > 0 ? tables_.get(spec.formula, reach, stop) : nullptr;
        if (reach > 0 && !table) break;
        share += shareOfChunk(spec, *chunk, table ? table->view() : PrefixView{}, stop);
      }
      return share;
    };

    const double chunks = state_->costs.cost(body) / kSmallestChunkCost;
    std::vector<std::future<Share>> helpers;
    for (int thread = 1; thread < threads_ && thread < chunks; ++thread) {
      helpers.push_back(std::async(std::launch::async, drain));
    }
    Share share = tailShare(spec, range);
    share += drain();
    for (std::future<Share>& helper : helpers) share += helper.get();
    if (stop.stop_requested()) return std::nullopt;
    return share;
  }

 private:
  int threads_;
  std::unique_ptr<CpuSpecState> state_;
  PrefixCache tables_;
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(int threads) {
  if (threads < 1) throw std::invalid_argument("the CPU back end needs at least one thread");
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace bbp

#include "bbp/cpu/cpu_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <mutex>
#include <stdexcept>

#include "bbp/arith/roots.h"
#include "bbp/cpu/evaluate.h"
#include "bbp/exact/prefix_table.h"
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

// What is kept from one range of a job to the next.
class CpuJob {
 public:
  CpuJob(const Job& forJob, int threads)
      : job(forJob),
        // A table is built by one thread while the others wait.
        traits{vectorInstructions() != nullptr, Rounding::kByAddition,
               tableReachFor(job, kThreadSlowness / 16 / threads), 64},
        planner(job, traits),
        costs(job) {}

  PrefixView table() {
    std::call_once(tableBuilt_, [this] { table_.emplace(job.formula, traits.tableReach); });
    return table_->view();
  }

  const Job job;
  const DeviceTraits traits;
  const Planner planner;
  const CostModel costs;

 private:
  std::once_flag tableBuilt_;
  std::optional<PrefixTable> table_;
};

struct Chunk {
  Batch batch;
  Slice slice;
};

// Deals a range out to the threads in chunks that shrink, so that they finish together.
class ChunkQueue {
 public:
  ChunkQueue(const CpuJob& job, Range body, int threads)
      : job_(job), left_(body), threads_(static_cast<u32>(threads)) {}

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
    if (threads_ == 1) return {job_.planner.firstBatch(left_), {}};
    const double cost = std::max(kSmallestChunkCost, job_.costs.cost(left_) / (3 * threads_));
    Batch batch = job_.planner.firstBatch(job_.costs.take(left_, cost));
    // Starting a sieve costs as much as sieving up to the square root.
    const u64 root = floorSqrt(batch.range.high);
    if (batch.needsTable() && batch.range.size() < root && left_.size() / threads_ > root / 128) {
      batch = job_.planner.firstBatch(intersection(left_, {left_.low, left_.low + root}));
    }
    // A few small primes can outweigh a chunk, and then share their walks.
    const double slices = batch.holds<WalkPass>() ? job_.costs.cost(batch.range) / cost : 1;
    return {std::move(batch), {0, static_cast<u32>(std::clamp(slices, 1.0, 4.0 * threads_))}};
  }

  const CpuJob& job_;
  Range left_;
  u32 threads_;
  std::mutex mutex_;
  Chunk last_;
};

// Returns the number of its primes or terms.
u64 addChunk(CpuJob& job, const Chunk& chunk, const std::stop_token& stop, HostSum& sum) {
  const Batch& batch = chunk.batch;
  const PrefixView table = batch.needsTable() ? job.table() : PrefixView{};
  const auto evaluate = [&](std::span<const u32> offsets) {
    for (const Pass& pass : batch.passes) {
      const CpuWork work{pass, table, batch.range.low, offsets, chunk.slice, stop};
      (pass.doubles ? evaluateInDoubles : evaluateInMontgomery)(work, sum);
    }
  };
  if (!batch.needsPrimes()) {
    evaluate({});
    return std::get<TermPass>(batch.passes.front().work).terms();
  }
  u64 primes = 0;
  streamPrimes(batch.range, [&](std::span<const u32> offsets) {
    evaluate(offsets);
    primes += offsets.size();
    return !stop.stop_requested();
  });
  return chunk.slice.index == 0 ? primes : 0;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] DeviceInfo info() const override {
    return {DeviceKind::kCpu, processorName(), "", threads_};
  }

  std::optional<Share> compute(const Job& job, Range range, const std::stop_token& stop) override {
    checkJob(job, range);
    if (!job_ || job_->job != job) job_ = std::make_unique<CpuJob>(job, threads_);
    const Range body = job_->planner.body(range);
    ChunkQueue queue(*job_, body, threads_);
    const auto drain = [&] {
      HostSum sum(job.width);
      u64 count = 0;
      while (!stop.stop_requested()) {
        const std::optional<Chunk> chunk = queue.next();
        if (!chunk) break;
        count += addChunk(*job_, *chunk, stop, sum);
      }
      return Share{sum.interval(), count};
    };

    const double chunks = job_->costs.cost(body) / kSmallestChunkCost;
    std::vector<std::future<Share>> helpers;
    for (int thread = 1; thread < threads_ && thread < chunks; ++thread) {
      helpers.push_back(std::async(std::launch::async, drain));
    }
    Share share = tailShare(job, range);
    share += drain();
    for (std::future<Share>& helper : helpers) share += helper.get();
    if (stop.stop_requested()) return std::nullopt;
    return share;
  }

 private:
  int threads_;
  std::unique_ptr<CpuJob> job_;
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(int threads) {
  if (threads < 1) throw std::invalid_argument("the CPU back end needs at least one thread");
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace bbp

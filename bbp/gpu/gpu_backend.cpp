#include "bbp/gpu/gpu_backend.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>

#include "bbp/exact/prefix_cache.h"
#include "bbp/exact/tail.h"
#include "bbp/gpu/gpu_scan.h"
#include "bbp/gpu/gpu_tuning.h"
#include "bbp/gpu/launch.h"
#include "bbp/plan/batch_check.h"
#include "bbp/plan/cost_model.h"
#include "bbp/sieve/host_primes.h"
#include "bbp/util/heartbeat.h"

namespace bbp {
namespace {

// The longest a batch should run. A stop waits for those in flight.
constexpr double kBatchSeconds = 0.01;

// The host lists the primes below the first of these, and those of walks below the second: its
// lists are in order, and walks want neighbours of a size in a warp.
constexpr u64 kFirstSieved = u64{1} << 17;
constexpr u64 kFirstSievedForWalks = u64{1} << 22;

// The sieve is prepared at least this far, which takes only the primes below 2^21.
constexpr u64 kLeastPrepared = u64{1} << 42;
static_assert(4 * kMaxPosition < u64{1} << 62, "four times the end of a range must not overflow");

// A counter of the sum takes 2^31 additions, and a batch makes fewer than 2^20.
constexpr u32 kBatchesOfSum = 2048;

// This much of the usual formula's table is built while CUDA starts, for the sake of short runs.
constexpr u32 kReachAtStart = 16 * kDenseReach;

// Past this width the tail takes milliseconds, and the host sums it while the GPU works.
constexpr int kWidestQuickTail = 2000;

double slownessIn(const SumSpec& spec, const GpuTuning& tuning) {
  const Arithmetic inUse = arithmeticInUse(spec.arithmetic, tuning.automatic);
  return tuning.slowness * (inUse == Arithmetic::kMontgomery ? 3 : 1);
}

u32 reachOf(const SumSpec& spec, const GpuTuning& tuning) {
  return std::max(tableReachFor(spec, slownessIn(spec, tuning)),
                  spec.formula == kFastestFormula ? kReachAtStart : 0);
}

// One batch in flight.
struct Queue {
  explicit Queue(u32 capacity) : offsets(capacity) {}

  [[nodiscard]] PrimeLists lists() const { return PrimeLists::in(offsets, sizes); }

  cuda::Stream stream;
  cuda::Event sieved{cudaEventDisableTiming};
  cuda::Buffer<u32> offsets;
  cuda::Buffer<u32> sizes{kPrimeClasses};
};

// A copy of a table in device memory.
class DeviceTable {
 public:
  DeviceTable(Formula formula, const PrefixTable& table, const cuda::Stream& stream)
      : formula_(formula),
        reach_(table.rows.back().reach),
        rows_(table.rows, stream),
        numerators_(table.numerators, stream),
        denominators_(table.denominators, stream),
        terms_(table.terms, stream),
        minusInverses_(table.minusInverses, stream) {}

  [[nodiscard]] bool serves(Formula formula, u32 reach) const {
    return formula == formula_ && reach <= reach_;
  }

  [[nodiscard]] PrefixView view() const {
    return {rows_.data(),
            numerators_.data(),
            denominators_.data(),
            terms_.data(),
            static_cast<u32>(terms_.size()),
            minusInverses_.data()};
  }

 private:
  Formula formula_;
  u32 reach_;
  cuda::Buffer<PrefixRow> rows_;
  cuda::Buffer<NumeratorLimbs> numerators_;
  cuda::Buffer<u64> denominators_;
  cuda::Buffer<PeriodTerm> terms_;
  cuda::Buffer<u16> minusInverses_;
};

// What is kept from one range of a sum to the next.
struct GpuSpecState {
  GpuSpecState(const SumSpec& forSpec, const GpuTuning& tuning)
      : spec(forSpec),
        traits{DeviceKind::kGpu, tuning.automatic, reachOf(spec, tuning), tuning.residentThreads},
        planner(spec, traits),
        costs(spec) {}

  SumSpec spec;
  DeviceTraits traits;
  Planner planner;
  CostModel costs;
};

// Returns how many primes there are.
u64 listOnHost(Range range, Queue& queue) {
  std::array<std::vector<u32>, kPrimeClasses> lists;
  streamPrimes(range, [&](std::span<const u32> offsets) {
    for (const u32 offset : offsets) lists[classOfPrime(range.low + offset)].push_back(offset);
    return true;
  });
  queue.stream.synchronize();
  std::array<u32, kPrimeClasses> sizes{};
  for (std::size_t i = 0; i < kPrimeClasses; ++i) {
    sizes[i] = static_cast<u32>(lists[i].size());
    queue.offsets.upload(lists[i], queue.stream, i * queue.lists().capacity);
  }
  queue.sizes.upload(sizes, queue.stream);
  return sizes[0] + sizes[1];
}

double& stageOf(const Pass& pass, StageSeconds& stages) {
  if (pass.holds<TermPass>() || pass.holds<BodyPass>()) return stages.terms;
  if (pass.holds<WalkPass>()) return stages.walks;
  return pass.holds<LongPrefixPass>() ? stages.longPrefixes : stages.shortPrefixes;
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(int index, const GpuTuning& tuning, std::unique_ptr<PrefixCache> tables)
      : gpu_(describeGpu(index)),
        tuning_(tuning),
        sieve_(std::make_unique<GpuSieve>(tuning.sieve)),
        tables_(std::move(tables)) {
    prepareDoublesKernels();
    prepareMontgomeryKernels();
    prepareBodyKernel();
    for (u32 i = 0; i < tuning.queues; ++i) queues_.emplace_back(tuning.listCapacity);
  }

  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;

  // Freeing needs this GPU to be the current one, or it would make a context on GPU 0. The calling
  // thread may be that of a library's user, whose current GPU must stay as it is. If no thread
  // can be started, the default policy of std::async frees on this one.
  ~GpuBackend() override {
    std::async([this] {
      cudaSetDevice(gpu_.index);
      uploads_.reset();
      table_.reset();
      queues_.clear();
      sum_.reset();
      sieve_.reset();
    }).wait();
  }

  [[nodiscard]] DeviceInfo info() const override {
    return {DeviceKind::kGpu, gpu_.name, gpu_.uuid, 1, tuning_.automatic};
  }

  std::optional<Share> compute(const SumSpec& spec, Range range,
                               const std::stop_token& stop) override {
    checkSpec(spec, range);
    BBP_CUDA(cudaSetDevice(gpu_.index));
    // A call that threw may have left kernels running, which would add to this call's sum.
    waitForDevice();
    if (!state_ || state_->spec != spec) state_ = std::make_unique<GpuSpecState>(spec, tuning_);
    // The host builds the table while the GPU walks, since the low ranges come first.
    if (spec.method == Method::kPrime)
      tables_->request(spec.formula, state_->planner.tableReachFrom(range.low));
    std::future<Share> tail =
        std::async(spec.width > kWidestQuickTail ? std::launch::async : std::launch::deferred,
                   tailShare, spec, range);
    Share share = Share::zero(spec.width);
    for (Range left = state_->planner.body(range); !left.empty() && !stop.stop_requested();) {
      sum_->start(spec, queues_.front().stream);
      for (u32 i = 0; i < kBatchesOfSum && !left.empty() && !stop.stop_requested(); ++i) {
        const Batch batch = nextBatch(left);
        if (!loadTable(batch.tableReach, stop) || !prepareSieve(batch, stop)) break;
        enqueue(batch, queues_[i % queues_.size()], stop);
        checkBatch(spec, batch);
        heartbeat();  // the queue's previous batch has ended
        share.count += batch.terms();
        left.low = batch.range.high;
      }
      waitForDevice();
      share += sum_->read(queues_.front().stream);
    }
    if (stop.stop_requested()) return std::nullopt;
    return share += tail.get();
  }

 private:
  void waitForDevice() const {
    sieve_->stream().synchronize();
    for (const Queue& queue : queues_) queue.stream.synchronize();
  }

  [[nodiscard]] Batch nextBatch(Range left) const {
    Range range = state_->costs.take(left, kBatchSeconds / tuning_.slowness);
    if (state_->spec.method == Method::kPrime) {
      const double gap = std::log(static_cast<double>(range.low));
      const auto listed = static_cast<u64>(0.98 * gap * tuning_.listCapacity);
      range = sieve_->window(range, std::min(listed, kWidestBatch));
      while (mostPrimesIn(range) > tuning_.listCapacity && range.size() > 1) {
        range.high = range.low + range.size() / 2;
      }
    }
    return state_->planner.firstBatch(range);
  }

  // False if `stop` came first.
  bool loadTable(u32 reach, const std::stop_token& stop) {
    const Formula formula = state_->spec.formula;
    if (reach == 0 || (table_ && table_->serves(formula, reach))) return true;
    const auto table = tables_->get(formula, reach, stop);
    if (!table) return false;
    if (table_) waitForDevice();
    table_.reset();
    table_.emplace(formula, *table, *uploads_);
    return true;
  }

  [[nodiscard]] bool isListedOnHost(const Batch& batch) const {
    const Range range = batch.range;
    return range.low < (batch.walks() ? kFirstSievedForWalks : kFirstSieved) ||
           (!sieve_->isPreparedFor(range.high) && tooNarrowToSieve(range));
  }

  // False if `stop` came first.
  bool prepareSieve(const Batch& batch, const std::stop_token& stop) {
    const u64 high = batch.range.high;
    if (!batch.needsPrimes() || isListedOnHost(batch) || sieve_->isPreparedFor(high)) return true;
    // Room to grow, so that a run which climbs finds its sieving primes only a few times.
    const u64 ahead = std::max(kLeastPrepared, 4 * high);
    return sieve_->prepare(std::min(ahead, wholeRange(state_->spec).high), stop);
  }

  // After a stop, the batch may be incomplete.
  void enqueue(const Batch& batch, Queue& queue, const std::stop_token& stop) {
    PassInputs inputs{
        {}, table_ ? table_->view() : PrefixView{}, {batch.range.low, queue.lists(), true}, 0};
    if (batch.needsPrimes()) {
      inputs.expectedPrimes = listPrimes(batch, queue);
    } else {
      queue.stream.synchronize();
    }
    for (const Pass& pass : batch.passes) {
      inputs.rows = sum_->rowsFor(pass);
      for (inputs.slice = 0; inputs.slice < pass.slices(); ++inputs.slice) {
        if (inputs.slice > 0) {
          queue.stream.synchronize();
          heartbeat();
        }
        if (stop.stop_requested()) return;
        timed(queue.stream, tuning_.stages ? &stageOf(pass, *tuning_.stages) : nullptr, [&] {
          (pass.inDoubles() ? launchInDoubles : launchInMontgomery)(pass, inputs, queue.stream);
        });
        inputs.primes.uncounted = false;
      }
    }
  }

  // Returns about how many there are. The host does its part before it waits for the queue.
  u64 listPrimes(const Batch& batch, Queue& queue) {
    const Range range = batch.range;
    if (isListedOnHost(batch)) return listOnHost(range, queue);
    queue.stream.synchronize();
    const bool besideSums =
        std::ranges::any_of(queues_, [](const Queue& other) { return other.stream.isBusy(); });
    timed(sieve_->stream(), tuning_.stages ? &tuning_.stages->sieve : nullptr,
          [&] { sieve_->launch(range, queue.lists(), besideSums); });
    queue.sieved.record(sieve_->stream());
    queue.sieved.holdBack(queue.stream);
    return mostPrimesIn(range);
  }

  template <class Launch>
  static void timed(const cuda::Stream& stream, double* seconds, Launch launch) {
    if (seconds == nullptr) return launch();
    *seconds += stream.secondsOf(launch);
  }

  GpuInfo gpu_;
  GpuTuning tuning_;
  std::unique_ptr<GpuSieve> sieve_;
  std::unique_ptr<DeviceSum> sum_ = std::make_unique<DeviceSum>();
  std::vector<Queue> queues_;
  std::unique_ptr<GpuSpecState> state_;
  std::unique_ptr<PrefixCache> tables_;
  std::optional<DeviceTable> table_;
  std::unique_ptr<cuda::Stream> uploads_ = std::make_unique<cuda::Stream>();
};

}  // namespace

std::unique_ptr<Backend> makeGpuBackend(int index, const GpuTuning& tuning) {
  BBP_CUDA(cudaSetDevice(index));
  return std::make_unique<GpuBackend>(index, tuning, std::make_unique<PrefixCache>());
}

std::unique_ptr<Backend> makeGpuBackend(int index) {
  auto tables = std::make_unique<PrefixCache>();
  tables->request(kFastestFormula, kReachAtStart);
  return std::make_unique<GpuBackend>(index, GpuTuning::forDevice(index), std::move(tables));
}

}  // namespace bbp

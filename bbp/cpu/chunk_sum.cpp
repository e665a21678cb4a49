#include "bbp/cpu/chunk_sum.h"

#include "bbp/plan/batch_check.h"
#include "bbp/series/drawn_body.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

// One pass over a chunk, whose primes come a few at a time.
class PassSum {
 public:
  PassSum(const CpuWork& work, const SumSpec& spec)
      : work_(work), totals_(work.pass.totals(), HostSum(spec)) {}

  void add(std::span<const u32> offsets) {
    if (work_.pass.holds<BodyPass>()) return;
    if (work_.pass.holds<TermPass>() || work_.pass.holds<WalkPass>()) return evaluate(offsets, 0);
    if (work_.slice.index > 0) return;  // slices divide only the walks
    for (u32 i = 0; i < kPrimeClasses; ++i) {
      std::vector<u32>& waiting = waiting_[i];
      const std::size_t before = waiting.size();
      waiting.resize(before + offsets.size());
      waiting.resize(before + copyClass(work_.base, offsets, i, &waiting[before]));
      evaluateWaiting(i, waiting.size() / kWholeGroups * kWholeGroups);
    }
  }

  Share finish() {
    for (u32 i = 0; i < kPrimeClasses; ++i) evaluateWaiting(i, waiting_[i].size());
    if (const auto* body = std::get_if<BodyPass>(&work_.pass.work);
        body && work_.slice.index == 0) {
      evaluateBody(*body, work_.stop, totals_[0].residues(), totals_[1].residues());
      if (totals_.front().drawnModulus().m != 0) addDrawnBody(*body, totals_.front());
    }
    std::vector<Share> totals;
    for (HostSum& total : totals_) totals.push_back(total.total());
    return shareOfTotals(work_.pass.weights, totals);
  }

 private:
  static constexpr std::size_t kWholeGroups = 48;  // a multiple of every count of lanes

  void addDrawnBody(const BodyPass& pass, HostSum& total) const {
    for (const Series& series : pass.series) {
      for (u32 lane = 0; lane < pass.lanes && !work_.stop.stop_requested(); ++lane) {
        total.addDrawn(DrawnBodyLane::sum(total.drawnModulus(), pass, series, lane));
      }
    }
  }

  void evaluateWaiting(u32 primeClass, std::size_t count) {
    if (count == 0) return;
    std::vector<u32>& offsets = waiting_[primeClass];
    evaluate(std::span(offsets).first(count), primeClass * totals_.size() / kPrimeClasses);
    offsets.erase(offsets.begin(), offsets.begin() + static_cast<std::ptrdiff_t>(count));
  }

  void evaluate(std::span<const u32> offsets, std::size_t firstTotal) {
    work_.offsets = offsets;
    (work_.pass.inDoubles() ? evaluateInDoubles : evaluateInMontgomery)(work_,
                                                                        &totals_[firstTotal]);
  }

  CpuWork work_;
  std::vector<HostSum> totals_;
  std::array<std::vector<u32>, kPrimeClasses> waiting_;
};

}  // namespace

Share shareOfChunk(const SumSpec& spec, const Chunk& chunk, const PrefixView& table,
                   const std::stop_token& stop) {
  const Batch& batch = chunk.batch;
  std::vector<PassSum> sums;
  for (const Pass& pass : batch.passes) {
    sums.emplace_back(CpuWork{pass, table, batch.range.low, {}, chunk.slice, stop}, spec);
  }
  Share share = Share::zero(spec.width);
  if (batch.needsPrimes()) {
    const auto read = [&](std::span<const u32> offsets) {
      for (PassSum& sum : sums) sum.add(offsets);
      if (chunk.slice.index == 0) share.count += offsets.size();
      return !stop.stop_requested();
    };
    streamPrimes(batch.range, read, stop);
  } else {
    for (PassSum& sum : sums) sum.add({});
    share.count = batch.terms();
  }
  for (PassSum& sum : sums) share += sum.finish();
  checkBatch(spec, batch);
  return share;
}

}  // namespace bbp

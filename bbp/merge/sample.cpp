#include "bbp/merge/sample.h"

#include <limits>
#include <map>
#include <random>
#include <utility>

#include "bbp/plan/cost_model.h"

namespace bbp {
namespace {

double modelledCost(const std::optional<CollectedSum>& sum) {
  if (!sum) return 0;
  const CostModel model(sum->spec);
  double cost = 0;
  for (const Piece& piece : sum->pieces) cost += model.cost(piece.range);
  return cost;
}

// Each record draws a number, and the lowest are kept. So only the sample is held in memory.
class Sampler {
 public:
  Sampler(const Collection& all, double fraction, std::uint64_t seed)
      : all_(&all),
        wholeCost_(modelledCost(all.first) + modelledCost(all.second)),
        wanted_(fraction < 1 ? fraction : std::numeric_limits<double>::infinity()),
        random_(seed) {}

  void add(const CollectedSum& sum, WhichSum which) {
    const CostModel model(sum.spec);
    for (const FileCoverage& coverage : sum.coverages) {
      const RunState state = reload(all_->files[coverage.file], sum.spec, which);
      for (const Record& record : (state.*which).value().records) {
        ++records_;
        const std::uint64_t draw = random_();
        if (fraction_ >= wanted_ && draw >= kept_.rbegin()->first) continue;
        std::optional<StoredDevice> device;
        if (record.device != kSeveralDevices) device = state.devices[record.device];
        keep(draw, {sum.spec, record.range, record.share, coverage.file, which == &RunState::second,
                    device, model.cost(record.range) / wholeCost_});
      }
    }
  }

  Claims take() {
    Claims sample{{}, records_};
    for (auto& [draw, claim] : kept_) sample.claims.push_back(std::move(claim));
    return sample;
  }

 private:
  void keep(std::uint64_t draw, const Claim& claim) {
    fraction_ += claim.fraction;
    kept_.emplace(draw, claim);
    while (kept_.size() > 1 && fraction_ - kept_.rbegin()->second.fraction >= wanted_) {
      fraction_ -= kept_.rbegin()->second.fraction;
      kept_.erase(std::prev(kept_.end()));
    }
  }

  const Collection* all_;
  double wholeCost_;
  double wanted_;
  std::mt19937_64 random_;
  std::multimap<std::uint64_t, Claim> kept_;
  double fraction_ = 0;  // of those kept
  std::uint64_t records_ = 0;
};

}  // namespace

Claims sampleOf(const Collection& all, double fraction, std::uint64_t seed) {
  Sampler sampler(all, fraction, seed);
  if (all.first) sampler.add(*all.first, &RunState::first);
  if (all.second) sampler.add(*all.second, &RunState::second);
  return sampler.take();
}

}  // namespace bbp

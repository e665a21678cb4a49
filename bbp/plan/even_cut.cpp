#include "bbp/plan/even_cut.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "bbp/plan/cost_model.h"
#include "bbp/plan/planner.h"

namespace bbp {
namespace {

constexpr double kLargestTableSeconds = 1.1;

// Less is left out: it is lost in a GPU's start-up, and a CPU takes a thousand times as long over
// the sums, but not over the table.
constexpr double kLeastWaitSeconds = 0.25;

// How long a GPU that starts at `low` waits for the host to build its prefix table. Meanwhile it
// walks the primes that need none.
double waitForTable(const SumSpec& spec, const CostModel& model, u64 low) {
  if (spec.method != Method::kPrime) return 0;
  const Planner planner(spec, {DeviceKind::kGpu, Arithmetic::kAuto, tableReachFor(spec, 1), 1});
  const double ofLargest = static_cast<double>(planner.tableReachFrom(low)) / kLargestTableReach;
  const double seconds = kLargestTableSeconds * ofLargest * ofLargest;
  if (seconds < kLeastWaitSeconds) return 0;
  return std::max(0.0, seconds - model.cost({low, planner.firstWithTable()}));
}

}  // namespace

std::vector<Range> cutEvenly(const SumSpec& spec, std::span<const Range> gaps,
                             std::uint32_t count) {
  const CostModel model(spec);
  std::vector<std::uint64_t> counts(gaps.size(), 1);
  std::priority_queue<std::pair<double, std::size_t>> dearest;  // a range's cost, and its gap
  const auto offer = [&](std::size_t gap) {
    if (counts[gap] == gaps[gap].size()) return;
    dearest.emplace(model.cost(gaps[gap]) / static_cast<double>(counts[gap]), gap);
  };
  for (std::size_t gap = 0; gap < gaps.size(); ++gap) offer(gap);
  for (std::size_t made = gaps.size(); made < count && !dearest.empty(); ++made) {
    const std::size_t gap = dearest.top().second;
    dearest.pop();
    ++counts[gap];
    offer(gap);
  }

  std::vector<Range> ranges;
  for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
    Range left = gaps[gap];
    for (std::uint64_t remaining = counts[gap]; remaining > 1; --remaining) {
      const double share = model.cost(left) / static_cast<double>(remaining);
      const double wait = waitForTable(spec, model, left.low);
      // No cut makes up for a wait as long as a part. Every later range needs a number too.
      ranges.push_back(model.take({left.low, left.high - (remaining - 1)},
                                  wait < 0.75 * share ? share - wait : share));
      left.low = ranges.back().high;
    }
    ranges.push_back(left);
  }
  return ranges;
}

}  // namespace bbp

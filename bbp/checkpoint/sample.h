// A random choice among stored records, for --audit and for `bbppi audit`.
#pragma once

#include <cstdint>
#include <iterator>
#include <map>
#include <random>
#include <utility>
#include <vector>

namespace bbp {

// Each record draws a number, and the lowest are kept until they cost enough. So every record has
// about the same chance, whatever it costs, and only the sample is held in memory. The same records
// and seed give the same sample.
template <class Item>
class Sample {
 public:
  Sample(double wantedCost, std::uint64_t seed) : wanted_(wantedCost), random_(seed) {}

  // `make` gives the item, and is called only if that may be kept.
  template <class Make>
  void offer(double cost, Make make) {
    const std::uint64_t draw = random_();
    if (cost_ >= wanted_ && (kept_.empty() || draw >= kept_.rbegin()->first)) return;
    kept_.emplace(draw, std::pair(cost, make()));
    cost_ += cost;
    while (kept_.size() > 1 && cost_ - kept_.rbegin()->second.first >= wanted_) {
      cost_ -= kept_.rbegin()->second.first;
      kept_.erase(std::prev(kept_.end()));
    }
  }

  // In random order.
  std::vector<Item> take() {
    std::vector<Item> items;
    for (auto& [draw, entry] : kept_) items.push_back(std::move(entry.second));
    return items;
  }

 private:
  double wanted_;
  std::mt19937_64 random_;
  std::multimap<std::uint64_t, std::pair<double, Item>> kept_;
  double cost_ = 0;  // of those kept
};

}  // namespace bbp

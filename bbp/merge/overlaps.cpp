#include "bbp/merge/overlaps.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <queue>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

namespace bbp {
namespace {

// A spanning forest of the graph whose nodes are the boundaries, in rising order, and whose edges
// are the records.
class Forest {
 public:
  Forest(const SumSpec& spec, Range whole, std::span<const FileRecord> records)
      : spec_(spec), records_(records) {
    std::set<std::uint64_t> boundaries = {whole.low, std::max(whole.low, whole.high)};
    for (const Record& record : records) boundaries.insert({record.range.low, record.range.high});
    for (const std::uint64_t boundary : boundaries) nodes_.emplace_back().boundary = boundary;
    for (std::size_t i = 0; i < records.size(); ++i) {
      for (const std::size_t end : endsOf(i)) nodes_[end].edges.push_back(i);
    }
  }

  // A gap runs from the highest node reached to the next, where a new tree starts.
  Assembly assemble() {
    Assembly assembly;
    assembly.total = Share::zero(spec_.width);
    for (std::size_t root = 0; root < nodes_.size();) {
      const std::size_t top = grow(root);
      cover(root, top, assembly);
      root = top + 1;
      if (root < nodes_.size()) {
        assembly.gaps.push_back({nodes_[top].boundary, nodes_[root].boundary});
      }
    }
    for (std::size_t root = 0; root < nodes_.size(); ++root) grow(root);
    compare(assembly);
    return assembly;
  }

 private:
  struct Node {
    std::uint64_t boundary = 0;
    std::vector<std::size_t> edges;
    std::optional<std::size_t> via;  // the edge to its parent
    std::optional<Share> fromRoot;   // once it is in a tree
  };

  [[nodiscard]] std::array<std::size_t, 2> endsOf(std::size_t edge) const {
    const auto at = [this](std::uint64_t boundary) {
      const auto node = std::ranges::lower_bound(nodes_, boundary, {}, &Node::boundary);
      return static_cast<std::size_t>(node - nodes_.begin());
    };
    return {at(records_[edge].range.low), at(records_[edge].range.high)};
  }

  [[nodiscard]] std::size_t across(std::size_t edge, std::size_t node) const {
    const auto [low, high] = endsOf(edge);
    return node == low ? high : low;
  }

  // The edge from its parent, negated if that leads down.
  [[nodiscard]] FileRecord stepTo(std::size_t node) const {
    FileRecord step = records_[nodes_[node].via.value()];
    if (step.range.low == nodes_[node].boundary) step.share = -step.share;
    return step;
  }

  // Dijkstra's algorithm. The best chain keeps the twins, and then subtracts least often. Returns
  // the highest node of the tree.
  std::size_t grow(std::size_t root) {
    using Chain = std::tuple<int, std::size_t, std::size_t, std::optional<std::size_t>>;
    std::priority_queue<Chain, std::vector<Chain>, std::greater<>> chains;
    chains.emplace(0, 0, root, std::nullopt);
    std::size_t top = root;
    while (!chains.empty()) {
      const auto [twinsLost, subtractions, index, via] = chains.top();
      chains.pop();
      Node& node = nodes_[index];
      if (node.fromRoot) continue;
      top = std::max(top, index);
      node.via = via;
      node.fromRoot = via ? stepTo(index).share += nodes_[across(*via, index)].fromRoot.value()
                          : Share::zero(spec_.width);
      for (const std::size_t edge : node.edges) {
        const Share& share = records_[edge].share;
        const int lost = int{!share.twin} + int{!share.isCoveredByTwin(spec_)};
        const std::size_t next = across(edge, index);
        chains.emplace(std::max(twinsLost, lost), subtractions + (next < index ? 1 : 0), next,
                       edge);
      }
    }
    return top;
  }

  // The nodes from a child of the root down to `node`.
  [[nodiscard]] std::vector<std::size_t> wayTo(std::size_t node) const {
    std::vector<std::size_t> way;
    for (; nodes_[node].via; node = across(*nodes_[node].via, node)) way.push_back(node);
    std::ranges::reverse(way);
    return way;
  }

  // Steps that lead down are joined with those that make up for them.
  void cover(std::size_t root, std::size_t top, Assembly& assembly) const {
    std::optional<FileRecord> open;
    std::size_t reached = root;
    for (const std::size_t node : wayTo(top)) {
      if (open) {
        open->join(stepTo(node));
        open->file = kSeveralFiles;
      } else {
        open = stepTo(node);
      }
      if (node < reached) continue;
      open->range = {nodes_[std::exchange(reached, node)].boundary, nodes_[node].boundary};
      assembly.cover.push_back(std::exchange(open, std::nullopt).value());
    }
    assembly.total += nodes_[top].fromRoot.value();
  }

  // Every edge outside the forest closes a cycle, around which the shares must add up to 0.
  void compare(Assembly& assembly) const {
    const auto isLoose = [this](std::size_t node) {
      return node != 0 && node + 1 != nodes_.size() && nodes_[node].edges.size() == 1;
    };
    std::set<std::size_t> loose;
    for (std::size_t edge = 0; edge < records_.size(); ++edge) {
      const auto [low, high] = endsOf(edge);
      if (isLoose(low) || isLoose(high)) loose.insert(records_[edge].file);
      if (nodes_[low].via == edge || nodes_[high].via == edge) continue;
      Share around = nodes_[low].fromRoot.value();
      around += records_[edge].share;
      if (around.agreesWith(nodes_[high].fromRoot.value())) {
        ++assembly.repeats;
        continue;
      }
      const std::vector<std::size_t> toLow = wayTo(low);
      const std::vector<std::size_t> toHigh = wayTo(high);
      const auto fork = std::ranges::mismatch(toLow, toHigh).in1 - toLow.begin();
      std::set<std::size_t> files = {records_[edge].file};
      for (const auto* way : {&toLow, &toHigh}) {
        for (const std::size_t node : std::views::drop(*way, fork)) files.insert(stepTo(node).file);
      }
      assembly.conflict = Conflict{records_[edge].range, {files.begin(), files.end()}};
      return;
    }
    assembly.looseFiles.assign(loose.begin(), loose.end());
  }

  SumSpec spec_;
  std::span<const FileRecord> records_;
  std::vector<Node> nodes_;
};

}  // namespace

Assembly assemble(const SumSpec& spec, Range whole, std::span<const FileRecord> records) {
  return Forest(spec, whole, records).assemble();
}

}  // namespace bbp

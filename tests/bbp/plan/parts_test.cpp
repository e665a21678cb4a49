#include "bbp/plan/parts.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "bbp/plan/cost_model.h"
#include "bbp/plan/even_cut.h"

namespace bbp {
namespace {

std::vector<SumSpec> specsAt(std::uint64_t position) {
  std::vector<SumSpec> specs;
  for (const Method method : {Method::kPrime, Method::kTerm}) {
    for (const Formula formula : {Formula::kHutton, Formula::kBellard}) {
      specs.push_back({position, method, formula});
    }
  }
  return specs;
}

TEST(Parts, TileTheWholeRange) {
  for (const std::uint64_t position : {1UL, 2UL, 13UL, 1'000'000UL, kMaxPosition}) {
    for (const SumSpec& spec : specsAt(position)) {
      std::uint64_t reached = 0;
      for (std::uint32_t i = 1; i <= 37; ++i) {
        const Range range = partRange(spec, {i, 37});
        ASSERT_EQ(range.low, reached);
        ASSERT_GE(range.high, reached);
        reached = range.high;
      }
      EXPECT_EQ(reached, wholeRange(spec).high);
      EXPECT_EQ(partRange(spec, {kMaxParts / 2, kMaxParts}).high, partRange(spec, {1, 2}).high);
    }
  }
}

TEST(EvenCut, NoPartCostsFivePercentMoreThanTheMean) {
  for (const std::uint64_t position :
       {1'000'000'000'000UL, 1'000'000'000'000'000UL, kMaxPosition}) {
    for (const SumSpec& spec : specsAt(position)) {
      const CostModel model(spec);
      const Range whole = wholeRange(spec);
      for (const std::uint32_t count : {16U, 1000U}) {
        const std::vector<Range> parts = cutEvenly(spec, {&whole, 1}, count);
        ASSERT_EQ(parts.size(), count);
        for (const Range part : parts) {
          ASSERT_LT(model.cost(part) * count / model.cost(whole), 1.05) << position;
        }
      }
    }
  }
}

TEST(EvenCut, APartThatWaitsForTheLargestTableGetsLessToDo) {
  const SumSpec spec{10'000'000'000'000};
  const CostModel model(spec);
  const Range whole = wholeRange(spec);
  const std::vector<Range> parts = cutEvenly(spec, {&whole, 1}, 16);
  EXPECT_NEAR(model.cost(parts[0]) - model.cost(parts[2]), 1.1, 0.05);
}

TEST(EvenCut, TilesEachGapWithRangesThatAreNotEmpty) {
  const std::vector<Range> gaps = {{0, 5}, {7, 8}, {1000, 1040}};
  for (const auto& [asked, made] : {std::pair(1U, 3U), {3, 3}, {20, 20}, {46, 46}, {100, 46}}) {
    const std::vector<Range> parts = cutEvenly({1'000'000}, gaps, asked);
    EXPECT_EQ(parts.size(), made);
    std::vector<Range> joined;
    for (const Range part : parts) {
      EXPECT_FALSE(part.empty());
      if (joined.empty() || joined.back().high != part.low) joined.push_back(part);
      joined.back().high = part.high;
    }
    EXPECT_EQ(joined, gaps);
  }
}

TEST(Parts, ByTermOnlyTheLastGrowsWithTheWidth) {
  const SumSpec spec{1'000'000, Method::kTerm};
  SumSpec wide = spec;
  wide.width = kMaxWidth;
  wide.arithmetic = Arithmetic::kMontgomery;
  EXPECT_EQ(partRange(wide, {3, 4}), partRange(spec, {3, 4}));
  EXPECT_GT(partRange(wide, {4, 4}).high, partRange(spec, {4, 4}).high);
}

// Stored parts would no longer open if any of these moved.
TEST(Parts, KeepTheirBoundariesForEver) {
  std::vector<std::uint64_t> found;
  for (const std::uint64_t position : {1'000'000'000'000UL, kMaxPosition}) {
    for (const SumSpec& spec : specsAt(position)) {
      found.push_back(partRange(spec, {1, 16}).high);
      found.push_back(partRange(spec, {777'777, kMaxParts}).high);
    }
  }
  const std::vector<std::uint64_t> pinned = {4954615,
                                             1917780529765,
                                             19312160,
                                             2957161196890,
                                             132625430735,
                                             1725781209507,
                                             174390941255,
                                             2762817209506,
                                             1524488481522038,
                                             2013507430121834639,
                                             41969697071071065,
                                             3056381502455681209,
                                             133078640509521546,
                                             1711356908649886936,
                                             174123326925314704,
                                             2748392908649886935};
  EXPECT_EQ(found, pinned);
}

TEST(Parts, RefuseOneThatIsNotThere) {
  for (const Part part : {Part{0, 1}, Part{2, 1}, Part{1, kMaxParts + 1}}) {
    EXPECT_THROW(partRange({}, part), std::invalid_argument);
  }
}

}  // namespace
}  // namespace bbp

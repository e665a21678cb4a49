#include "bbp/run/ledger.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

#include "tests/support/fake_backend.h"

namespace bbp {
namespace {

constexpr Job kJob;

Record recordOf(Range range, WorkerId worker) {
  return {range, test::fakeShare(kJob, range), worker};
}

TEST(Ledger, JoinsOnlyTheAdjacentRangesOfOneWorker) {
  Ledger ledger(kJob.width);
  ledger.add(recordOf({0, 10}, 0));
  ledger.add(recordOf({20, 30}, 0));
  ledger.add(recordOf({30, 40}, 1));
  ledger.add(recordOf({41, 50}, 1));
  ledger.add(recordOf({10, 20}, 0));
  EXPECT_EQ(ledger.records(),
            (std::vector{recordOf({0, 30}, 0), recordOf({30, 40}, 1), recordOf({41, 50}, 1)}));
  ledger.add(recordOf({40, 41}, 2));
  EXPECT_EQ(ledger.total(), test::fakeShare(kJob, {0, 50}));
}

TEST(Ledger, RefusesWhatWouldSpoilTheTotal) {
  Ledger ledger(kJob.width);
  const Record only = recordOf({10, 20}, 0);
  ledger.add(only);
  for (const Range range : {Range{10, 20}, {5, 11}, {19, 25}, {12, 13}, {0, 30}, {25, 25}}) {
    EXPECT_THROW(ledger.add(recordOf(range, 1)), std::invalid_argument) << range.low;
  }
  EXPECT_THROW(ledger.add({{20, 30}, {Interval(kMinWidth)}, 0}), std::invalid_argument);
  EXPECT_EQ(ledger.records(), std::vector{only});
  EXPECT_EQ(ledger.total(), only.share);
}

TEST(Ledger, FindsTheGapsWithinARange) {
  Ledger ledger(kJob.width);
  EXPECT_EQ(ledger.gaps({0, 50}), (std::vector<Range>{{0, 50}}));
  ledger.add(recordOf({10, 20}, 0));
  ledger.add(recordOf({30, 40}, 0));
  EXPECT_EQ(ledger.gaps({0, 50}), (std::vector<Range>{{0, 10}, {20, 30}, {40, 50}}));
  EXPECT_EQ(ledger.gaps({15, 25}), (std::vector<Range>{{20, 25}}));
  EXPECT_TRUE(ledger.gaps({30, 40}).empty());
}

}  // namespace
}  // namespace bbp

#include "bbp/schedule/ledger.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

#include "tests/support/fake_backend.h"

namespace bbp {
namespace {

// Its cost is spread evenly, so small records are far below the size at which joining stops.
constexpr SumSpec kSpec{1'000'000'000, Method::kTerm};
constexpr Task kWhole{kSpec, {0, 1'000'000}};

Record recordOf(Range range, DeviceId device, bool audited = false) {
  return {range, test::fakeShare(kSpec, range), device, audited};
}

TEST(Ledger, JoinsOnlyTheAdjacentRangesOfOneDevice) {
  Ledger ledger(kWhole);
  ledger.add(recordOf({0, 10}, 0));
  ledger.add(recordOf({20, 30}, 0));
  ledger.add(recordOf({30, 40}, 1));
  ledger.add(recordOf({41, 50}, 1));
  ledger.add(recordOf({10, 20}, 0));
  EXPECT_EQ(ledger.records(),
            (std::vector{recordOf({0, 30}, 0), recordOf({30, 40}, 1), recordOf({41, 50}, 1)}));
  ledger.add(recordOf({40, 41}, 2));
  EXPECT_EQ(ledger.total(), test::fakeShare(kSpec, {0, 50}));
}

TEST(Ledger, KeepsApartWhatIsHeldAuditedOrLarge) {
  Ledger ledger(kWhole);
  ledger.add(recordOf({0, 10}, 0));
  ledger.add(recordOf({10, 20}, 0), true);
  ledger.add(recordOf({20, 30}, 0), true);
  ledger.add(recordOf({30, 5000}, 0, true));
  EXPECT_EQ(ledger.records().size(), 4U);
  ledger.replace(recordOf({10, 20}, 0));
  ledger.replace(recordOf({20, 30}, 0, true));
  EXPECT_EQ(ledger.records(), (std::vector{recordOf({0, 20}, 0), recordOf({20, 30}, 0, true),
                                           recordOf({30, 5000}, 0, true)}));
}

TEST(Ledger, RefusesWhatWouldSpoilTheTotal) {
  Ledger ledger({kSpec, {0, 100}});
  const Record only = recordOf({10, 20}, 0);
  ledger.add(only);
  for (const Range range :
       {Range{10, 20}, {5, 11}, {19, 25}, {12, 13}, {0, 30}, {25, 25}, {99, 101}}) {
    EXPECT_THROW(ledger.add(recordOf(range, 1)), std::invalid_argument) << range.low;
  }
  EXPECT_THROW(ledger.add({{20, 30}, {Interval(kMinWidth)}, 0}), std::invalid_argument);
  EXPECT_EQ(ledger.records(), std::vector{only});
  EXPECT_EQ(ledger.total(), only.share);
}

TEST(Ledger, FindsTheGapsThatARecordLeaves) {
  Ledger ledger({kSpec, {5, 50}});
  ledger.add(recordOf({10, 20}, 0));
  ledger.add(recordOf({20, 30}, kSeveralDevices));
  ledger.add(recordOf({30, 40}, 1));
  EXPECT_EQ(ledger.gaps(), (std::vector<Range>{{5, 10}, {40, 50}}));
  ledger.remove(20);
  ledger.remove(30);
  EXPECT_EQ(ledger.gaps(), (std::vector<Range>{{5, 10}, {20, 50}}));
  EXPECT_EQ(ledger.total(), test::fakeShare(kSpec, {10, 20}));
}

TEST(Ledger, StaysSmallEnoughToStoreWhateverComes) {
  SumSpec spec = kSpec;
  spec.width = kMaxWidth;
  const std::uint64_t count = mostRecords(spec.width) * 3 / 2;
  Ledger ledger({spec, {0, count}});
  for (std::uint64_t low = 0; low < count; ++low) {
    ledger.add({{low, low + 1}, {Interval(spec.width), 1}, static_cast<DeviceId>(low % 5)});
  }
  EXPECT_LE(ledger.records().size(), mostRecords(spec.width));
  EXPECT_TRUE(ledger.full());
  EXPECT_EQ(ledger.total().count, count);
}

TEST(Ledger, JoinsNoDevicesWhileItHasRoom) {
  SumSpec spec = kSpec;
  spec.width = kMaxWidth;
  const std::uint64_t count = mostRecords(spec.width) * 3 / 2;
  Ledger ledger({spec, {0, count}}, count);
  for (std::uint64_t low = 0; low < count; ++low) {
    ledger.add({{low, low + 1}, {Interval(spec.width), 1}, static_cast<DeviceId>(low % 5)});
  }
  EXPECT_EQ(ledger.records().size(), count);
}

TEST(Ledger, EndsSmallEnoughToStoreEvenIfAuditsHeldEveryRecord) {
  SumSpec spec = kSpec;
  spec.width = kMaxWidth;
  const std::uint64_t count = mostRecords(spec.width) * 3 / 2;
  Ledger ledger({spec, {0, count}});
  for (std::uint64_t low = 0; low < count; ++low) {
    ledger.add({{low, low + 1}, {Interval(spec.width), 1}, static_cast<DeviceId>(low % 5)}, true);
  }
  for (const Record& record : ledger.records()) ledger.replace(record);
  EXPECT_LE(ledger.records().size(), mostRecords(spec.width));
  EXPECT_EQ(ledger.total().count, count);
}

}  // namespace
}  // namespace bbp

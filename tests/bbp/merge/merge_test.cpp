#include <gmock/gmock.h>

#include <random>

#include "bbp/checkpoint/format.h"
#include "bbp/merge/joined_run.h"
#include "bbp/merge/missing_work.h"
#include "bbp/merge/stored_run.h"
#include "tests/bbp/checkpoint/samples.h"
#include "tests/support/fake_backend.h"
#include "tests/support/scratch_folder.h"

namespace bbp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct MergeTest : testing::Test {
  void put(const std::string& name, const RunState& state) const {
    test::writeFile(folder.file(name), formatState(state));
  }

  static RunState shareOf(Range range) {
    RunState state = stateWith({range});
    state.range = state.first->range = range;
    return state;
  }

  [[nodiscard]] StoredRun mergeFolder() const { return loadStoredRun(std::vector{folder.path()}); }

  void expectWhole(const StoredRun& run) const {
    ASSERT_TRUE(run.certificate().complete);
    const Share whole = recordOf(spec, {0, end}).share;
    const Share total = run.evidence().first->share;
    EXPECT_EQ(total.sum.hex(), whole.sum.hex());
    EXPECT_GE(total.sum.error(), whole.sum.error());
    EXPECT_EQ(total.count, whole.count);
  }

  test::ScratchFolder folder;
  SumSpec spec = stateWith({}).first->spec;
  std::uint64_t end = wholeRange(spec).high;
};

TEST_F(MergeTest, CountsCopiesOnceHoweverTheyAreCut) {
  put("a", stateWith({{0, 7}, {7, end}}));
  put("b", stateWith({{0, 9}, {9, end}}));
  put("unfinished", stateWith({{0, 3}, {3, 7}, {20, 30}}));
  const StoredRun merged = mergeFolder();
  expectWhole(merged);
  EXPECT_GE(merged.first->repeats, 2U);
  EXPECT_THAT(merged.warnings, ElementsAre(HasSubstr("unfinished")));
}

TEST_F(MergeTest, CutsAFileAtARecordsBoundary) {
  put("a", stateWith({{0, 5}, {5, 9}}));
  put("b", shareOf({5, end}));
  expectWhole(mergeFolder());
}

TEST_F(MergeTest, FilesThatOverlapLackLessThanARecord) {
  put("a", stateWith({{0, 40}, {40, 75}}));
  put("b", stateWith({{50, 60}, {60, 80}, {80, 90}, {90, end}}));
  EXPECT_THAT(mergeFolder().first->gaps, ElementsAre(Range{75, 80}));
  put("c", shareOf({75, 80}));
  expectWhole(mergeFolder());
}

TEST_F(MergeTest, SubtractsAnOverlapThatIsKnown) {
  put("a", shareOf({0, 100}));
  put("b", shareOf({50, end}));
  const MissingWork missing = missingWorkOf(*mergeFolder().first);
  EXPECT_EQ(missing.overlap, (Range{100, end}));
  EXPECT_FALSE(mergeFolder().certificate().complete);
  put("c", shareOf({50, 100}));
  expectWhole(mergeFolder());
}

TEST_F(MergeTest, KeepsTheTwinThroughOverlapsAndBesideCopiesWithoutOne) {
  const auto share = [&](Range range, bool withTwin) {
    RunState state = shareOf(range);
    Share& own = state.first->records.front().share;
    own.count = test::fakeShare(spec, range).count;
    if (withTwin) own.twin = own.sum;
    return state;
  };
  put("a", share({0, 100}, false));
  put("c", share({50, end}, true));
  put("d", share({50, 100}, true));
  EXPECT_EQ(mergeFolder().certificate().selfCheck, std::nullopt);
  put("b", share({0, 100}, true));
  EXPECT_EQ(mergeFolder().certificate().selfCheck, true);
}

TEST_F(MergeTest, NamesTheFilesThatDisagreeEvenBesideAGap) {
  put("a", shareOf({0, 10}));
  put("b", shareOf({10, 20}));
  for (const bool inCount : {false, true}) {
    RunState wrong = stateWith({{10, 20}});
    Share& share = wrong.first->records[0].share;
    share += inCount ? Share{Interval(spec.width), 1} : Share{share.sum, 0};
    put("c", wrong);
    EXPECT_THAT(mergeFolder().conflict().value_or(""),
                HasSubstr(": " + folder.file("b") + ", " + folder.file("c")));
  }
}

TEST_F(MergeTest, AnyRangesAndTheirGapsGiveTheWhole) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<FileRecord> pieces;
    const auto add = [&](Range range) { pieces.push_back({recordOf(spec, range)}); };
    for (int i = 0; i < round % 20; ++i) {
      const std::uint64_t low = random() % 16;
      add({low, random() % 8 == 0 ? end : low + 1 + random() % 5});
    }
    for (const Range gap : assemble(spec, {0, end}, pieces).gaps) add(gap);
    const Assembly assembly = assemble(spec, {0, end}, pieces);
    ASSERT_TRUE(assembly.gaps.empty() && !assembly.conflict) << round;
    ASSERT_EQ(assembly.total.sum.hex(), recordOf(spec, {0, end}).share.sum.hex()) << round;
    std::uint64_t reached = 0;
    for (const Record& record : assembly.cover) {
      ASSERT_EQ(std::exchange(reached, record.range.high), record.range.low) << round;
      ASSERT_EQ(record.share.sum.hex(), recordOf(spec, record.range).share.sum.hex()) << round;
    }
    ASSERT_EQ(reached, end) << round;
  }
}

TEST_F(MergeTest, ResumesOneUnfinishedCopyRatherThanFillItsGaps) {
  put("a", stateWith({{0, 5}, {8, 9}}));
  put("b", stateWith({{0, 6}}));
  const MissingWork missing = missingWorkOf(*mergeFolder().first);
  EXPECT_THAT(missing.filesToResume, ElementsAre(0));
  EXPECT_THAT(missing.gaps, IsEmpty());
}

TEST_F(MergeTest, FindsThePartsOfAGap) {
  const std::vector<std::uint32_t> counts = {7, 4};
  const Range gap{partRange(spec, {2, 4}).low, partRange(spec, {3, 4}).high};
  EXPECT_EQ(partsFilling(spec, gap, counts), (PartSpan{2, 3, 4}));
  EXPECT_FALSE(partsFilling(spec, {gap.low + 1, gap.high}, counts));
}

TEST_F(MergeTest, RefusesAMixOfWidths) {
  put("a", stateWith({}));
  RunState wider = stateWith({});
  wider.first->spec.width += kLimbBits;
  put("b", wider);
  EXPECT_THAT([&] { return mergeFolder(); }, ThrowsMessage<std::runtime_error>(HasSubstr("width")));
}

TEST_F(MergeTest, SortsOutWhatAFolderHolds) {
  put("a", shareOf({0, 10}));
  put("b.previous", shareOf({10, end}));
  for (const char* name : {"a.previous", "a.writing", "a.in-use", "log"}) {
    test::writeFile(folder.file(name), "bbppi: something\n");
  }
  test::writeFile(folder.file("empty.log"), "");
  const StoredRun all = mergeFolder();
  expectWhole(all);
  EXPECT_THAT(all.skipped, ElementsAre(folder.file("empty.log"), folder.file("log")));
  EXPECT_THAT(all.warnings, ElementsAre(HasSubstr("b.previous")));
  test::writeFile(folder.file("cut"), test::contentsOf(folder.file("a")).substr(0, 40));
  EXPECT_THAT([&] { return mergeFolder(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cut is damaged")));
}

TEST_F(MergeTest, JoinsTheRecordsOfOneDeviceBeforeThoseOfSeveral) {
  EXPECT_GT(mostRecordsInFile(240), 150'000U);
  spec.width = 100 * kLimbBits;  // so that a file holds few
  const std::uint64_t most = mostRecordsInFile(spec.width);
  for (const bool interleaved : {false, true}) {
    for (std::uint64_t file = 0; file < 2; ++file) {
      RunState state = stateWith({});
      state.first->spec = spec;
      state.first->range = wholeRange(spec);
      state.devices.push_back(state.devices[0]);
      state.devices[1].host = "n2";
      const std::uint64_t count = most * 2 / 3;
      for (std::uint64_t i = file * count; i < (file + 1) * count; ++i) {
        const Range range{i, i + 1 == 2 * count ? state.first->range.high : i + 1};
        state.first->records.push_back(recordOf(spec, range));
        state.first->records.back().device = (interleaved ? i : i / 2) % 2;
      }
      put(std::to_string(file), state);
    }
    const std::vector<Record> records = joinedRun(mergeFolder()).first->records;
    EXPECT_LE(records.size(), most);
    EXPECT_EQ(std::ranges::count(records, kSeveralDevices, &Record::device) > 0, interleaved);
  }
}

TEST_F(MergeTest, OwesAnAuditOfAWrongDevicesOtherFilesWhereNoTwinCoversThem) {
  for (const bool twins : {false, true}) {
    for (const bool evaded : {false, true}) {
      RunState caught = shareOf({0, 10});
      RunState other = shareOf({10, end});
      for (RunState* state : {&caught, &other}) {
        state->devices[0].info = {DeviceKind::kGpu, "Some GPU", "GPU-5f1c"};
        Share& share = state->first->records[0].share;
        if (twins) share.twin = share.sum;
      }
      caught.devices[0].rank = 3;
      caught.devices[0].strikes = 1;
      caught.devices[0].evadedTwin = evaded;
      caught.first->records[0].audited = true;
      put("a", caught);
      put("b", other);
      const StoredRun run = mergeFolder();
      EXPECT_EQ(run.finished(), twins && !evaded);
      EXPECT_FALSE(run.files[0].auditOwed);
      EXPECT_EQ(run.files[1].auditingAll, !run.finished());
      other.first->records[0].audited = true;
      put("b", other);
      EXPECT_TRUE(mergeFolder().finished());
    }
  }
}

TEST_F(MergeTest, WaitsForAnAudit) {
  put("a", stateWith({{0, end}}));
  RunState audited = stateWith({});
  audited.auditingAll = true;
  put("b", audited);
  EXPECT_FALSE(mergeFolder().certificate().complete);
}

}  // namespace
}  // namespace bbp

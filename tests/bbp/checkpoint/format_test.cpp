#include "bbp/checkpoint/format.h"

#include <gmock/gmock.h>

#include <array>
#include <utility>

#include "bbp/checkpoint/framing.h"
#include "tests/bbp/checkpoint/samples.h"
#include "tests/support/scratch_folder.h"

namespace bbp {
namespace {

using testing::HasSubstr;

std::string refusalOf(const std::string& text) {
  try {
    parseState(text);
    return "";
  } catch (const BadFile& bad) {
    return bad.what();
  }
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

// As many records as are allowed, with long numbers.
StoredSum fullSum(const SumSpec& spec) {
  StoredSum sum{spec, wholeRange(spec), {}};
  const std::uint64_t records = mostRecords(spec.width);
  const std::uint64_t step = sum.range.high / records;
  for (std::uint64_t i = 0; i < records; ++i) {
    sum.records.push_back(recordOf(spec, {i * step, (i + 1) * step - 1}));
    sum.records.back().device = 99'999;
    sum.records.back().share.twin = sum.records.back().share.sum;
  }
  return sum;
}

// With what later formats add. One record of each sum is left without a twin.
RunState richerState() {
  RunState state = richState();
  state.devices.back().strikes = 12;
  state.devices.back().evadedTwin = true;
  state.starts = {{"0.2.0", "2026-03-14T15:09:26Z"}, {"1.0 beta", "2027-01-01T00:00:00Z"}};
  for (StoredSum* sum : {&*state.first, &*state.second}) {
    sum->records.front().share.twin = -sum->records.back().share.sum;
  }
  return state;
}

TEST(Format, RoundTrips) {
  RunState range = stateWith({{5, 9}});
  range.range = range.first->range = Range{5, 100};
  RunState onlySecond = richState();
  onlySecond.first.reset();
  for (const RunState& state : {richerState(), stateWith({}), range, onlySecond}) {
    EXPECT_EQ(parseState(formatState(state)), state);
  }
}

TEST(Format, KeepsTheDrawnPrimeAndItsHashes) {
  constexpr std::uint64_t kPrime = (std::uint64_t{1} << 62) - 57;
  RunState state = stateWith({{5, 9}});
  state.hash = state.first->spec.hash = true;
  state.drawnPrime = state.first->spec.drawnPrime = kPrime;
  state.first->records.front().share.hash = 7;
  EXPECT_THROW(formatState(state), std::invalid_argument);
  state.first->records.front().share.drawn = {kPrime - 1, kPrime};
  const std::string text = formatState(state);
  EXPECT_EQ(parseState(text), state);

  const std::string composite = replaced(checkFraming(text), "847\n", "849\n");
  EXPECT_THAT(refusalOf(addFraming(composite)), HasSubstr("no prime"));
}

TEST(Format, KeepsTheHashOfATwinIfThereIsOne) {
  RunState state = stateWith({{5, 9}});
  state.hash = state.first->spec.hash = true;
  Share& share = state.first->records.front().share;
  share.twin = share.sum;
  share.hash = 7;
  EXPECT_EQ(parseState(formatState(state)), state);
  share.twinHash = 11;
  EXPECT_THAT(formatState(state), HasSubstr(" hash 7 twin-hash 11\n"));
  EXPECT_EQ(parseState(formatState(state)), state);
  share.twinHash = (std::uint64_t{1} << 61) - 1;
  EXPECT_THROW(formatState(state), std::invalid_argument);
}

TEST(Format, OpensVersion1) {
  EXPECT_EQ(parseState(test::contentsOf("tests/data/version-1.ckpt")), richState());
}

TEST(Format, OpensTheMostRecordsThatVersion1Allowed) {
  RunState state = stateWith({});
  state.first->spec.width = kMaxWidth;
  const std::uint64_t most = 20'000'000 / (kMaxWidth / 4 + 110);
  for (std::uint64_t i = 0; i < most; ++i)
    state.first->records.push_back({{i, i + 1}, {Interval(kMaxWidth)}});
  EXPECT_NO_THROW(checkInvariants(state));
}

TEST(Format, KeepsNamesOfAnyBytesAsBoundedText) {
  RunState state = stateWith({});
  for (int byte = 0; byte < 256; ++byte) state.devices[0].info.uuid += static_cast<char>(byte);
  state.devices[0].info.name.assign(10'000, '\n');
  const std::string text = formatState(state);
  for (const char c : text) ASSERT_TRUE(c == '\n' || (c >= ' ' && c <= '~'));
  state.devices[0].info.name.resize(kMostNameBytes);
  EXPECT_EQ(parseState(text), state);
}

TEST(Format, OpensCopiesFromOtherSystems) {
  const std::string text = formatState(richState());
  std::string crlf;
  for (const char c : text) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
  for (const std::string& copy :
       {crlf, "\xEF\xBB\xBF" + crlf, text + '\n', text.substr(0, text.size() - 1)}) {
    EXPECT_EQ(parseState(copy), richState());
  }
}

TEST(Format, RefusesEveryCut) {
  const std::string text = formatState(richState());
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    ASSERT_THAT(refusalOf(text.substr(0, length)), HasSubstr("is damaged")) << length;
  }
}

TEST(Format, RefusesEveryChangeOfOneByte) {
  const std::string text = formatState(richState());
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (int flip = 1; flip < 256; ++flip) {
      std::string changed = text;
      changed[at] = static_cast<char>(changed[at] ^ flip);
      if (refusalOf(changed).empty()) {
        ASSERT_EQ(changed, text.substr(0, text.size() - 1) + '\r');  // still the end of a line
        ASSERT_EQ(parseState(changed), richState());
      }
    }
  }
}

TEST(Format, NamesANewerVersionAndAForeignFile) {
  EXPECT_THAT(refusalOf("bbppi-checkpoint 12\nanything\n"), HasSubstr("format version 12"));
  EXPECT_THAT(refusalOf("bbppi: a log\n"), HasSubstr("not a checkpoint"));
  EXPECT_THAT(refusalOf(std::string(1'000'000, '[')), HasSubstr("not a checkpoint"));
}

TEST(Format, ChecksInvariantsBehindAGoodChecksum) {
  const std::string body = checkFraming(formatState(stateWith({{0, 10}, {20, 35}})));
  const std::vector<std::array<std::string, 3>> edits = {
      {"position 1000000", "position 0", "position 0"},
      {"count 32", "count 6001", "count"},
      {"count 32", "count 32 1", "too many words"},
      {"count 32\n", "", "line 2: 'count' should follow"},
      {"method prime", "method other", "malformed"},
      {"seconds 0", "seconds nan", "time"},
      {"auditing-all", "part 4 3\nauditing-all", "no part 4/3"},
      {"auditing-all", "part 1 3\nauditing-all", "not the one asked for"},
      {"auditing-all", "part 1 1\nrange 0 9\nauditing-all", "both"},
      {"\"n1\"", "\"n%1\"", "malformed"},
      {"first 1000000", "first 1000001", "not that of the run"},
      {"first", "second", "does not verify"},
      {"hutton 192", "hutton 190", "width of 190"},
      {"hutton 192", "hutton 240", "another width"},
      {"r 20 35", "r 9 35", "overlap"},
      {"r 20 35", "r 20 20", "empty"},
      {"r 20 35", "r 20 9999999999", "outside"},
      {" 15 15 0 0", " 15 15 1 0", "not listed"},
      {" 15 15 0 0", " 18446744073709551615 15 0 0", "2^64"},
      {" 15 15 0 0", " 15 15 0 0 twin", "malformed"},
      {" 15 15 0 0", " 15 15 0 0 twin 0123456789AB 1", "another width"},
      {" 15 15 0 0", " 15 15 0 0 other 1", "too many words"},
      {"seconds 0", "seconds 0\nstart \"1\"", "malformed"},
      {" 15 15 0 0", " 15 15 0 0\ncount 1", "out of place"}};
  for (const auto& [from, to, cause] : edits) {
    EXPECT_THAT(refusalOf(addFraming(replaced(body, from, to))), HasSubstr(cause)) << to;
  }
}

TEST(Format, DoesNotWriteWhatItWouldRefuse) {
  EXPECT_THROW(formatState(stateWith({{0, 10}, {5, 20}})), std::invalid_argument);
  EXPECT_THROW(formatState(RunState{}), std::invalid_argument);
}

TEST(Format, HoldsTheLargestRunIn50Megabytes) {
  for (const int width : {kMinWidth, kMaxWidth}) {
    RunState state;
    state.position = kMaxPosition;
    state.first = fullSum({kMaxPosition, Method::kPrime, Formula::kHutton, {}, width});
    state.second = fullSum({kMaxPosition - 5, Method::kPrime, Formula::kBellard, {}, width});
    const DeviceInfo gpu{DeviceKind::kGpu, "NVIDIA H100 80GB HBM3",
                         "GPU-5f1c0a52-3b1d-7e44-9c0d-0123456789ab"};
    state.devices.assign(100'000, {{99'999, "node-012345", gpu}});
    std::string text = formatState(state);
    EXPECT_LT(text.size(), 50'000'000U) << width;
    EXPECT_TRUE(parseState(std::move(text)) == state);
  }
}

}  // namespace
}  // namespace bbp

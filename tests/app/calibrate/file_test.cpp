#include "app/calibrate/data/file.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>

#include "tests/app/calibrate/report_samples.h"
#include "tests/support/scratch_folder.h"

namespace bbp::calibration::test {
namespace {

using testing::IsSubstring;

constexpr const char* kSample = "tests/data/calibration-1.json";

std::string sampleWith(const std::string& from, const std::string& to) {
  std::string text = bbp::test::contentsOf(kSample);
  return text.replace(text.find(from), from.size(), to);
}

template <class Reader>
std::string complaintOf(Reader read, const std::string& input) {
  try {
    read(input);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

Row randomRow(std::mt19937_64& random) {
  const auto amount = [&] {
    return std::ldexp(static_cast<double>(random()), static_cast<int>(random() % 120) - 100);
  };
  Row row = madeUpRow(random() % 3, std::to_string(random()), amount());
  row.variant = random() % 2 == 0 ? "" : "a \"b\"\\\n\xC3\xA9";
  row.reason = random() % 2 == 0 ? "" : "why";
  row.size = random();
  row.checks = random() >> 11;
  row.revision = static_cast<unsigned>(random() % 3);
  row.verdict = static_cast<CheckStatus>(random() % 6);
  Telemetry& seen = row.telemetry;
  for (auto* value : {&row.rate, &row.burstRate, &row.spread, &row.peak, &row.intensity,
                      &row.coverage, &seen.megahertz, &seen.memoryMegahertz, &seen.watts,
                      &seen.celsius, &seen.powerCappedSeconds, &seen.throttledSeconds}) {
    *value = random() % 3 == 0 ? std::nullopt : std::optional(amount());
  }
  row.samples.resize(random() % 4);
  for (Sample& sample : row.samples) sample = {amount(), amount()};
  return row;
}

TEST(CalibrationFile, TheSampleOfSchemaOneStillOpens) {
  const Calibration read = loadCalibration(kSample);
  EXPECT_EQ(read.version, "0.1.0");
  EXPECT_EQ(read.started, "2026-12-25T14:00:00Z");
  EXPECT_EQ(read.tolerance, 0.15);
  EXPECT_EQ(read.sustainedSeconds, 60);
  EXPECT_EQ(read.hosts, (std::vector<std::string>{"n1", "n2", "n3"}));
  EXPECT_EQ(read.problems, std::vector<std::string>{"host n3 has no device"});
  EXPECT_EQ(read.warnings, std::vector<std::string>{"device 0 was throttled"});

  ASSERT_EQ(read.devices.size(), 2);
  const Device& gpu = read.devices[0];
  EXPECT_EQ(gpu.info.kind, DeviceKind::kGpu);
  EXPECT_EQ(gpu.host + gpu.info.name + gpu.info.uuid + gpu.pci, "n1Some GPUGPU-5f1c0000:19:00.0");
  EXPECT_EQ(gpu.peaks, (Peaks{5e12, 8e13, 1e15}));
  EXPECT_EQ(gpu.board, Board{});
  EXPECT_EQ(gpu.link, Link{});
  EXPECT_EQ(gpu.errorsAfter, ErrorCounts{});
  EXPECT_EQ(read.devices[1].rank, 1);
  EXPECT_EQ(modelOf(read.devices[1].info), "Some CPU, 16 threads");

  ASSERT_EQ(read.rows.size(), 6);
  EXPECT_EQ(read.rows[0], (Row{0,
                               "sgemm",
                               "tuned",
                               4096,
                               "FLOP/s",
                               5e13,
                               5.5e13,
                               0.02,
                               8e13,
                               683,
                               {{0, 5.5e13}, {30.5, 5e13}},
                               12,
                               {1755, 3201, 690.5, 71, 41.5, 0.25},
                               CheckStatus::kSlow,
                               "17% below the baseline"}));
  EXPECT_EQ(read.rows[1].verdict, CheckStatus::kSkipped);
  EXPECT_EQ(read.rows[1].rate, std::nullopt);
  EXPECT_EQ(read.rows[2].verdict, CheckStatus::kWrong);
  EXPECT_EQ(read.rows[3].size, 100'000'000'000'000'001);
  EXPECT_EQ(read.rows[4].verdict, CheckStatus::kHung);
  EXPECT_EQ(read.rows[5].verdict, CheckStatus::kDidNotRun);
}

TEST(CalibrationFile, RandomRowsComeBackExactly) {
  std::mt19937_64 random(1);
  Calibration calibration = madeUpCluster(3);
  for (int i = 0; i < 200; ++i) {
    const Row& row = calibration.rows.emplace_back(randomRow(random));
    ASSERT_EQ(rowFromJson(rowToJson(row)), row) << rowToJson(row);
  }
  const std::string json = toJson(calibration);
  EXPECT_EQ(json.find('\n'), json.size() - 1);
  EXPECT_EQ(fromJson(json).rows, calibration.rows);
  EXPECT_EQ(toJson(fromJson(json)), json);
}

TEST(CalibrationFile, DevicesTravelAlone) {
  for (const Device& device : loadCalibration(kSample).devices) {
    const Device read = deviceFromJson(deviceToJson(device));
    EXPECT_EQ(deviceToJson(read), deviceToJson(device));
    EXPECT_EQ(read.peaks, device.peaks);
    EXPECT_EQ(modelOf(read.info), modelOf(device.info));
  }
}

TEST(CalibrationFile, KeepsWhatTheDriverSaid) {
  Calibration calibration = loadCalibration(kSample);
  Device& gpu = calibration.devices[0];
  gpu.board = {"580.65", "96.00.A5", "0123", 700};
  gpu.link = {4, 5, 8, 16};
  gpu.errorsBefore = {1, 2, 3, 4, 0, {}, 5, 0};
  gpu.errorsAfter = {6, 7, 8, 9, 1, 0, 10, 3, {13, 79}};
  const Device read = fromJson(toJson(calibration)).devices[0];
  EXPECT_EQ(read.board, gpu.board);
  EXPECT_EQ(read.link, gpu.link);
  EXPECT_EQ(read.errorsBefore, gpu.errorsBefore);
  EXPECT_EQ(read.errorsAfter, gpu.errorsAfter);
}

TEST(CalibrationFile, ScriptsFindTheDerivedKeys) {
  const std::string json = toJson(loadCalibration(kSample));
  for (const char* part :
       {R"({"schema":1,"kind":"calibration",)", R"("verdict":"wrong","problems")",
        R"({"rank":2,"host":"n3"})", R"("sustained_rate":50000000000000.0)",
        R"("share_of_peak":0.625)",
        R"("rank":0,"name":"Some GPU","uuid":"GPU-5f1c","pci":"0000:19:00.0","workload")"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, json);
  }
  EXPECT_PRED_FORMAT2(IsSubstring, R"("sustained_rate":null)", toJson(madeUpCluster(1)));
}

TEST(CalibrationFile, AnEditedRateCountsAndUnknownKeysDoNot) {
  const std::string edited = sampleWith(R"("rate": 5e13)", R"("rate": 6e13, "note": [{}])");
  EXPECT_EQ(fromJson(edited).rows[0].rate, 6e13);
}

TEST(CalibrationFile, ReadsWhatWindowsSaves) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : bbp::test::contentsOf(kSample)) text += c == '\n' ? "\r\n" : std::string{c};
  EXPECT_EQ(toJson(fromJson(text)), toJson(loadCalibration(kSample)));
}

TEST(CalibrationFile, OddBytesAndNumbersDoNotLoseTheResult) {
  Calibration calibration = namedThroughout("a\xFF\x1B\xC2\x9B\"");
  calibration.rows[0].spread = std::nan("");
  calibration.rows[0].samples[1].rate = std::numeric_limits<double>::infinity();
  const std::string json = toJson(calibration);
  EXPECT_EQ(json.find_first_of("\xFF\x1B\x9B"), std::string::npos);
  const Calibration read = fromJson(json);
  EXPECT_EQ(read.devices[0].host, "a\xEF\xBF\xBD\x1B\xC2\x9B\"");
  EXPECT_EQ(read.rows[0].spread, std::nullopt);
  EXPECT_EQ(read.rows[0].samples.size(), 2);
}

TEST(CalibrationFile, RefusalsNameTheCauseAndThePlace) {
  const std::pair<std::string, std::string> cases[] = {
      {" \n", "it is empty"},
      {"host,rank\n", "it is not JSON: parse error at line 1"},
      {bbp::test::contentsOf(kSample).substr(0, 900), "it is not JSON"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "some other JSON"},
      {R"({"schema": 1, "digits": "243F"})", "the result of a run"},
      {R"({"schema": 2, "kind": "calibration"})", "schema 2, from a newer release"},
      {sampleWith(R"("rate": 5e13)", R"("rate": -1)"), "results[0].rate is negative"},
      {sampleWith(R"("rate": 5e13)", R"("rate": "5e13")"), "results[0].rate is not a number"},
      {sampleWith(R"("rate": 5e13)", R"("rate": 1e999)"), "overflow"},
      {sampleWith(R"("rate": 5e13)", R"("Rate": 5e13)"), "results[0].rate is missing"},
      {sampleWith("[30.5, 5e13]", "[30.5]"), "results[0].samples[1] is not a pair"},
      {sampleWith(R"("slow")", R"("fine")"), "results[0].verdict is not a known verdict"},
      {sampleWith(R"("4096")", R"("4k")"), "results[0].size is not a whole number"},
      {sampleWith(R"("gpu")", R"("gpu", "link": {"width": -1})"), "devices[0].link.width is not"},
      {sampleWith(R"("gpu")", R"("gpu", "link": 4)"), "devices[0].link is not an object"},
      {sampleWith(R"("gpu")", R"("tpu")"), "devices[0].kind is neither"},
      {sampleWith(R"("threads": 16)", R"("threads": 4294967297)"), "threads is too large"},
      {sampleWith(R"("device": 0)", R"("device": 1)"), "devices[0].device is not 0"},
      {sampleWith(R"("results": [)", R"("results": [7, )"), "results[0] is not an object"},
      {sampleWith(R"({"device": 1, "workload")", R"({"device": 2, "workload")"),
       "results[1].device is 2, which is not among the devices"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_PRED_FORMAT2(IsSubstring, cause, complaintOf(fromJson, text));
  }
}

TEST(CalibrationFile, RefusalsNameTheFile) {
  const bbp::test::ScratchFolder folder;
  bbp::test::writeFile(folder.file("empty"), "");
  ASSERT_EQ(mkfifo(folder.file("fifo").c_str(), 0600), 0);
  for (const auto& [name, cause] : {std::pair("none", "it does not exist"),
                                    {".", "it is a folder"},
                                    {"empty", "it is empty"},
                                    {"fifo", "it is not a regular file"}}) {
    EXPECT_EQ(complaintOf(loadCalibration, folder.file(name)),
              "cannot read the calibration " + folder.file(name) + ": " + cause);
  }
}

}  // namespace
}  // namespace bbp::calibration::test

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <set>
#include <sstream>

#include "app/calibrate/data/file.h"
#include "app/calibrate/report/phrases.h"
#include "app/calibrate/report/reports.h"
#include "tests/app/calibrate/report_samples.h"

namespace bbp::calibration::test {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

Calibration sample() { return loadCalibration("tests/data/calibration-1.json"); }

TEST(CalibrationPhrases, RatesHaveThreeDigits) {
  EXPECT_EQ(prefixed(0), "0.00");
  EXPECT_EQ(prefixed(9.996e3), "10.0 k");
  EXPECT_EQ(prefixed(999.6e9), "1.00 T");
  EXPECT_EQ(withUnit(6.6e14, "FLOP/s"), "660 TFLOP/s");
  EXPECT_EQ(withUnit(3e11, "positions/s"), "300 G positions/s");
}

TEST(CalibrationPhrases, LongHostsKeepWhatTellsThemApart) {
  EXPECT_EQ(shortHost("n1.example"), "n1.example");
  EXPECT_EQ(shortHost("n17.cluster.example.org"), "n17");
  EXPECT_EQ(shortHost("training-pool-worker-017"), "..l-worker-017");
  EXPECT_EQ(shortHost("192.168.100.117"), "...168.100.117");
}

TEST(CalibrationTable, DropsEmptyColumns) {
  EXPECT_EQ(toTable(madeUpCluster(1)),
            "dev  host  rank  name         UUID   PCI\n"
            "  0  n0       0  NVIDIA H200  GPU-0  0000:19:00.0\n"
            "\n"
            "workload  dev  host  rank  median  unit    spread  peak  verdict\n"
            "sgemm       0  n0       0  51.0 T  FLOP/s    1.2%   76%  ok\n"
            "\n"
            "Verdict: ok (1 result ok on 1 device)\n");
}

TEST(CalibrationTable, ShowsASustainedRunWithItsTelemetryOnOneScreen) {
  const std::string table = toTable(sample());
  for (const char* part : {"burst sustained", "55.0 T    50.0 T", "1755 3201 690 71 41.5 s",
                           "Skipped sgemm on device 1: it needs a GPU\n",
                           "Verdict: wrong (1 result wrong, 1 hung, 1 did not run, 1 slow, 1 ok,",
                           "1 skipped on 2 devices; devices 0-1 failed; 1 problem)\n"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, table);
  }
  std::istringstream lines(table.substr(0, table.find("Verdict")));
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 120) << line;
}

TEST(CalibrationTable, CollapsesSkips) {
  Calibration calibration = madeUpCluster(6);
  for (const char* workload : {"hgemm", "spmm"}) {
    for (const std::size_t device : {0U, 1U, 2U, 5U}) {
      Row& row = calibration.rows.emplace_back(madeUpRow(device, workload, 1));
      row.verdict = CheckStatus::kSkipped;
      row.reason = "too old";
    }
  }
  const std::string table = toTable(calibration);
  EXPECT_PRED_FORMAT2(IsSubstring, "Skipped hgemm, spmm on devices 0-2, 5: too old\n", table);
  EXPECT_EQ(occurrences(table, "hgemm"), 1);
}

TEST(CalibrationTable, NamesCannotSteerATerminal) {
  const std::string table = toTable(namedThroughout("\x1B[2J\r\n\xC2\x9B\x7F{}"));
  EXPECT_TRUE(
      std::ranges::all_of(table, [](char c) { return c == '\n' || (c >= ' ' && c < 127); }));
  EXPECT_EQ(occurrences(table, "\n"), occurrences(toTable(namedThroughout("plain")), "\n"));
}

TEST(CalibrationCsv, HasAHeaderAndALineForEachRow) {
  const std::string csv = toCsv(sample());
  EXPECT_TRUE(csv.starts_with(
      "device,host,rank,name,uuid,pci,workload,variant,size,unit,rate,burst_rate,sustained_rate,"
      "spread,peak,share_of_peak,checks,megahertz,memory_megahertz,watts,celsius,"
      "power_capped_seconds,throttled_seconds,verdict,reason,revision,"))
      << csv;
  EXPECT_PRED_FORMAT2(
      IsSubstring,
      "\n0,n1,0,Some GPU,GPU-5f1c,0000:19:00.0,sgemm,tuned,4096,FLOP/s,50000000000000,"
      "55000000000000,50000000000000,0.02,80000000000000,0.625,12,1755,3201,690.5,71,41.5,0.25,"
      "slow,17% below the baseline,0,",
      csv);
  EXPECT_PRED_FORMAT2(IsSubstring,
                      "\n1,n2,1,Some CPU,,,sgemm,,0,FLOP/s,,,,,,,0,,,,,,,skipped,it needs a GPU,0,",
                      csv);
  EXPECT_EQ(occurrences(csv, "\n"), 7);
}

TEST(CalibrationCsv, TextStaysText) {
  const std::pair<std::string, std::string> cases[] = {{"=1+1", "'=1+1"},
                                                       {"+1", "'+1"},
                                                       {"-1", "'-1"},
                                                       {"@A1", "'@A1"},
                                                       {" =A1", "' =A1"},
                                                       {"\t=A1", "\"'\t=A1\""},
                                                       {"\r=A1", "\"'\r=A1\""},
                                                       {"a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""},
                                                       {"\x1B[2J\xC2\x9B", "?[2J?"},
                                                       {"n\xC3\xA9-1", "n\xC3\xA9-1"}};
  for (const auto& [text, cell] : cases) {
    // Eleven cells of text in each of three rows.
    EXPECT_EQ(occurrences(toCsv(namedThroughout(text)), ',' + cell), 33) << text;
  }
}

TEST(CalibrationPage, FindingsComeBeforeTheCharts) {
  const std::string page = toPage(sample());
  const std::string top = page.substr(0, page.find("<svg"));
  for (const char* part : {"Verdict: wrong", "host n3 has no device", "device 0 was throttled",
                           "sgemm tuned on device 0 (host n1, rank 0, 0000:19:00.0): 17% below"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, top);
  }
  for (const char* part : {"<script", "src=", "href=", "url(", "@import"}) {
    EXPECT_PRED_FORMAT2(IsNotSubstring, part, page);
  }
}

TEST(CalibrationPage, NamesAddNoMarkup) {
  for (const std::size_t devices : {2U, 64U}) {
    const std::string page = toPage(namedThroughout("<i>\"'&\x1B{}", devices));
    const std::string plain = toPage(namedThroughout("plain", devices));
    for (const char* mark : {"<", ">", "\"", "'", "\x1B"}) {
      EXPECT_EQ(occurrences(page, mark), occurrences(plain, mark)) << mark;
    }
    EXPECT_PRED_FORMAT2(IsSubstring, "<td>&#60;i&#62;&#34;&#39;&#38;?{}</td>", page);
  }
}

TEST(CalibrationPage, AFailureAmongAThousandIsDrawnAndNamed) {
  Calibration calibration = madeUpCluster(1000);
  calibration.rows[777].verdict = CheckStatus::kSlow;
  const std::string page = toPage(calibration);
  EXPECT_EQ(occurrences(page, R"(<rect class="bar")"), 999);
  EXPECT_EQ(occurrences(page, R"(<rect class="bar bad")"), 1);
  EXPECT_EQ(occurrences(page, R"(<path class="median")"), 1);
  EXPECT_EQ(occurrences(page, R"(<path class="trace")"), 64);
  EXPECT_EQ(occurrences(page, ">777</text>"), 2);  // at its column and at its line
  EXPECT_PRED_FORMAT2(IsSubstring, "Device 777 slow", page);
}

TEST(CalibrationPage, ThinningKeepsADip) {
  Calibration calibration = madeUpCluster(1);
  std::vector<Sample>& samples = calibration.rows[0].samples;
  samples.clear();
  for (int second = 0; second < 5000; ++second) samples.push_back({1.0 * second, 5e13});
  const std::string steady = toPage(calibration);
  samples[1234].rate = 0;
  const std::string page = toPage(calibration);
  EXPECT_NE(page, steady);
  const std::size_t start = page.find(R"(<path class="trace")");
  EXPECT_LE(occurrences(page.substr(start, page.find('>', start) - start), ","), 100);
}

TEST(CalibrationPage, TheRooflineHasOnlyWhatIsKnown) {
  Calibration calibration = madeUpCluster(1);
  calibration.devices[0].peaks.tensor.reset();
  calibration.rows.push_back(madeUpRow(0, "transpose", 4e12));
  const std::string page = toPage(calibration);
  for (const char* part :
       {"memory 4.80 TB/s", "transpose 4.00 TB/s", "fp32 67.0 T", "683 FLOP/B"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, page);
  }
  EXPECT_PRED_FORMAT2(IsNotSubstring, "fp16", page);

  calibration.rows[0].verdict = CheckStatus::kSkipped;
  EXPECT_PRED_FORMAT2(IsSubstring, "No matrix product was measured", toPage(calibration));
}

TEST(CalibrationPage, ExtremeRatesGiveFiniteShapes) {
  using Limits = std::numeric_limits<double>;
  for (const double rate : {0.0, Limits::denorm_min(), Limits::max()}) {
    for (const std::size_t devices : {1U, 9U}) {
      Calibration calibration = madeUpCluster(devices);
      for (Row& row : calibration.rows) {
        row.rate = row.intensity = rate;
        row.peak.reset();
        row.samples = {{rate, rate}};
      }
      const std::string page = toPage(calibration);
      for (const char* part : {"nan", "inf"}) {
        EXPECT_PRED_FORMAT2(IsNotSubstring, part, page.substr(page.find("<body>")));
      }
    }
  }
}

TEST(CalibrationReports, ShowWhatTheDriverSays) {
  Calibration calibration = madeUpCluster(1);
  Device& device = calibration.devices[0];
  device.board = {"580.65", "96.00.A5", "0042", 700};
  device.link = {4, 5, 8, 16};
  device.errorsBefore = {.eccCorrected = 5, .pcieReplays = 1};
  device.errorsAfter = {.eccCorrected = 7, .xids = {48, 63}};
  EXPECT_PRED_FORMAT2(IsSubstring,
                      "dev  driver  VBIOS     serial  power limit  PCIe under load  PCIe at most\n"
                      "  0  580.65  96.00.A5  0042          700 W  gen 4 x8         gen 5 x16\n\n"
                      "dev  ECC corr.  PCIe replays  Xids\n"
                      "  0     7 (+2)             1  48 63\n",
                      toTable(calibration));
  EXPECT_PRED_FORMAT2(IsSubstring, ",ok,,0,580.65,96.00.A5,0042,700,4,5,8,16,48 63,5,7,,",
                      toCsv(calibration));
  for (const char* part : {">gen 4 x8<", ">7 (+2)<"})
    EXPECT_PRED_FORMAT2(IsSubstring, part, toPage(calibration));
  for (const char* part :
       {R"(serial="0042"} 1)", R"(link_width{host="n0",device="0",uuid="GPU-0"} 8)",
        R"(counter="ecc_corrected"} 7)", R"(counter="ecc_corrected"} 2)"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, toMetrics(calibration));
  }
}

TEST(CalibrationMetrics, NamesStayTextAndNoSeriesComesTwice) {
  const std::string metrics = toMetrics(namedThroughout("a\"} 1\n\\\xFF"));
  EXPECT_PRED_FORMAT2(IsSubstring,
                      R"(bbppi_device_verdict{host="a\"} 1\n\\?",device="0",uuid="a\"} 1\n\\?"} 2)",
                      metrics);
  std::set<std::string> series;
  std::istringstream lines(metrics);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# ")) continue;
    EXPECT_TRUE(line.starts_with("bbppi_")) << line;
    EXPECT_TRUE(series.insert(line.substr(0, line.rfind(' '))).second) << line;
  }
}

TEST(CalibrationReports, NothingMeasuredIsNoSuccess) {
  EXPECT_EQ(toTable({}), "Verdict: did not run, and no GPU was tested (no results on 0 devices)\n");
  EXPECT_EQ(occurrences(toCsv({}), "\n"), 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "Verdict: did not run", toPage({}));
}

}  // namespace
}  // namespace bbp::calibration::test

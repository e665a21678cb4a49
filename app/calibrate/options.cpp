#include "app/calibrate/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "app/calibrate/benchmarks/devices.h"
#include "app/cli/device_options.h"
#include "app/cli/values.h"
#include "gemm_kernels/common/shape.h"

namespace bbp::app {
namespace {

using calibration::kWorkloads;
using calibration::Workload;

constexpr std::array kCalibrateOptions = {
    Option{"only", "NAME,...", "measure just these workloads"},
    Option{"list", "", "list the workloads and their variants"},
    Option{"size", "N", "side of the matrices, up to 32768 (default 8192; sgemm 4096)"},
    Option{"variants", "", "measure the plain variants too"},
    Option{"vendor", "", "measure cuBLAS and the other baselines beside ours"},
    Option{"seconds", "TIME", "keep up each workload this long; burst and sustained rates apart"},
    Option{"tolerance", "SHARE", "how far below its peers a device may be (default 10%)"},
    Option{"baseline", "FILE", "compare also with an earlier --output"},
    Option{"compare", "", "judge the FILEs of earlier --output as one job; needs no GPU"},
    Option{"output", "FILE", "save the JSON, for --baseline and --calibration"},
    Option{"report", "FILE.html", "save a page of charts"},
    Option{"prometheus", "FILE", "save metrics for node_exporter's textfile collector"},
    Option{"csv", "", "print CSV"},
};

// The default watchdog leaves time to check a matrix product of this side.
constexpr double kSideOfUsualTimeout = 8192;
constexpr double kLongestSeconds = 366 * 24 * 3600.0;

// "pi" and "square" stand for both arithmetics.
std::set<Workload> parseWorkloads(std::string_view text) {
  std::set<Workload> chosen;
  for (const std::string_view word : splitAtCommas(text)) {
    bool known = false;
    for (const auto& facts : kWorkloads) {
      if (word != facts.name && word != facts.name.substr(0, facts.name.find('_'))) continue;
      chosen.insert(facts.workload);
      known = true;
    }
    if (!known) {
      throw UsageError(quote(word) + " is not a workload: bbppi calibrate --list names them");
    }
  }
  return chosen;
}

std::uint32_t parseSide(std::string_view text) {
  return static_cast<std::uint32_t>(parseNumber(text, {1, gemm::kLongestSide}));
}

double parseSeconds(std::string_view text) {
  const double seconds = parseDuration(text);
  if (seconds > kLongestSeconds) throw UsageError(quote(text) + " is more than a year");
  return seconds;
}

// A bare 10 is refused, since a bare 0.5 could then mean either.
double parseTolerance(std::string_view text) {
  const bool perCent = text.ends_with('%');
  const double share =
      decimalIn(text.substr(0, text.size() - (perCent ? 1 : 0))).value_or(-1) / (perCent ? 100 : 1);
  if (share < 0 || share >= 1) {
    throw UsageError(quote(text) + " is not a share below 1, like 0.05 or 5%");
  }
  return share;
}

std::vector<calibration::Trial> readTrials(const Arguments& arguments) {
  const auto only = arguments.value("only", parseWorkloads);
  const auto side = arguments.value("size", parseSide);
  std::vector<calibration::Trial> trials;
  for (const auto& facts : kWorkloads) {
    if (only && !only->contains(facts.workload)) continue;
    auto [names, vendors] = calibration::variantsOf(facts.workload);
    if (!arguments.has("variants") || names.empty()) names = {""};
    if (facts.workload == Workload::kHostLink) {
      names = {std::string(calibration::kToDevice), std::string(calibration::kToHost)};
    }
    if (arguments.has("vendor")) names.insert(names.end(), vendors.begin(), vendors.end());
    // A burn-in loads all links at once.
    const bool inTurns = facts.workload == Workload::kHostLink && !arguments.has("seconds");
    for (const std::string& name : names) trials.push_back({facts.workload, name, side, inTurns});
  }
  return trials;
}

// Empty if it cannot be told; opening the file will then say why.
std::filesystem::path canonicalPath(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

void refuseOneFileForTwo(const Arguments& arguments) {
  std::map<std::filesystem::path, const char*> optionOf;
  for (const std::string& file : arguments.files()) optionOf[canonicalPath(file)] = "compare";
  if (const auto file = arguments.value("baseline", parseFileName)) {
    optionOf[canonicalPath(*file)] = "baseline";
  }
  for (const char* option : {"output", "report", "prometheus"}) {
    const auto file = arguments.value(option, parseFileName);
    if (!file) continue;
    const auto path = canonicalPath(*file);
    if (const auto [other, isNew] = optionOf.emplace(path, option); !isNew && !path.empty()) {
      throw UsageError(fmt::format("--{} and --{} name the same file", other->second, option));
    }
  }
}

std::vector<std::string> readCompared(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.files();
  if (!arguments.has("compare")) {
    if (files.empty()) return {};
    throw UsageError(
        fmt::format("unexpected word {}; only --compare takes files", quote(files[0])));
  }
  if (files.empty()) throw UsageError("--compare needs the files of earlier calibrations");
  for (const char* option : {"only", "size", "variants", "vendor", "seconds", "backend", "gpus",
                             "threads", "watchdog"}) {
    if (!arguments.has(option)) continue;
    throw UsageError(
        fmt::format("--{} cannot be used with --compare, which measures nothing", option));
  }
  return files;
}

}  // namespace

std::vector<Option> optionsOfCalibrate() { return optionsOfLockstep(kCalibrateOptions); }

CalibrateOptions readCalibrateOptions(const Arguments& arguments) {
  refuseOneFileForTwo(arguments);
  CalibrateOptions options{
      .job = readLockstepOptions(arguments),
      .schedule = {readTrials(arguments), arguments.value("seconds", parseSeconds)},
      .workloadsNamed = arguments.has("only"),
      .compared = readCompared(arguments),
      .tolerance =
          arguments.value("tolerance", parseTolerance).value_or(calibration::kDefaultTolerance),
      .baseline = arguments.value("baseline", parseFileName),
      .output = arguments.value("output", parseFileName),
      .report = arguments.value("report", parseFileName),
      .prometheus = arguments.value("prometheus", parseFileName),
      .json = arguments.has("json"),
      .csv = arguments.has("csv"),
      .quiet = arguments.has("quiet")};
  if (options.json && options.csv) {
    throw UsageError("--json and --csv both take standard output: save the JSON with --output");
  }
  if (const auto side = arguments.value("size", parseSide); side && !arguments.has("watchdog")) {
    options.job.timeout *= std::max(1.0, std::pow(*side / kSideOfUsualTimeout, 3));
  }
  return options;
}

std::string describeWorkloads() {
  std::string text;
  for (const auto& facts : kWorkloads) {
    text += fmt::format("{:<18} {}, in {}\n", facts.name, facts.description, facts.unit);
    const auto [ours, vendors] = calibration::variantsOf(facts.workload);
    if (ours.empty()) continue;
    text += fmt::format("{0:<18}   variants: {1}\n{0:<18}   vendor: {2}\n", "",
                        fmt::join(ours, ", "), fmt::join(vendors, ", "));
  }
  return text;
}

}  // namespace bbp::app

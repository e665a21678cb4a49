#include "app/selftest/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "app/cli/format.h"
#include "app/cli/json.h"
#include "bbp/devices/describe.h"
#include "bbp/devices/device_json.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

using selftest::checks;

std::string row(std::string_view label, CheckStatus status, const std::string& text) {
  const std::string_view word = status == CheckStatus::kWrong ? "WRONG" : name(status);
  return fmt::format("{:<26} {:<12} {}\n", label, word, printable(text));
}

std::size_t deviceCount(const SelftestResults& results) {
  return results.placement().devices.size();
}

std::size_t gpusTested(const SelftestResults& results) {
  std::size_t gpus = 0;
  for (std::size_t device = 0; device < deviceCount(results); ++device) {
    bool tested = false;
    for (std::size_t step = 0; step < checks().size(); ++step) {
      const CheckStatus status = results.at(device, step).status;
      tested |= status != CheckStatus::kSkipped && status != CheckStatus::kDidNotRun;
    }
    if (tested && results.placement().devices[device].isGpu()) ++gpus;
  }
  return gpus;
}

bool allSkippedAlike(const SelftestResults& results, std::size_t step) {
  if (results.worstOfStep(step) != CheckStatus::kSkipped) return false;
  for (std::size_t device = 1; device < deviceCount(results); ++device) {
    if (results.at(device, step).detail != results.at(0, step).detail) return false;
  }
  return true;
}

std::string linesForSeveral(const SelftestResults& results, std::size_t step) {
  std::string others;
  std::size_t passed = 0;
  for (std::size_t device = 0; device < deviceCount(results); ++device) {
    const CheckResult& result = results.at(device, step);
    if (result.status == CheckStatus::kOk) {
      ++passed;
    } else {
      others +=
          row("", result.status, onDevice(results.placement().devices[device], result.detail));
    }
  }
  return row(checks()[step].name, results.worstOfStep(step),
             fmt::format("{} of {} devices passed", passed, deviceCount(results))) +
         others;
}

std::string tally(const SelftestResults& results) {
  std::size_t passed = 0;
  std::size_t skipped = 0;
  for (std::size_t step = 0; step < checks().size(); ++step) {
    passed += results.worstOfStep(step) == CheckStatus::kOk ? 1U : 0U;
    skipped += results.worstOfStep(step) == CheckStatus::kSkipped ? 1U : 0U;
  }
  return fmt::format("{} of {} checks passed", passed, checks().size() - skipped);
}

// Names the only device, or counts them.
std::string scope(const SelftestResults& results, const std::string& text) {
  if (deviceCount(results) == 1) return printable(onDevice(results.placement().devices[0], text));
  std::size_t failed = 0;
  for (std::size_t device = 0; device < deviceCount(results); ++device) {
    // The checks that a signal has cut off are no fault of a device.
    const CheckStatus excused = results.interrupted ? CheckStatus::kDidNotRun : CheckStatus::kOk;
    failed += results.worstOfDevice(device) > excused ? 1U : 0U;
  }
  const std::string devices = counted(deviceCount(results), "device");
  if (failed == 0) return fmt::format("{}: {}", devices, text);
  return fmt::format("{} of {} did not pass: {}", failed, devices, text);
}

std::string_view verdict(const SelftestResults& results) {
  if (results.anyWrong()) return "WRONG";
  if (results.interrupted) return "INTERRUPTED";
  if (!results.placement().missing.empty()) return "GPUS MISSING";
  return results.exitCode() == ExitCode::kDone ? "Passed" : "INCOMPLETE";
}

constexpr int kSelftestSchema = 1;

std::string checkKeyword(CheckStatus status) {
  std::string word(name(status));
  std::ranges::replace(word, ' ', '_');
  return word;
}

const char* verdict(ExitCode code) {
  if (code == ExitCode::kWrong) return "wrong";
  return code == ExitCode::kDone ? "ok" : "incomplete";
}

Json checkList(const SelftestResults& results, std::size_t device) {
  Json list = Json::array();
  for (std::size_t step = 0; step < selftest::checks().size(); ++step) {
    const CheckResult& result = results.at(device, step);
    list.push_back({{"name", selftest::checks()[step].name},
                    {"status", checkKeyword(result.status)},
                    {"detail", result.detail},
                    {"seconds", valueOrNull(result.seconds)}});
  }
  return list;
}

Json checkedDeviceList(const SelftestResults& results) {
  Json list = Json::array();
  for (std::size_t i = 0; i < results.placement().devices.size(); ++i) {
    Json entry = deviceJson(results.placement().devices[i]);
    entry["status"] = checkKeyword(results.worstOfDevice(i));
    entry["checks"] = checkList(results, i);
    list.push_back(entry);
  }
  return list;
}

}  // namespace

std::string checkLines(const SelftestResults& results, std::size_t step) {
  const selftest::Check& check = checks().at(step);
  const bool skipped = allSkippedAlike(results, step);
  const bool anyGpu = std::ranges::any_of(results.placement().devices, &PlacedDevice::isGpu);
  if (skipped && check.isMatrixKernel && !anyGpu) {
    if (checks().at(step - 1).isMatrixKernel) return "";
    return row("matrix kernels", CheckStatus::kSkipped, results.at(0, step).detail);
  }
  if (!skipped && deviceCount(results) != 1) return linesForSeveral(results, step);
  return row(check.name, results.at(0, step).status, results.at(0, step).detail);
}

std::string closingLines(const SelftestResults& results, double seconds) {
  std::string lines;
  for (const std::string& message : results.placement().missing) {
    lines += printable(message) + '\n';
  }
  return lines + fmt::format("{}: {}, in {}{}\n", verdict(results), scope(results, tally(results)),
                             describeDuration(seconds),
                             gpusTested(results) == 0 ? "; no GPU was tested" : "");
}

std::string selftestJson(const SelftestResults& results, double seconds) {
  const Json report = {{"schema", kSelftestSchema},
                       {"verdict", verdict(results.exitCode())},
                       {"interrupted", results.interrupted},
                       {"missing", results.placement().missing},
                       {"gpus_tested", gpusTested(results)},
                       {"ranks", results.placement().hosts.size()},
                       {"seconds", seconds},
                       {"devices", checkedDeviceList(results)}};
  return jsonLine(report);
}

}  // namespace bbp::app

#include "app/text_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "app/wording.h"

namespace bbp::app {
namespace {

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("{:<13} {}\n", label, text);
}

// Devices of one model are counted together.
std::string describeDevices(const Result& result) {
  std::map<std::string, std::uint64_t> gpus;
  std::map<std::string, std::uint64_t> threads;
  std::set<std::string> hosts;
  for (const WorkerReport& worker : result.workers) {
    hosts.insert(worker.host);
    if (worker.device.kind == DeviceKind::kGpu) {
      ++gpus[worker.device.name];
    } else {
      threads[worker.device.name] += static_cast<std::uint64_t>(worker.device.threads);
    }
  }
  std::vector<std::string> models;
  models.reserve(gpus.size() + threads.size());
  for (const auto& [model, count] : gpus) {
    models.push_back(fmt::format("{} ({})", counted(count, "GPU"), model));
  }
  for (const auto& [model, count] : threads) {
    models.push_back(fmt::format("{} ({})", counted(count, "CPU thread"), model));
  }
  return fmt::format("{}; {} on {}", fmt::join(models, ", "),
                     counted(static_cast<std::uint64_t>(result.ranks), "rank"),
                     counted(hosts.size(), "host"));
}

std::string describeMethod(const Job& job) {
  return fmt::format("by {}, {}'s formula, {} arithmetic, {} bits", name(job.method),
                     job.formula == Formula::kHutton ? "Hutton" : "Bellard", name(job.arithmetic),
                     job.width);
}

// The count is that of the first run alone, so with a second run in the time there is no true rate.
std::string describeWork(const Result& result) {
  std::string count = counted(result.share.count, name(result.job.method));
  if (result.verified.has_value()) return count + ", and the verifying run";
  if (result.computeSeconds <= 0) return count;
  const double rate = static_cast<double>(result.share.count) / result.computeSeconds;
  return fmt::format("{}, {}", count, describeRate(rate, result.job.method));
}

std::string describeVerification(const Outcome& outcome) {
  std::vector<std::string_view> checks;
  if (const std::optional<bool> verified = outcome.result.verified) {
    checks.emplace_back(*verified ? "the other formula agrees" : "the other formula DISAGREES");
  }
  if (const std::optional<bool> matches = outcome.matchesExpected()) {
    checks.emplace_back(*matches ? "as expected" : "NOT as expected");
  }
  return checks.empty() ? "not asked for" : fmt::format("{}", fmt::join(checks, "; "));
}

std::string shareRows(Range range, const Interval& sum) {
  return row("range", fmt::format("{}:{} (a share, so no digits)", range.low, range.high)) +
         row("sum", fmt::format("{} +- {}", sum.hex(), sum.error()));
}

}  // namespace

std::string digitsLine(const Outcome& outcome) {
  if (!outcome.result.digits || !outcome.disagreements().empty()) return "";
  return *outcome.result.digits + '\n';
}

std::string summary(const Outcome& outcome) {
  const Result& result = outcome.result;
  const std::optional<Range>& range = outcome.options.request.range;
  std::string text = row("position", std::to_string(result.job.position));
  text += row("method", describeMethod(result.job));
  text += row("devices", describeDevices(result));
  text += row("work", describeWork(result));
  text +=
      row("time", fmt::format("{} computing, {} in all", describeDuration(result.computeSeconds),
                              describeDuration(outcome.totalSeconds)));
  text += range ? shareRows(*range, result.share.sum)
                : row("verification", describeVerification(outcome));
  return text;
}

}  // namespace bbp::app

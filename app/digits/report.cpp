#include "app/digits/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "app/cli/format.h"
#include "app/cli/json.h"
#include "bbp/checkpoint/diagnosis.h"
#include "bbp/devices/device_json.h"

namespace bbp::app {
namespace {

// The count is of the first sum over all starts, but the time is of both sums in this start. So a
// rate is given only without a second sum and without a checkpoint.
std::string describeWork(const Outcome& outcome) {
  const Result& result = outcome.result;
  std::string count = counted(result.share.count, name(result.spec.method));
  if (result.stopped) return count + " so far";
  if (result.verified.has_value()) return count + ", and the verifying run";
  if (result.computeSeconds <= 0 || outcome.options.request.checkpoint) return count;
  const double rate = static_cast<double>(result.share.count) / result.computeSeconds;
  return fmt::format("{}, {}", count, describeRate(rate, result.spec.method));
}

std::string auditRow(const Result& result) {
  if (result.rangesAudited == 0 && result.rangesRepaired == 0) return "";
  return summaryRow(
      "audit", fmt::format("{} recomputed, {} repaired", counted(result.rangesAudited, "range"),
                           result.rangesRepaired));
}

std::string describeVerification(const Outcome& outcome) {
  std::vector<std::string_view> checks;
  if (const std::optional<bool> verified = outcome.result.verified) {
    checks.emplace_back(describeAgreement(*verified));
  }
  if (const std::optional<bool> matches = outcome.matchesExpected()) {
    checks.emplace_back(*matches ? "as expected" : "NOT as expected");
  }
  const bool wasCutShort = outcome.options.request.verify && outcome.result.selfCheck == false;
  if (wasCutShort) return "not reached";
  return checks.empty() ? "not asked for" : fmt::format("{}", fmt::join(checks, "; "));
}

std::string shareRows(const Outcome& outcome) {
  const Request& request = outcome.options.request;
  const Result& result = outcome.result;
  std::string text;
  if (request.part) {
    text += summaryRow("part", fmt::format("{} of {}", request.part->index, request.part->count));
  }
  text += summaryRow("range",
                     fmt::format("{}:{} ({}, so no digits)", result.range.low, result.range.high,
                                 request.second ? "of the second run" : "a share"));
  if (result.stopped || result.disputed) return text;
  const Interval& sum = result.share.sum;
  text += summaryRow("sum", fmt::format("{} +- {}", sum.hex(), sum.error()));
  const std::optional<Interval>& twin = result.share.twin;
  if (!twin || result.spec.method != Method::kPrime) return text;
  text += summaryRow("twin", fmt::format("{} +- {}", twin->hex(), twin->error()));
  if (result.selfCheck.has_value()) return text + selfCheckRow(result.selfCheck, Method::kPrime);
  return text + summaryRow("self-check", "left to bbppi merge, which has the whole sum");
}

constexpr int kRunSchema = 1;

Json auditCounts(const Result& result) {
  return {{"ranges", result.rangesAudited},
          {"repaired", result.rangesRepaired},
          {"disputed", result.disputed}};
}

}  // namespace

std::string describeDevices(const std::vector<WorkerReport>& workers, int ranks) {
  if (workers.empty()) return "none was ready";
  std::map<std::string, std::uint64_t> gpus;
  std::map<std::string, std::uint64_t> threads;
  std::set<std::string> hosts;
  for (const WorkerReport& worker : workers) {
    hosts.insert(worker.host);
    if (worker.isGpu()) {
      ++gpus[worker.info.name];
    } else {
      threads[worker.info.name] += static_cast<std::uint64_t>(worker.info.threads);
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
  const auto retired = std::ranges::count(workers, true, &WorkerReport::retired);
  return fmt::format(
      "{}; {} on {}{}", fmt::join(models, ", "), counted(static_cast<std::uint64_t>(ranks), "rank"),
      counted(hosts.size(), "host"), retired > 0 ? fmt::format("; {} retired", retired) : "");
}

Json workerList(const std::vector<WorkerReport>& workers) {
  Json list = Json::array();
  for (const WorkerReport& worker : workers) {
    list.push_back(deviceJson(worker));
    list.back().update({{"units", worker.units}, {"retired", worker.retired}});
  }
  return list;
}

std::string_view describeAgreement(bool verified) {
  return verified ? "the other formula agrees" : "the other formula DISAGREES";
}

std::string selfCheckRow(std::optional<bool> selfCheck, Method method) {
  const auto row = [](std::string_view text) { return summaryRow("self-check", text); };
  if (selfCheck == true) return row("passed: the twin, a second formula summed alongside, agrees");
  if (selfCheck == false) return row("FAILED: the sum differs from its twin, or is impossible");
  if (method == Method::kTerm) return row("none: a sum by term is not self-checked");
  return row(
      "none: work stored in format 1, or a hash in format 2, is not self-checked; "
      "--audit 1 on its file adds that");
}

Json twinOrNull(const Share& share, Method method) {
  if (!share.twin || method != Method::kPrime) return nullptr;
  return {{"sum", share.twin->hex()}, {"error", exact(share.twin->error())}};
}

std::string describeCulprit(const WholeSum& sum) {
  const std::optional<Culprit> culprit = Diagnosis(sum.spec, sum.share.twinMinusSum()).culprit();
  return culprit ? ", and the difference points to " + culprit->describe() : "";
}

std::string resultLine(const Outcome& outcome) {
  if (!outcome.result.digits || !outcome.disagreements().empty()) return "";
  const std::optional<std::uint64_t> hash = outcome.result.hash;
  return (hash ? std::to_string(*hash) : *outcome.result.digits) + '\n';
}

std::string workRows(const Outcome& outcome) {
  const Result& result = outcome.result;
  std::string text = summaryRow("method", describeMethod(result.spec));
  text += summaryRow("devices", describeDevices(result.workers, result.ranks));
  text += summaryRow("work", describeWork(outcome));
  text += summaryRow("time",
                     fmt::format("{} computing, {} in all", describeDuration(result.computeSeconds),
                                 describeDuration(outcome.totalSeconds)));
  return text + auditRow(result);
}

std::string summary(const Outcome& outcome) {
  const Result& result = outcome.result;
  std::string text = positionRow(result.spec.position, result.spec.hash) + workRows(outcome);
  if (!outcome.options.request.wantsDigits()) return text + shareRows(outcome);
  if (!result.stopped && !result.disputed) {
    text += selfCheckRow(result.selfCheck, result.spec.method);
    text += summaryRow("verification", describeVerification(outcome));
  }
  return text;
}

std::string jsonReport(const Outcome& outcome) { return jsonLine(reportObject(outcome)); }

Json reportObject(const Outcome& outcome) {
  const Result& result = outcome.result;
  return {{"schema", kRunSchema},
          {"position", exact(result.spec.position)},
          {"digits", valueOrNull(result.digits)},
          {"up_to", upToOrNull(result.spec.position, result.spec.hash)},
          {"hash", exactOrNull(result.hash)},
          {"complete", result.complete},
          {"stopped", result.stopped},
          {"range", outcome.options.request.wantsDigits() ? Json() : rangeObject(result.range)},
          {"part", partOrNull(outcome.options.request.part)},
          {"second", outcome.options.request.second},
          {"sum", result.share.sum.hex()},
          {"error", exact(result.share.sum.error())},
          {"twin", twinOrNull(result.share, result.spec.method)},
          {"summands", exact(result.share.count)},
          {"method", name(result.spec.method)},
          {"formula", name(result.spec.formula)},
          {"arithmetic", name(result.spec.arithmetic)},
          {"self_check", valueOrNull(result.selfCheck)},
          {"verified", valueOrNull(result.verified)},
          {"matches_expected", valueOrNull(outcome.matchesExpected())},
          {"audit", auditCounts(result)},
          {"ranks", result.ranks},
          {"seconds", {{"compute", result.computeSeconds}, {"total", outcome.totalSeconds}}},
          {"workers", workerList(result.workers)}};
}

}  // namespace bbp::app

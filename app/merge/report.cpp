#include "app/merge/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/digits/report.h"
#include "app/merge/repair_report.h"
#include "bbp/run/joined_run.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

std::string describeSkipped(const std::vector<std::string>& paths) {
  constexpr std::size_t kMostNames = 10;
  std::string text = fmt::format("skipped {} with no checkpoint", counted(paths.size(), "file"));
  for (std::size_t i = 0; i < std::min(kMostNames, paths.size()); ++i) {
    text += (i == 0 ? ": " : ", ") + printable(paths[i]);
  }
  return paths.size() > kMostNames ? text + ", ..." : text;
}

}  // namespace

void warnOf(const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings)
    writeMessage(std::cerr, printable(fmt::format("warning: {}", text)));
}

Collection collectAndWarn(std::span<const std::string> paths, bool quiet) {
  Collection all = collect(paths);
  if (!all.skipped.empty() && !quiet) writeMessage(std::cerr, describeSkipped(all.skipped));
  warnOf(all.warnings);
  return all;
}

std::optional<std::string> describeFailedCheck(const Collection& all, const Merged& merged) {
  if (merged.conflict) return *merged.conflict + "; run their commands again with --audit 1";
  if (merged.certificate.selfCheck == false) return describeRepair(all, merged.evidence);
  if (merged.certificate.verified != false) return std::nullopt;
  return "verification failed: the two formulas disagree; run each part's command again with "
         "--audit 1 to repair it";
}

Result resultOf(const Collection& all, const Merged& merged) {
  Result result;
  result.spec = all.first ? all.first->spec : firstSum(requestFor(all)).spec;
  result.range = wholeRange(result.spec);
  if (merged.evidence.first) result.share = merged.evidence.first->share;
  result.complete = merged.evidence.first.has_value();
  result.verified = merged.certificate.verified;
  result.selfCheck = merged.certificate.selfCheck;
  result.digits = merged.certificate.digits;
  result.hash = merged.certificate.hash;
  result.computeSeconds = all.seconds;
  std::set<std::pair<std::string, int>> ranks;
  for (const auto& [key, entry] : all.devices) {
    const StoredDevice& device = entry.device;
    ranks.emplace(device.host, device.rank);
    result.workers.push_back({device, entry.records, device.computedWrongly()});
  }
  result.ranks = static_cast<int>(ranks.size());
  return result;
}

std::string mergeSummary(const Collection& all, const Merged& merged) {
  std::string files = std::to_string(all.files.size());
  if (merged.repeats > 0) {
    files += fmt::format("; {} given again, in agreement", counted(merged.repeats, "range"));
  }
  const std::optional<bool> verified = merged.certificate.verified;
  return positionRow(all.position, all.hash) +
         summaryRow("method", describeMethod(all.first->spec)) + summaryRow("files", files) +
         summaryRow(
             "work",
             fmt::format("{} on {}", counted(merged.evidence.first->share.count, name(all.method)),
                         counted(all.devices.size(), "device"))) +
         summaryRow("time", describeDuration(all.seconds) + " computing, over all files") +
         selfCheckRow(merged.certificate.selfCheck, all.method) +
         summaryRow("verification",
                    verified ? describeAgreement(*verified) : "no second sum was given");
}

std::string adviceOnUncertainDigits(const WholeSum& sum, int count) {
  int certain = count;
  while (certain > 0 && certify({sum}, certain).tooNarrow) --certain;
  const std::string fewer =
      certain > 0 ? fmt::format("merge with --count {} for those that are certain, or ", certain)
                  : "";
  return fmt::format(
      "a sum of {} bits cannot certify {} here (a run of 0 or F may follow): {}compute the parts "
      "again, in new files, with a --count that is at least {} larger",
      sum.spec.width, counted(static_cast<std::uint64_t>(count), "digit"), fewer, kLimbBits / 4);
}

std::string adviceOnShortSecondSum(const Evidence& evidence, int count) {
  return fmt::format(
      "the second sum verifies only {0} of the {1} digits: merge with --count {0} for those, or "
      "compute it again, in new files, with --second --count {1}; --first-only prints all, "
      "unverified",
      digitsCovered(evidence, count), count);
}

}  // namespace bbp::app

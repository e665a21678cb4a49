#include "app/merge/report.h"

#include <fmt/format.h>

#include <iostream>
#include <set>

#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/digits/report.h"
#include "bbp/util/text.h"

namespace bbp::app {

StoredRun loadAndWarn(std::span<const std::string> paths, bool quiet, Extent extent,
                      BadFiles badFiles) {
  StoredRun run = loadStoredRun(paths, extent, badFiles);
  if (!run.skipped.empty() && !quiet) {
    constexpr std::size_t kMostNames = 10;
    writeMessage(std::cerr, printable(fmt::format("skipped {} with no checkpoint: {}",
                                                  counted(run.skipped.size(), "file"),
                                                  listed(run.skipped, kMostNames))));
  }
  for (const std::string& text : run.warnings) writeWarning(printable(text));
  return run;
}

Result resultOf(const StoredRun& run) {
  const Certificate certificate = run.certificate();
  Result result;
  result.spec = run.first.value().spec;
  result.range = run.first->range;
  result.complete = run.evidence().first.has_value();
  if (result.complete) result.share = run.first->total;
  result.verified = certificate.verified;
  result.selfCheck = certificate.selfCheck;
  result.digits = certificate.digits;
  result.hash = certificate.hash;
  result.computeSeconds = run.seconds;
  std::set<std::pair<std::string, int>> ranks;
  for (std::size_t i = 0; i < run.devices.size(); ++i) {
    const StoredDevice& device = run.devices[i];
    ranks.emplace(device.host, device.rank);
    result.workers.push_back({device, run.recordsOfDevice[i], device.computedWrongly()});
  }
  result.ranks = static_cast<int>(ranks.size());
  return result;
}

std::string mergeSummary(const StoredRun& run) {
  const SumInFiles& first = run.first.value();
  const Certificate certificate = run.certificate();
  std::string files = std::to_string(run.files.size());
  if (const std::size_t repeats = first.repeats + (run.second ? run.second->repeats : 0)) {
    files += fmt::format("; {} given again, in agreement", counted(repeats, "range"));
  }
  return positionRow(run.position, run.hash) + summaryRow("method", describeMethod(first.spec)) +
         summaryRow("files", files) +
         summaryRow("work", fmt::format("{} on {}", counted(first.total.count, name(run.method)),
                                        counted(run.devices.size(), "device"))) +
         summaryRow("time", describeDuration(run.seconds) + " computing, over all files") +
         selfCheckRow(certificate.selfCheck, run.method) +
         summaryRow("verification", certificate.verified ? describeAgreement(*certificate.verified)
                                                         : "no second sum was given");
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

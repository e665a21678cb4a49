#include "app/audit/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/command.h"
#include "app/cli/format.h"
#include "app/cli/json.h"
#include "app/digits/report.h"
#include "bbp/devices/describe.h"
#include "bbp/devices/device_json.h"

namespace bbp::app {
namespace {

constexpr int kAuditSchema = 1;

std::size_t mismatches(const Findings& findings) {
  return findings.wrong.size() + findings.disputed.size();
}

std::size_t rangesCovered(const Findings& findings) {
  return findings.right.size() + mismatches(findings);
}

double fractionCovered(const SpotCheck& check) {
  const Findings& findings = check.findings;
  if (rangesCovered(findings) == check.sample.records) return 1;
  double fraction = 0;
  for (const auto* list : {&findings.right, &findings.wrong, &findings.disputed}) {
    for (const std::size_t index : *list) fraction += check.sample.claims[index].fraction;
  }
  return std::min(fraction, 1.0);
}

// The digits that the files give, unless something speaks against them.
Certificate resultOfFiles(const SpotCheck& check) {
  Certificate certificate = check.merged.certificate;
  if (check.failed()) {
    certificate.digits.reset();
    certificate.hash.reset();
  }
  return certificate;
}

std::string mismatchLine(const SpotCheck& check, std::size_t index, std::string_view label) {
  const Claim& claim = check.sample.claims[index];
  const std::string range = fmt::format("its range {}:{} of the {} sum", claim.range.low,
                                        claim.range.high, claim.second ? "second" : "first");
  return printable(fmt::format("{} in {}: {}", label, check.files.files[claim.file].path,
                               claim.device ? onDevice(*claim.device, range)
                                            : fmt::format("several devices: {}", range))) +
         '\n';
}

std::string fileRows(const SpotCheck& check) {
  const Certificate certificate = resultOfFiles(check);
  const bool isWhole = certificate.complete || check.merged.conflict;
  std::string text = summaryRow("files", fmt::format("{}{}", check.files.files.size(),
                                                     isWhole ? "" : "; not a whole, finished run"));
  if (certificate.complete) text += selfCheckRow(certificate.selfCheck, check.files.method);
  if (certificate.verified)
    text += summaryRow("verification", describeAgreement(*certificate.verified));
  if (certificate.hash) return text + summaryRow("hash", std::to_string(*certificate.hash));
  return certificate.digits ? text + summaryRow("digits", *certificate.digits) : text;
}

std::string verdictLine(const SpotCheck& check) {
  const Findings& findings = check.findings;
  std::string text = fmt::format("{} of {} found right", findings.right.size(),
                                 counted(rangesCovered(findings), "range"));
  if (mismatches(findings) > 0) text += fmt::format("; {} NOT", mismatches(findings));
  if (mismatches(findings) == 0 && check.failed()) text += ", but the files FAIL a check";
  if (const std::size_t left = check.sample.claims.size() - rangesCovered(findings); left > 0) {
    text += fmt::format("; stopped early, with {} more to check", left);
  }
  return text + '\n';
}

Json deviceOrNull(const std::optional<StoredDevice>& device) {
  if (!device) return nullptr;
  Json entry = deviceJson(*device);
  entry.erase("threads");  // a checkpoint does not store them
  return entry;
}

Json mismatchList(const SpotCheck& check) {
  Json list = Json::array();
  for (const auto* indexes : {&check.findings.wrong, &check.findings.disputed}) {
    for (const std::size_t index : *indexes) {
      const Claim& claim = check.sample.claims[index];
      list.push_back({{"file", check.files.files[claim.file].path},
                      {"second", claim.second},
                      {"range", rangeObject(claim.range)},
                      {"device", deviceOrNull(claim.device)},
                      {"disputed", indexes == &check.findings.disputed}});
    }
  }
  return list;
}

const char* verdictOf(const SpotCheck& check) {
  if (check.failed()) return "differs";
  return check.findings.stopped ? "unfinished" : "match";
}

}  // namespace

bool SpotCheck::failed() const {
  return mismatches(findings) > 0 || merged.conflict || merged.certificate.failedCheck();
}

std::string describeSample(const SpotCheck& check) {
  return fmt::format("computing {} of {} again, chosen with --seed {}", check.sample.claims.size(),
                     counted(check.sample.records, "range"), check.seed);
}

std::string auditInWords(const SpotCheck& check) {
  std::string text;
  for (const std::size_t index : check.findings.wrong)
    text += mismatchLine(check, index, "DIFFERS");
  for (const std::size_t index : check.findings.disputed) {
    text += mismatchLine(check, index, "DISPUTED, as our own results differ too,");
  }
  text += positionRow(check.files.position, check.files.hash) + fileRows(check);
  text +=
      summaryRow("covered", fmt::format("{:.4g}% of the stored work: {} of {}",
                                        100 * fractionCovered(check), rangesCovered(check.findings),
                                        counted(check.sample.records, "range")));
  return text + summaryRow("seed", std::to_string(check.seed)) + verdictLine(check);
}

std::string auditAsJson(const SpotCheck& check, double seconds) {
  const Certificate certificate = resultOfFiles(check);
  Json devices = Json::array();
  for (const WorkerReport& worker : check.findings.workers) devices.push_back(deviceJson(worker));
  const Json report = {{"schema", kAuditSchema},
                       {"version", release()},
                       {"verdict", verdictOf(check)},
                       {"seed", exact(check.seed)},
                       {"fraction", check.fraction},
                       {"fraction_covered", fractionCovered(check)},
                       {"ranges",
                        {{"stored", check.sample.records},
                         {"chosen", check.sample.claims.size()},
                         {"covered", rangesCovered(check.findings)}}},
                       {"mismatches", mismatchList(check)},
                       {"files", check.files.files.size()},
                       {"position", exact(check.files.position)},
                       {"complete", certificate.complete},
                       {"digits", valueOrNull(certificate.digits)},
                       {"up_to", upToOrNull(check.files.position, check.files.hash)},
                       {"hash", exactOrNull(certificate.hash)},
                       {"self_check", valueOrNull(certificate.selfCheck)},
                       {"verified", valueOrNull(certificate.verified)},
                       {"devices", devices},
                       {"seconds", seconds}};
  return jsonLine(report);
}

}  // namespace bbp::app

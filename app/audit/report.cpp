#include "app/audit/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/cli/command.h"
#include "app/cli/format.h"
#include "app/cli/json.h"
#include "app/digits/report.h"
#include "bbp/devices/describe.h"
#include "bbp/devices/device_json.h"

namespace bbp::app {
namespace {

constexpr int kAuditSchema = 1;

using Finding = AuditResult::Finding;

std::size_t countOf(const Audit& audit, Finding finding) {
  return static_cast<std::size_t>(std::ranges::count(audit.result.findings, finding));
}

std::size_t mismatches(const Audit& audit) {
  return countOf(audit, Finding::kWrong) + countOf(audit, Finding::kDisputed);
}

std::size_t rangesCovered(const Audit& audit) {
  return countOf(audit, Finding::kRight) + mismatches(audit);
}

std::uint64_t rangesStored(const StoredRun& run) {
  return run.first.value().records + (run.second ? run.second->records : 0);
}

double fractionCovered(const Audit& audit) {
  if (rangesCovered(audit) == audit.candidates) return 1;
  double fraction = 0;
  for (std::size_t i = 0; i < audit.chosen.size(); ++i) {
    if (audit.result.findings[i] != Finding::kNotReached) fraction += audit.chosen[i].fraction;
  }
  return std::min(fraction, 1.0);
}

// Every candidate has about the same chance of being chosen, whatever it costs.
double chanceOfMissingOne(const Audit& audit) {
  return 1 - static_cast<double>(rangesCovered(audit)) / static_cast<double>(audit.candidates);
}

// Each with whether our own results differ too.
std::vector<std::pair<const FileRecord*, bool>> mismatchesOf(const Audit& audit) {
  std::vector<std::pair<const FileRecord*, bool>> found;
  for (std::size_t i = 0; i < audit.chosen.size(); ++i) {
    const bool disputed = audit.result.findings[i] == Finding::kDisputed;
    if (disputed || audit.result.findings[i] == Finding::kWrong)
      found.emplace_back(&audit.chosen[i], disputed);
  }
  return found;
}

// The digits that the files give, unless something speaks against them.
Certificate resultOfFiles(const Audit& audit) {
  Certificate certificate = audit.run.certificate();
  if (audit.failed()) {
    certificate.digits.reset();
    certificate.hash.reset();
  }
  return certificate;
}

std::string mismatchLine(const StoredRun& run, const FileRecord& record, bool disputed) {
  const std::string range = fmt::format("its range {}:{} of the {} sum", record.range.low,
                                        record.range.high, record.second ? "second" : "first");
  return printable(fmt::format(
             "{} in {}: {}", disputed ? "DISPUTED, as our own results differ too," : "DIFFERS",
             run.files[record.file].path,
             record.device == kSeveralDevices ? "several devices: " + range
                                              : onDevice(run.devices[record.device], range))) +
         '\n';
}

std::string fileRows(const Audit& audit) {
  const Certificate certificate = resultOfFiles(audit);
  const bool isWhole = certificate.complete || audit.run.conflict();
  std::string text = summaryRow("files", fmt::format("{}{}", audit.run.files.size(),
                                                     isWhole ? "" : "; not a whole, finished run"));
  if (certificate.complete) text += selfCheckRow(certificate.selfCheck, audit.run.method);
  if (certificate.verified)
    text += summaryRow("verification", describeAgreement(*certificate.verified));
  if (certificate.hash) return text + summaryRow("hash", std::to_string(*certificate.hash));
  return certificate.digits ? text + summaryRow("digits", *certificate.digits) : text;
}

std::string verdictLine(const Audit& audit) {
  std::string text = fmt::format("{} of {} found right", countOf(audit, Finding::kRight),
                                 counted(rangesCovered(audit), "range"));
  if (mismatches(audit) > 0) text += fmt::format("; {} NOT", mismatches(audit));
  if (mismatches(audit) == 0 && audit.failed()) text += ", but the files FAIL a check";
  if (const std::size_t left = audit.chosen.size() - rangesCovered(audit); left > 0) {
    text += fmt::format("; stopped early, with {} more to check", left);
  }
  return text + '\n';
}

Json deviceOrNull(const StoredRun& run, DeviceId device) {
  if (device == kSeveralDevices) return nullptr;
  Json entry = deviceJson(run.devices[device]);
  entry.erase("threads");  // a checkpoint does not store them
  return entry;
}

Json mismatchList(const Audit& audit) {
  Json list = Json::array();
  for (const auto& [record, disputed] : mismatchesOf(audit)) {
    list.push_back({{"file", audit.run.files[record->file].path},
                    {"second", record->second},
                    {"range", rangeObject(record->range)},
                    {"device", deviceOrNull(audit.run, record->device)},
                    {"disputed", disputed}});
  }
  return list;
}

const char* verdictOf(const Audit& audit) {
  if (audit.failed()) return "differs";
  return audit.result.stopped ? "unfinished" : "match";
}

}  // namespace

bool Audit::failed() const { return mismatches(*this) > 0 || run.failsACheck(); }

std::string describeSample(const Audit& audit) {
  return fmt::format("computing {} of {} again, chosen with --seed {}", audit.chosen.size(),
                     counted(audit.candidates, "range"), audit.seed);
}

std::string auditInWords(const Audit& audit) {
  std::string text;
  for (const auto& [record, disputed] : mismatchesOf(audit)) {
    text += mismatchLine(audit.run, *record, disputed);
  }
  text += positionRow(audit.run.position, audit.run.hash) + fileRows(audit);
  const std::string work = audit.host ? "work of host " + printable(*audit.host) : "stored work";
  text += summaryRow("covered",
                     fmt::format("{:.4g}% of the {}: {} of {}", 100 * fractionCovered(audit), work,
                                 rangesCovered(audit), counted(audit.candidates, "range")));
  text +=
      summaryRow("may miss", fmt::format("one false range in that work, with a chance of {:.4g}%",
                                         100 * chanceOfMissingOne(audit)));
  return text + summaryRow("seed", std::to_string(audit.seed)) + verdictLine(audit);
}

std::string auditAsJson(const Audit& audit, double seconds) {
  const Certificate certificate = resultOfFiles(audit);
  Json devices = Json::array();
  for (const WorkerReport& worker : audit.result.workers) devices.push_back(deviceJson(worker));
  const Json report = {{"schema", kAuditSchema},
                       {"version", release()},
                       {"verdict", verdictOf(audit)},
                       {"seed", exact(audit.seed)},
                       {"fraction", audit.fraction},
                       {"fraction_covered", fractionCovered(audit)},
                       {"miss_chance", chanceOfMissingOne(audit)},
                       {"host", valueOrNull(audit.host)},
                       {"ranges",
                        {{"stored", rangesStored(audit.run)},
                         {"candidates", audit.candidates},
                         {"chosen", audit.chosen.size()},
                         {"covered", rangesCovered(audit)}}},
                       {"mismatches", mismatchList(audit)},
                       {"files", audit.run.files.size()},
                       {"position", exact(audit.run.position)},
                       {"complete", certificate.complete},
                       {"digits", valueOrNull(certificate.digits)},
                       {"up_to", upToOrNull(audit.run.position, audit.run.hash)},
                       {"hash", exactOrNull(certificate.hash)},
                       {"self_check", valueOrNull(certificate.selfCheck)},
                       {"verified", valueOrNull(certificate.verified)},
                       {"devices", devices},
                       {"seconds", seconds}};
  return jsonLine(report);
}

}  // namespace bbp::app

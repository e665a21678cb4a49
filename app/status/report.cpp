#include "app/status/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/cli/format.h"
#include "app/cli/json.h"
#include "app/digits/report.h"
#include "app/merge/missing_work_report.h"
#include "bbp/devices/device_json.h"
#include "bbp/merge/missing_work.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

constexpr std::size_t kMostDevicesShown = 32;
constexpr std::size_t kMostHostsShown = 64;
constexpr std::size_t kMostGapsShown = 3;

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

// Only what is covered shows 100%.
std::string percentDone(double done) { return percent(done < 1 ? std::min(done, 0.999) : done); }

std::string describeProgress(const StoredRun& run, const RunStatus& status) {
  if (run.finished()) return "finished";
  return percentDone(status.done.fraction) +
         (run.auditOwed() ? ", and an audit is still owed" : ", not finished");
}

std::string describeTime(const StoredRun& run, const RunStatus& status) {
  std::string text = describeDuration(run.seconds) + " computing";
  if (run.finished() || !status.secondsLeft) return text;
  return fmt::format("{}; about {} more at that pace", text, describeDuration(*status.secondsLeft));
}

std::string startRow(const std::vector<Start>& starts) {
  if (starts.empty()) return "";
  return summaryRow("starts", printable(fmt::format("{}; the last by bbppi {} at {}", starts.size(),
                                                    starts.back().version, starts.back().date)));
}

std::string describeGaps(const std::vector<Range>& gaps) {
  if (gaps.empty()) return "nothing";
  std::vector<std::string> ranges;
  ranges.reserve(gaps.size());
  for (const Range gap : gaps) ranges.push_back(fmt::format("{}:{}", gap.low, gap.high));
  return listed(ranges, kMostGapsShown);
}

std::string sumRows(std::string_view label, const SumInFiles& sum, const SumStatus& status) {
  std::string work =
      fmt::format("{} done; files: {} finished, {} begun, {} untouched", percentDone(status.done),
                  status.finishedFiles, status.begunFiles, status.untouchedFiles);
  if (status.unplanned > 0) work += fmt::format("; {} is in NO FILE", percent(status.unplanned));
  return summaryRow(label, fmt::format("by {}, formula {}, {} bits, range {}:{}",
                                       name(sum.spec.method), name(sum.spec.formula),
                                       sum.spec.width, sum.range.low, sum.range.high)) +
         summaryRow("  work", work) + summaryRow("  remaining", describeGaps(sum.gaps));
}

std::string workRow(const Work& work, const std::string& who) {
  return summaryRow(fmt::format("{:>8}", percent(work.fraction)),
                    fmt::format("{}: {}", who, counted(work.records, "range")));
}

std::string describeDevice(const StoredDevice& device) {
  const std::string what = device.isGpu()
                               ? fmt::format("GPU {} ({})", device.info.name, device.info.uuid)
                               : fmt::format("CPU {}", device.info.name);
  return printable(fmt::format("host {}, rank {}, {}{}", device.host, device.rank, what,
                               device.computedWrongly() ? ", which COMPUTED WRONGLY" : ""));
}

std::string describeHost(const HostStatus& host) {
  std::string text = "host " + host.name;
  if (host.inSum[0] && host.inSum[1]) {
    text += ", in both sums";
  } else if (host.inSum[1]) {
    text += ", in the second sum";
  }
  if (!host.saved.empty()) text += ", last saved at " + host.saved;
  return printable(text + (host.computedWrongly ? ", which COMPUTED WRONGLY" : ""));
}

std::string hostRows(const RunStatus& status) {
  std::string text = summaryRow("hosts", std::to_string(status.hosts.size()));
  Work rest = status.bySeveralDevices;
  for (std::size_t place = 0; place < status.hosts.size(); ++place) {
    const HostStatus& host = status.hosts[place];
    if (place < kMostHostsShown) {
      text += workRow(host.work, describeHost(host));
    } else {
      rest += host.work;
    }
  }
  return rest.records == 0 ? text : text + workRow(rest, "other hosts, or several together");
}

// Those that computed wrongly come first, then those that did most.
std::string deviceRows(const StoredRun& run, const RunStatus& status) {
  std::vector<std::size_t> order(run.devices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    return std::pair(run.devices[i].computedWrongly(), status.byDevice[i].fraction);
  });
  std::string text = summaryRow("devices", std::to_string(order.size()));
  Work rest = status.bySeveralDevices;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Work& work = status.byDevice[order[place]];
    if (place < kMostDevicesShown) {
      text += workRow(work, describeDevice(run.devices[order[place]]));
    } else {
      rest += work;
    }
  }
  return rest.records == 0 ? text : text + workRow(rest, "other devices, or several together");
}

Certificate certificateOf(const StoredRun& run) {
  return run.conflict() ? Certificate() : run.certificate();
}

std::string resultRows(const Certificate& certificate, Method method) {
  std::string text;
  if (certificate.complete || certificate.selfCheck.has_value())
    text = selfCheckRow(certificate.selfCheck, method);
  if (certificate.verified)
    text += summaryRow("verification", describeAgreement(*certificate.verified));
  if (!certificate.complete || certificate.failedCheck()) return text;
  if (certificate.hash) return text + summaryRow("hash", std::to_string(*certificate.hash));
  return text + summaryRow("digits", certificate.digits.value_or(
                                         "not certified: the run's command will repeat it wider"));
}

constexpr int kStatusSchema = 1;

Json sumOrNull(const std::optional<SumInFiles>& sum, const SumStatus& status) {
  if (!sum) return nullptr;
  const Share& total = sum->total;
  return {{"position", exact(sum->spec.position)},
          {"formula", name(sum->spec.formula)},
          {"width", sum->spec.width},
          {"range", rangeObject(sum->range)},
          {"sum", total.sum.hex()},
          {"error", exact(total.sum.error())},
          {"twin", twinOrNull(total, sum->spec.method)},
          {"summands", exact(total.count)},
          {"remaining", gapsOrNull(sum)},
          {"fraction_done", status.done},
          {"fraction_unplanned", status.unplanned},
          {"files",
           {{"finished", status.finishedFiles},
            {"begun", status.begunFiles},
            {"untouched", status.untouchedFiles}}}};
}

Json startList(const std::vector<Start>& starts) {
  Json list = Json::array();
  for (const Start& start : starts)
    list.push_back({{"version", start.version}, {"date", start.date}});
  return list;
}

Json hostList(const RunStatus& status) {
  Json list = Json::array();
  for (const HostStatus& host : status.hosts) {
    list.push_back({{"host", host.name},
                    {"fraction", host.work.fraction},
                    {"first", host.inSum[0]},
                    {"second", host.inSum[1]},
                    {"saved", host.saved.empty() ? Json() : Json(host.saved)},
                    {"computed_wrongly", host.computedWrongly}});
  }
  return list;
}

Json rejectedList(const StoredRun& run) {
  Json list = Json::array();
  for (const RejectedFile& file : run.rejected) {
    list.push_back({{"file", file.path}, {"reason", file.reason}});
  }
  return list;
}

Json unfinishedList(const StoredRun& run) {
  Json list = Json::array();
  for (const std::size_t file : unfinishedFiles(run)) list.push_back(run.files[file].path);
  return list;
}

Json storedWorkerList(const StoredRun& run, const RunStatus& status) {
  Json list = Json::array();
  for (std::size_t i = 0; i < run.devices.size(); ++i) {
    const StoredDevice& device = run.devices[i];
    Json entry = deviceJson(device);
    entry.erase("threads");  // a checkpoint does not store them
    entry.update({{"units", status.byDevice[i].records},
                  {"fraction", status.byDevice[i].fraction},
                  {"computed_wrongly", device.computedWrongly()}});
    list.push_back(entry);
  }
  return list;
}

}  // namespace

std::string statusInWords(const StoredRun& run, const RunStatus& status) {
  std::string text = positionRow(run.position, run.hash);
  text += summaryRow("count", std::to_string(run.count));
  if (run.part) {
    text += summaryRow("part", fmt::format("{} of {}", run.part->index, run.part->count));
  }
  text += summaryRow("progress", describeProgress(run, status));
  text += summaryRow("time", describeTime(run, status));
  text += startRow(run.starts);
  if (run.first) text += sumRows("first sum", *run.first, status.sums[0]);
  if (run.second) text += sumRows("second sum", *run.second, status.sums[1]);
  text += summaryRow("audited", percent(status.audited.fraction));
  text += hostRows(status);
  // With a device each, many hosts would be listed twice.
  if (status.hosts.size() == 1 || run.devices.size() > status.hosts.size()) {
    text += deviceRows(run, status);
  }
  std::string files = std::to_string(run.files.size());
  if (!run.rejected.empty()) files += fmt::format(", and {} LEFT OUT", run.rejected.size());
  return text + resultRows(certificateOf(run), run.method) + summaryRow("files", files);
}

Json statusAsJson(const StoredRun& run, const RunStatus& status) {
  const Certificate certificate = certificateOf(run);
  return {{"schema", kStatusSchema},
          {"position", exact(run.position)},
          {"count", run.count},
          {"method", name(run.method)},
          {"formula", name(run.formula)},
          {"part", partOrNull(run.part)},
          {"finished", run.finished()},
          {"complete", certificate.complete},
          {"digits", valueOrNull(certificate.digits)},
          {"up_to", upToOrNull(run.position, run.hash)},
          {"hash", exactOrNull(certificate.hash)},
          {"self_check", valueOrNull(certificate.selfCheck)},
          {"verified", valueOrNull(certificate.verified)},
          {"audit_owed", run.auditOwed()},
          {"fraction_done", status.done.fraction},
          {"fraction_audited", status.audited.fraction},
          {"seconds", {{"compute", run.seconds}, {"left", valueOrNull(status.secondsLeft)}}},
          {"starts", startList(run.starts)},
          {"first", sumOrNull(run.first, status.sums[0])},
          {"second", sumOrNull(run.second, status.sums[1])},
          {"workers", storedWorkerList(run, status)},
          {"hosts", hostList(status)},
          {"files", run.files.size()},
          {"unfinished", unfinishedList(run)},
          {"left_out", rejectedList(run)},
          {"missing", missingOrNull(run)}};
}

}  // namespace bbp::app

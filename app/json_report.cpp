#include "app/json_report.h"

#include <nlohmann/json.hpp>

namespace bbp::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

// Many readers keep numbers in doubles, so integers that can pass 2^53 are strings.
std::string exact(std::uint64_t value) { return std::to_string(value); }

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json(nullptr);
}

Json rangeOrNull(const Outcome& outcome) {
  if (!outcome.isShare()) return nullptr;
  const Range range = outcome.result.range;
  return {{"low", exact(range.low)}, {"high", exact(range.high)}};
}

Json partOrNull(const std::optional<Part>& part) {
  if (!part) return nullptr;
  return {{"index", part->index}, {"count", part->count}};
}

Json auditCounts(const Result& result) {
  return {{"ranges", result.rangesAudited},
          {"repaired", result.rangesRepaired},
          {"disputed", result.disputed}};
}

Json workerList(const std::vector<WorkerReport>& workers) {
  Json list = Json::array();
  for (const WorkerReport& worker : workers) {
    const bool isGpu = worker.device.kind == DeviceKind::kGpu;
    list.push_back({{"rank", worker.rank},
                    {"host", worker.host},
                    {"kind", isGpu ? "gpu" : "cpu"},
                    {"name", worker.device.name},
                    {"uuid", isGpu ? Json(worker.device.uuid) : Json(nullptr)},
                    {"threads", worker.device.threads},
                    {"units", worker.units},
                    {"retired", worker.retired}});
  }
  return list;
}

}  // namespace

std::string jsonReport(const Outcome& outcome) {
  const Result& result = outcome.result;
  const Json report = {
      {"schema", kSchema},
      {"position", exact(result.job.position)},
      {"digits", valueOrNull(result.digits)},
      {"complete", result.complete},
      {"stopped", result.stopped},
      {"range", rangeOrNull(outcome)},
      {"part", partOrNull(outcome.options.request.part)},
      {"second", outcome.options.request.second},
      {"sum", result.share.sum.hex()},
      {"error", exact(result.share.sum.error())},
      {"summands", exact(result.share.count)},
      {"method", name(result.job.method)},
      {"formula", name(result.job.formula)},
      {"arithmetic", name(result.job.arithmetic)},
      {"verified", valueOrNull(result.verified)},
      {"matches_expected", valueOrNull(outcome.matchesExpected())},
      {"audit", auditCounts(result)},
      {"ranks", result.ranks},
      {"seconds", {{"compute", result.computeSeconds}, {"total", outcome.totalSeconds}}},
      {"workers", workerList(result.workers)}};
  // A host's name need not be UTF-8, and must not cost a finished run its result.
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bbp::app

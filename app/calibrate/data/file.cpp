// Writing and reading stand side by side, since they share the keys.
#include "app/calibrate/data/file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <concepts>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/data/json_field.h"
#include "bbp/checkpoint/format.h"
#include "bbp/devices/device_json.h"
#include "bbp/util/text.h"

namespace bbp::calibration {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned kSchema = 1;
constexpr const char* kKind = "calibration";

Json orNull(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? Json(*value) : Json();
}
template <std::integral Integer>
Json orNull(const std::optional<Integer>& value) {
  return value ? Json(*value) : Json();
}
Json orNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

nlohmann::json parse(std::istream&& stream) {
  if ((stream >> std::ws).eof()) throw std::runtime_error("it is empty");
  try {
    return nlohmann::json::parse(stream.seekg(0));
  } catch (const nlohmann::json::exception& error) {
    const std::string message = error.what();  // like "[json.exception.parse_error.101] ..."
    throw std::runtime_error("it is not JSON: " +
                             printable(message.substr(message.find(' ') + 1, kMostNameBytes)));
  }
}

// The keys that each result repeats.
Json identityOf(const Device& device) {
  const Json all = deviceJson(device);
  Json json;
  for (const char* key : {"host", "rank", "name", "uuid"}) json[key] = all.at(key);
  json["pci"] = orNull(device.pci);
  return json;
}

Json write(const Link& link) {
  return {{"generation", orNull(link.generation)},
          {"max_generation", orNull(link.maxGeneration)},
          {"width", orNull(link.width)},
          {"max_width", orNull(link.maxWidth)}};
}

Link readLink(const JsonField& field) {
  return {.generation = field.added("generation").wholeOrNothing<unsigned>(),
          .maxGeneration = field.added("max_generation").wholeOrNothing<unsigned>(),
          .width = field.added("width").wholeOrNothing<unsigned>(),
          .maxWidth = field.added("max_width").wholeOrNothing<unsigned>()};
}

Json write(const ErrorCounts& errors) {
  Json json;
  for (const CounterFacts& facts : kCounters) {
    json[std::string(facts.key)] = orNull(errors.*facts.count);
  }
  json["xids"] = errors.xids;
  return json;
}

ErrorCounts readErrors(const JsonField& field) {
  ErrorCounts errors;
  for (const CounterFacts& facts : kCounters) {
    errors.*facts.count = field.added(std::string(facts.key)).wholeOrNothing<std::uint64_t>();
  }
  if (const JsonField xids = field.added("xids"); !xids.isNull()) {
    for (const JsonField& xid : xids.items()) errors.xids.push_back(xid.whole<unsigned>());
  }
  return errors;
}

Json write(const Device& device) {
  Json json = identityOf(device);
  json.update(deviceJson(device));
  json["peaks"] = {{"bytes", orNull(device.peaks.bytes)},
                   {"fp32", orNull(device.peaks.fp32)},
                   {"tensor", orNull(device.peaks.tensor)}};
  json["driver"] = orNull(device.board.driver);
  json["vbios"] = orNull(device.board.vbios);
  json["serial"] = orNull(device.board.serial);
  json["power_limit_watts"] = orNull(device.board.powerLimitWatts);
  json["link"] = write(device.link);
  json["errors_before"] = write(device.errorsBefore);
  json["errors_after"] = write(device.errorsAfter);
  return json;
}

Device readDevice(const JsonField& field) {
  const std::string kind = field["kind"].text();
  if (kind != "gpu" && kind != "cpu") field["kind"].refuse(R"(is neither "gpu" nor "cpu")");
  const JsonField peaks = field["peaks"];
  const DeviceInfo info{.kind = kind == "gpu" ? DeviceKind::kGpu : DeviceKind::kCpu,
                        .name = field["name"].text(),
                        .uuid = field["uuid"].textOrEmpty(),
                        .threads = field["threads"].whole<int>()};
  return {{field["rank"].whole<int>(), field["host"].text(), info},
          field["pci"].textOrEmpty(),
          {.bytes = peaks["bytes"].amountOrNothing(),
           .fp32 = peaks["fp32"].amountOrNothing(),
           .tensor = peaks["tensor"].amountOrNothing()},
          {.driver = field.added("driver").textOrEmpty(),
           .vbios = field.added("vbios").textOrEmpty(),
           .serial = field.added("serial").textOrEmpty(),
           .powerLimitWatts = field.added("power_limit_watts").amountOrNothing()},
          readLink(field.added("link")),
          readErrors(field.added("errors_before")),
          readErrors(field.added("errors_after"))};
}

Json write(const Telemetry& telemetry) {
  return {{"megahertz", orNull(telemetry.megahertz)},
          {"memory_megahertz", orNull(telemetry.memoryMegahertz)},
          {"watts", orNull(telemetry.watts)},
          {"celsius", orNull(telemetry.celsius)},
          {"power_capped_seconds", orNull(telemetry.powerCappedSeconds)},
          {"throttled_seconds", orNull(telemetry.throttledSeconds)}};
}

Telemetry readTelemetry(const JsonField& field) {
  return {.megahertz = field["megahertz"].amountOrNothing(),
          .memoryMegahertz = field["memory_megahertz"].amountOrNothing(),
          .watts = field["watts"].amountOrNothing(),
          .celsius = field["celsius"].amountOrNothing(),
          .powerCappedSeconds = field["power_capped_seconds"].amountOrNothing(),
          .throttledSeconds = field["throttled_seconds"].amountOrNothing()};
}

Json write(const std::vector<Sample>& samples) {
  Json list = Json::array();
  for (const auto [at, rate] : samples) {
    if (std::isfinite(at) && std::isfinite(rate)) list.push_back({at, rate});
  }
  return list;
}

std::vector<Sample> readSamples(const JsonField& field) {
  std::vector<Sample> samples;
  for (const JsonField& item : field.items()) {
    const std::vector<JsonField> pair = item.items();
    if (pair.size() != 2) item.refuse("is not a pair of a time and a rate");
    samples.push_back({pair[0].amount(), pair[1].amount()});
  }
  return samples;
}

CheckStatus readVerdict(const JsonField& field) {
  for (int number = 0; number <= static_cast<int>(CheckStatus::kWrong); ++number) {
    const auto verdict = static_cast<CheckStatus>(number);
    if (field.text() == name(verdict)) return verdict;
  }
  field.refuse("is not a known verdict");
}

Json write(const Row& row, const Json& identity, const std::optional<double>& sustained) {
  Json json = {{"device", row.device}};
  json.update(identity);
  json.update({{"workload", row.workload},
               {"variant", orNull(row.variant)},
               {"size", std::to_string(row.size)},
               {"revision", row.revision},
               {"unit", row.unit},
               {"rate", orNull(row.rate)},
               {"burst_rate", orNull(row.burstRate)},
               {"sustained_rate", orNull(sustained)},
               {"spread", orNull(row.spread)},
               {"peak", orNull(row.peak)},
               {"share_of_peak", orNull(shareOfPeak(row))},
               {"intensity", orNull(row.intensity)},
               {"coverage", orNull(row.coverage)},
               {"checks", row.checks},
               {"telemetry", write(row.telemetry)},
               {"verdict", name(row.verdict)},
               {"reason", orNull(row.reason)}});
  json["samples"] = write(row.samples);
  return json;
}

Row readRow(const JsonField& field) {
  return {.device = field["device"].whole<std::size_t>(),
          .workload = field["workload"].text(),
          .variant = field["variant"].textOrEmpty(),
          .size = field["size"].whole<std::uint64_t>(),
          .unit = field["unit"].text(),
          .rate = field["rate"].amountOrNothing(),
          .burstRate = field["burst_rate"].amountOrNothing(),
          .spread = field["spread"].amountOrNothing(),
          .peak = field["peak"].amountOrNothing(),
          .intensity = field["intensity"].amountOrNothing(),
          .samples = readSamples(field["samples"]),
          .checks = field["checks"].whole<std::uint64_t>(),
          .telemetry = readTelemetry(field["telemetry"]),
          .verdict = readVerdict(field["verdict"]),
          .reason = field["reason"].textOrEmpty(),
          .revision = field.added("revision").wholeOrNothing<unsigned>().value_or(0),
          .coverage = field.added("coverage").amountOrNothing()};
}

void checkKindAndSchema(const nlohmann::json& json) {
  if (!json.contains("kind") || json["kind"] != kKind) {
    throw std::runtime_error(
        fmt::format("it is {}, not a calibration from `bbppi calibrate`",
                    json.contains("digits") ? "the result of a run" : "some other JSON"));
  }
  const JsonField field = JsonField(json)["schema"];
  const auto schema = field.whole<std::uint64_t>();
  if (schema == 0) field.refuse("is 0, which no release writes");
  if (schema > kSchema) {
    throw std::runtime_error(fmt::format(
        "it has schema {}, from a newer release; this one reads up to {}", schema, kSchema));
  }
}

// Without this, an entry that someone deletes would pass its results on to the next.
std::vector<JsonField> numberedItems(const JsonField& list, const std::string& key) {
  std::vector<JsonField> items = list.items();
  for (std::size_t place = 0; place < items.size(); ++place) {
    const JsonField number = items[place][key];
    if (number.whole<std::size_t>() == place) continue;
    number.refuse(fmt::format("is not {}: the list must count up from 0", place));
  }
  return items;
}

Calibration readCalibration(const nlohmann::json& json) {
  checkKindAndSchema(json);
  const JsonField root(json);
  Calibration read;
  read.version = root["version"].text();
  read.started = root["started"].text();
  read.tolerance = root["tolerance"].amount();
  read.sustainedSeconds = root["sustained_seconds"].amountOrNothing();
  if (const JsonField finished = root.added("finished"); !finished.isNull()) {
    read.finished = finished.flag();
  }
  for (const JsonField& rank : numberedItems(root["ranks"], "rank")) {
    read.hosts.push_back(rank["host"].text());
  }
  for (const JsonField& device : numberedItems(root["devices"], "device")) {
    read.devices.push_back(readDevice(device));
  }
  for (const JsonField& result : root["results"].items()) {
    const Row& row = read.rows.emplace_back(readRow(result));
    if (row.device < read.devices.size()) continue;
    result["device"].refuse(fmt::format("is {}, which is not among the devices", row.device));
  }
  for (const JsonField& item : root["problems"].items()) read.problems.push_back(item.text());
  for (const JsonField& item : root["warnings"].items()) read.warnings.push_back(item.text());
  return read;
}

// Opening a FIFO could wait for ever, so it looks first.
std::ifstream openRegularFile(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error == std::errc::no_such_file_or_directory) throw std::runtime_error("it does not exist");
  if (error) throw std::runtime_error(error.message());
  if (is_directory(status)) throw std::runtime_error("it is a folder");
  if (!is_regular_file(status)) throw std::runtime_error("it is not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::generic_category().message(errno));
  return file;
}

}  // namespace

std::string toJson(const Calibration& calibration) {
  Json json = {{"schema", kSchema},
               {"kind", kKind},
               {"version", calibration.version},
               {"started", calibration.started},
               {"tolerance", calibration.tolerance},
               {"sustained_seconds", orNull(calibration.sustainedSeconds)},
               {"finished", calibration.finished},
               {"gpus_tested", gpusTested(calibration)},
               {"verdict", name(calibration.verdict())},
               {"problems", calibration.problems},
               {"warnings", calibration.warnings},
               {"ranks", Json::array()},
               {"devices", Json::array()},
               {"results", Json::array()}};
  for (const std::string& host : calibration.hosts) {
    json["ranks"].push_back({{"rank", json["ranks"].size()}, {"host", host}});
  }
  for (const Device& device : calibration.devices) {
    Json entry = {{"device", json["devices"].size()}};
    entry.update(write(device));
    json["devices"].push_back(std::move(entry));
  }
  for (const Row& row : calibration.rows) {
    json["results"].push_back(write(row, identityOf(calibration.devices.at(row.device)),
                                    sustainedRate(calibration, row)));
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

Calibration fromJson(std::string_view text) {
  return readCalibration(parse(std::istringstream(std::string(text))));
}

Calibration loadCalibration(const std::string& path) {
  try {
    return readCalibration(parse(openRegularFile(path)));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read the calibration {}: {}", path, error.what()));
  }
}

nlohmann::json rowToJson(const Row& row) { return write(row, Json::object(), std::nullopt); }
Row rowFromJson(const nlohmann::json& json) { return readRow(JsonField(json)); }
nlohmann::json deviceToJson(const Device& device) { return write(device); }
Device deviceFromJson(const nlohmann::json& json) { return readDevice(JsonField(json)); }

}  // namespace bbp::calibration

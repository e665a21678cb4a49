#include "app/calibrate/report/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "app/calibrate/data/calibration.h"
#include "bbp/util/text.h"

namespace bbp::calibration {
namespace {

struct Field {
  std::string heading;
  std::string cell;
};

// Some spreadsheets trim a cell before they look at it.
bool startsFormula(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(' ');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(cell[first]) != std::string_view::npos;
}

std::string text(std::string_view raw) {
  std::string cell = printable(raw, "\t\r\n");
  if (startsFormula(cell)) cell.insert(cell.begin(), '\'');
  // Spreadsheets may split at semicolons and tabs too.
  if (cell.find_first_of(",\"\r\n;\t") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string number(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? fmt::format("{}", *value) : "";
}

template <class Integer>
std::string whole(const std::optional<Integer>& value) {
  return value ? std::to_string(*value) : "";
}

// Scripts count the columns, so new ones go last.
std::vector<Field> fieldsOf(const Calibration& calibration, const Row& row, const Device& device) {
  std::vector<Field> fields{{"device", std::to_string(row.device)},
                            {"host", text(device.host)},
                            {"rank", std::to_string(device.rank)},
                            {"name", text(device.info.name)},
                            {"uuid", text(device.info.uuid)},
                            {"pci", text(device.pci)},
                            {"workload", text(row.workload)},
                            {"variant", text(row.variant)},
                            {"size", std::to_string(row.size)},
                            {"unit", text(row.unit)},
                            {"rate", number(row.rate)},
                            {"burst_rate", number(row.burstRate)},
                            {"sustained_rate", number(sustainedRate(calibration, row))},
                            {"spread", number(row.spread)},
                            {"peak", number(row.peak)},
                            {"share_of_peak", number(shareOfPeak(row))},
                            {"checks", std::to_string(row.checks)},
                            {"megahertz", number(row.telemetry.megahertz)},
                            {"memory_megahertz", number(row.telemetry.memoryMegahertz)},
                            {"watts", number(row.telemetry.watts)},
                            {"celsius", number(row.telemetry.celsius)},
                            {"power_capped_seconds", number(row.telemetry.powerCappedSeconds)},
                            {"throttled_seconds", number(row.telemetry.throttledSeconds)},
                            {"verdict", text(name(row.verdict))},
                            {"reason", text(row.reason)},
                            {"revision", std::to_string(row.revision)},
                            {"driver", text(device.board.driver)},
                            {"vbios", text(device.board.vbios)},
                            {"serial", text(device.board.serial)},
                            {"power_limit_watts", number(device.board.powerLimitWatts)},
                            {"link_generation", whole(device.link.generation)},
                            {"link_max_generation", whole(device.link.maxGeneration)},
                            {"link_width", whole(device.link.width)},
                            {"link_max_width", whole(device.link.maxWidth)},
                            {"xids", fmt::to_string(fmt::join(device.errorsAfter.xids, " "))}};
  for (const CounterFacts& facts : kCounters) {
    fields.push_back(
        {fmt::format("{}_before", facts.key), whole(device.errorsBefore.*facts.count)});
    fields.push_back({fmt::format("{}_after", facts.key), whole(device.errorsAfter.*facts.count)});
  }
  return fields;
}

std::string lineOf(const std::vector<Field>& fields, std::string Field::* member) {
  std::string line;
  for (const Field& field : fields) line.append(field.*member).push_back(',');
  line.back() = '\n';
  return line;
}

}  // namespace

std::string toCsv(const Calibration& calibration) {
  std::string csv = lineOf(fieldsOf(calibration, Row(), Device()), &Field::heading);
  for (const Row& row : calibration.rows) {
    csv += lineOf(fieldsOf(calibration, row, calibration.devices.at(row.device)), &Field::cell);
  }
  return csv;
}

}  // namespace bbp::calibration

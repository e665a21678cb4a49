#include "app/calibrate/report/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/report/phrases.h"
#include "app/calibrate/report/series.h"

namespace bbp::calibration {
namespace {

struct Cell {
  std::string_view heading;
  std::string text;
  bool numeric = true;
};

Cell words(std::string_view heading, std::string text) { return {heading, std::move(text), false}; }

std::string rate(const std::optional<double>& value) { return value ? prefixed(*value) : ""; }

std::string rounded(const std::optional<double>& value) {
  return value ? fmt::format("{:.0f}", *value) : "";
}

std::string percent(const std::optional<double>& share, int decimals) {
  return share ? fmt::format("{:.{}f}%", 100 * *share, decimals) : "";
}

std::string seconds(const std::optional<double>& value) {
  return value ? fmt::format("{:.{}f} s", *value, *value < 99.95 ? 1 : 0) : "";
}

std::vector<Cell> identityCells(const Device& device) {
  return {words("host", device.host),
          {"rank", std::to_string(device.rank)},
          words("name", modelOf(device.info)),
          words("UUID", device.info.uuid),
          words("PCI", device.pci)};
}

// "gen 5 x16"
std::string linkOf(std::optional<unsigned> generation, std::optional<unsigned> width) {
  const std::string lanes = width ? fmt::format("x{}", *width) : "";
  return generation ? fmt::format("gen {}{}{}", *generation, width ? " " : "", lanes) : lanes;
}

std::vector<Cell> boardCells(const Device& device) {
  const Board& board = device.board;
  return {words("driver", board.driver),
          words("VBIOS", board.vbios),
          words("serial", board.serial),
          {"power limit", board.powerLimitWatts ? rounded(board.powerLimitWatts) + " W" : ""},
          words("PCIe under load", linkOf(device.link.generation, device.link.width)),
          words("PCIe at most", linkOf(device.link.maxGeneration, device.link.maxWidth))};
}

// "7", or "7 (+2)" if two of them came during the calibration.
std::vector<Cell> errorCells(const Device& device) {
  constexpr std::array kHeadings{"ECC corr.",     "ECC uncorr.",  "rows corr.",   "rows uncorr.",
                                 "remap pending", "remap failed", "PCIe replays", "Xid events"};
  static_assert(kHeadings.size() == kCounters.size());
  std::vector<Cell> cells;
  for (const CounterFacts& facts : kCounters) {
    const Count count = latestCount(device, facts);
    const std::uint64_t added = addedCount(device, facts).value_or(0);
    std::string text = count ? std::to_string(*count) : "";
    if (added > 0) text += fmt::format(" (+{})", added);
    cells.push_back({kHeadings.at(cells.size()), std::move(text)});
  }
  cells.push_back(words("Xids", fmt::to_string(fmt::join(device.errorsAfter.xids, " "))));
  return cells;
}

std::vector<Cell> cellsOf(const Calibration& calibration, const Row& row) {
  const Device& device = calibration.devices.at(row.device);
  return {words("workload", row.label()),
          {"dev", std::to_string(row.device)},
          words("host", shortHost(device.host)),
          {"rank", std::to_string(device.rank)},
          {"burst", rate(row.burstRate)},
          {calibration.sustainedSeconds ? "sustained" : "median", rate(row.rate)},
          words("unit", row.rate || row.burstRate ? row.unit : ""),
          {"spread", percent(row.spread, 1)},
          {"peak", percent(shareOfPeak(row), 0)},
          {"MHz", rounded(row.telemetry.megahertz)},
          {"mem", rounded(row.telemetry.memoryMegahertz)},
          {"W", rounded(row.telemetry.watts)},
          {"C", rounded(row.telemetry.celsius)},
          {"capped", seconds(row.telemetry.powerCappedSeconds)},
          {"throttled", seconds(row.telemetry.throttledSeconds)},
          words("verdict", std::string(name(row.verdict)))};
}

void addLine(Grid& grid, std::vector<Cell> cells, bool failing) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i == grid.columns.size()) {
      grid.columns.push_back({std::string(cells[i].heading), cells[i].numeric, {}});
    }
    grid.columns[i].cells.push_back(std::move(cells[i].text));
  }
  grid.failing.push_back(failing);
}

Grid withoutEmptyColumns(Grid grid) {
  std::erase_if(grid.columns, [](const Column& column) {
    return std::ranges::all_of(column.cells, [](const std::string& cell) { return cell.empty(); });
  });
  return grid;
}

Grid lineForEachDevice(const Calibration& calibration,
                       std::vector<Cell> (*cellsOf)(const Device&)) {
  Grid grid;
  for (const Device& device : calibration.devices) {
    std::vector<Cell> cells = cellsOf(device);
    cells.insert(cells.begin(), {"dev", std::to_string(grid.failing.size())});
    addLine(grid, std::move(cells), false);
  }
  for (const Row& row : calibration.rows) {
    if (failed(row)) grid.failing.at(row.device) = true;
  }
  grid = withoutEmptyColumns(std::move(grid));
  return grid.columns.size() > 1 ? grid : Grid();
}

void addPeers(Overview& overview, const std::string& title, const Peers& peers, double tolerance) {
  const std::optional<double> middle = peers.medianRate();
  const double low = middle.value_or(0) * (1 - tolerance / 2);
  std::vector<double> rates;
  std::size_t failures = 0;
  for (const Row* row : peers.rows) {
    if (row->isSound()) rates.push_back(row->rate.value());
    failures += failed(*row) ? 1U : 0U;
    if (failed(*row) || row->rate.value_or(low) < low) overview.notable.push_back(*row);
  }
  addLine(overview.workloads,
          {words("workload", title),
           words("model", peers.model),
           {"devices", std::to_string(peers.rows.size())},
           {"lowest", middle ? prefixed(std::ranges::min(rates)) : ""},
           {"median", middle ? prefixed(*middle) : ""},
           {"highest", middle ? prefixed(std::ranges::max(rates)) : ""},
           words("unit", peers.rows.front()->unit),
           {"failed", std::to_string(failures)}},
          failures > 0);
}

}  // namespace

Grid deviceGrid(const Calibration& calibration) {
  return lineForEachDevice(calibration, identityCells);
}
Grid boardGrid(const Calibration& calibration) {
  return lineForEachDevice(calibration, boardCells);
}
Grid errorGrid(const Calibration& calibration) {
  return lineForEachDevice(calibration, errorCells);
}

Grid resultGrid(const Calibration& calibration) {
  Grid grid;
  for (const Row& row : calibration.rows) {
    if (row.verdict != CheckStatus::kSkipped) addLine(grid, cellsOf(calibration, row), failed(row));
  }
  return withoutEmptyColumns(std::move(grid));
}

Overview overviewOf(const Calibration& calibration) {
  Overview overview;
  for (const Series& series : seriesOf(calibration)) {
    for (const Peers& peers : series.models) {
      addPeers(overview, series.title, peers, calibration.tolerance);
    }
  }
  std::ranges::stable_sort(overview.notable, std::greater{}, &Row::verdict);
  return overview;
}

}  // namespace bbp::calibration

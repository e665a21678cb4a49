#include "app/calibrate/report/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "app/calibrate/report/grid.h"
#include "app/calibrate/report/phrases.h"
#include "bbp/util/text.h"

namespace bbp::calibration {
namespace {

constexpr std::size_t kScreenWidth = 120;

std::size_t widthOf(const Column& column) {
  std::size_t width = column.heading.size();
  for (const std::string& cell : column.cells) width = std::max(width, cell.size());
  return width;
}

// An empty cell shows a dash, so that it is not taken for a gap between columns.
std::string padded(const std::string& cell, const Column& column, std::size_t width) {
  const std::string text = cell.empty() ? "-" : printable(cell);
  return column.numeric ? fmt::format("{:>{}}", text, width) : fmt::format("{:<{}}", text, width);
}

// With an empty line after it.
std::string laidOut(const Grid& grid) {
  if (grid.columns.empty()) return "";
  std::vector<std::size_t> widths(grid.columns.size());
  std::ranges::transform(grid.columns, widths.begin(), widthOf);
  const std::size_t roomy = std::accumulate(widths.begin(), widths.end(), 2 * (widths.size() - 1));
  const char* const gap = roomy <= kScreenWidth ? "  " : " ";

  std::string text;
  for (std::size_t line = 0; line <= grid.failing.size(); ++line) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const Column& column = grid.columns[i];
      text += padded(line == 0 ? column.heading : column.cells[line - 1], column, widths[i]) + gap;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text + '\n';
}

// Breaks the line at spaces.
std::string wrapped(std::string line) {
  std::string text;
  while (line.size() > kScreenWidth) {
    const std::size_t space = line.rfind(' ', kScreenWidth);
    if (space == std::string::npos || space <= 2) break;
    text += line.substr(0, space) + '\n';
    line.replace(0, space, 1, ' ');
  }
  return text + line + '\n';
}

// `grid` has a line for each device.
Grid linesOfDevices(Grid grid, const std::set<std::size_t>& devices) {
  for (Column& column : grid.columns) {
    std::vector<std::string> cells;
    for (const std::size_t device : devices) cells.push_back(column.cells[device]);
    column.cells = std::move(cells);
  }
  grid.failing.resize(devices.size());
  return grid;
}

// The given devices, and all rows of `calibration`.
std::string inDetail(const Calibration& calibration, const std::set<std::size_t>& devices) {
  std::string text;
  for (const auto gridOf : {deviceGrid, boardGrid, errorGrid}) {
    text += laidOut(linesOfDevices(gridOf(calibration), devices));
  }
  return text + laidOut(resultGrid(calibration));
}

std::string inBrief(Calibration calibration) {
  constexpr std::size_t kMostNotable = 24;
  Overview overview = overviewOf(calibration);
  const std::size_t notable = overview.notable.size();
  calibration.rows = std::move(overview.notable);
  calibration.rows.resize(std::min(notable, kMostNotable));
  std::set<std::size_t> devices;
  for (const Row& row : calibration.rows) devices.insert(row.device);
  const std::string text =
      laidOut(overview.workloads) +
      fmt::format("Standing out: {}{}. --csv and --report give every result.\n\n",
                  counted(notable, "result"),
                  notable > kMostNotable ? fmt::format(", of which {} follow", kMostNotable) : "");
  return devices.empty() ? text : text + inDetail(calibration, devices);
}

}  // namespace

std::string toTable(const Calibration& calibration) {
  constexpr std::size_t kMostDevicesInDetail = 4;
  std::set<std::size_t> all;
  for (std::size_t device = 0; device < calibration.devices.size(); ++device) all.insert(device);
  std::string text =
      all.size() <= kMostDevicesInDetail ? inDetail(calibration, all) : inBrief(calibration);
  for (const std::string& skip : skipsOf(calibration)) {
    text += wrapped("Skipped " + printable(skip));
  }
  return text + "Verdict: " + summaryOf(calibration) + '\n';
}

}  // namespace bbp::calibration

#include "app/calibrate/report/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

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

}  // namespace

std::string toTable(const Calibration& calibration) {
  std::string text = laidOut(deviceGrid(calibration)) + laidOut(boardGrid(calibration)) +
                     laidOut(errorGrid(calibration)) + laidOut(resultGrid(calibration));
  for (const std::string& skip : skipsOf(calibration)) {
    text += wrapped("Skipped " + printable(skip));
  }
  return text + "Verdict: " + summaryOf(calibration) + '\n';
}

}  // namespace bbp::calibration

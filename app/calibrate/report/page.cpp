#include "app/calibrate/report/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/calibrate/report/charts.h"
#include "app/calibrate/report/drawing.h"
#include "app/calibrate/report/grid.h"
#include "app/calibrate/report/page_head.h"
#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

constexpr std::size_t kMostOpenItems = 8;
constexpr std::size_t kMostOpenLines = 1000;  // a browser is slow to lay out a longer table

std::string paragraph(std::string_view text) { return "<p>" + html(text) + "</p>\n"; }

std::string folded(const std::string& summary, const std::string& markup) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", summary, markup);
}

std::string card(const std::string& title, const std::string& markup) {
  return fmt::format("<section><h3>{}</h3>\n{}</section>\n", html(title), markup);
}

std::string htmlList(const std::vector<std::string>& items, std::string_view lead) {
  std::string open;
  std::string rest;
  for (std::size_t i = 0; i < items.size(); ++i) {
    (i < kMostOpenItems ? open : rest) += fmt::format("<li>{} {}</li>\n", lead, html(items[i]));
  }
  std::string markup = open.empty() ? "" : "<ul>" + open + "</ul>\n";
  if (rest.empty()) return markup;
  return markup +
         folded(fmt::format("{} more", items.size() - kMostOpenItems), "<ul>" + rest + "</ul>\n");
}

std::string failures(const Calibration& calibration, CheckStatus verdict) {
  std::vector<std::string> items;
  for (const Row& row : calibration.rows) {
    if (row.verdict != verdict) continue;
    const Device& device = calibration.devices.at(row.device);
    items.push_back(fmt::format("{} on device {} (host {}, rank {}{}): {}", row.label(), row.device,
                                device.host, device.rank,
                                device.pci.empty() ? "" : ", " + device.pci, row.reason));
  }
  return htmlList(items, fmt::format("<b class=\"bad\">{}</b>", name(verdict)));
}

// Only a pass of GPUs is green.
const char* toneOf(const Calibration& calibration) {
  if (calibration.verdict() > CheckStatus::kOk) return " bad";
  return gpusTested(calibration) == 0 ? " partial" : "";
}

std::string results(const Calibration& calibration) {
  std::string run = fmt::format(
      "Started {}, with bbppi {} on {}. Tolerance {:.3g}%.", calibration.started,
      calibration.version, counted(calibration.hosts.size(), "rank"), 100 * calibration.tolerance);
  if (const auto seconds = calibration.sustainedSeconds) {
    run += fmt::format(" Each workload was sustained for {:g} s.", *seconds);
  }
  std::string markup = paragraph(run);
  markup += fmt::format("<div class=\"verdict{}\">Verdict: {}</div>\n", toneOf(calibration),
                        html(summaryOf(calibration)));
  markup += htmlList(calibration.problems, "<b class=\"bad\">problem</b>");
  for (const auto verdict :
       {CheckStatus::kWrong, CheckStatus::kHung, CheckStatus::kDidNotRun, CheckStatus::kSlow}) {
    markup += failures(calibration, verdict);
  }
  return markup + htmlList(calibration.warnings, "<b>warning</b>") +
         htmlList(skipsOf(calibration), "<b>skipped</b>");
}

std::string captionOf(const Peers& peers, bool withModel) {
  const std::optional<double> rate = peers.medianRate();
  if (!rate) return "";
  std::string text = withModel ? peers.model + ": " : "";
  if (peers.rows.size() > 1) text += "median ";
  text += withUnit(*rate, peers.rows.front()->unit);
  const auto peaked =
      std::ranges::find_if(peers.rows, [](const Row* row) { return row->peak > 0; });
  if (!withModel && peaked != peers.rows.end()) {
    text += fmt::format(", {:.0f}% of peak", 100 * *rate / *(*peaked)->peak);
  }
  return paragraph(text);
}

std::string rates(const Calibration& calibration, const std::vector<Series>& all) {
  if (all.empty()) return "";
  std::string cards;
  for (const Series& series : all) {
    std::string captions;
    for (const Peers& peers : series.models) captions += captionOf(peers, series.models.size() > 1);
    cards += card(series.title,
                  captions + barsOf(calibration, series) + timelineOf(calibration, series));
  }
  return "<h2>Rates by device and over time</h2>\n" +
         paragraph(calibration.devices.size() == 1
                       ? "Grey reaches to the device's peak, where that is known."
                       : "A dashed line marks the median of a model, and any grey the peak. "
                         "Devices that failed are red, and carry their number.") +
         "<div class=\"cards\">\n" + cards + "</div>\n";
}

std::string rooflines(const Calibration& calibration, const std::vector<Series>& all) {
  std::set<std::string> models;
  for (const Device& device : calibration.devices) models.insert(modelOf(device.info));
  std::string cards;
  for (const std::string& model : models) {
    const std::string chart = rooflineOf(calibration, all, model);
    if (!chart.empty()) cards += card(model, chart);
  }
  const std::string heading = "<h2>Roofline</h2>\n";
  if (cards.empty()) {
    return heading + paragraph("No matrix product was measured, so there is none.");
  }
  return heading +
         paragraph(
             "Dots are the model's medians, and crosses are devices that failed. Solid roofs "
             "are peaks; the dashed one is measured.") +
         "<div class=\"cards wide\">\n" + cards + "</div>\n";
}

std::string tableOf(std::string_view heading, const Grid& grid) {
  if (grid.columns.empty()) return "";
  const auto cell = [](std::string_view tag, const Column& column, const std::string& text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, column.numeric ? " class=\"n\"" : "", html(text));
  };
  std::string table = "<div class=\"scroll\"><table>\n<tr>";
  for (const Column& column : grid.columns) table += cell("th", column, column.heading);
  for (std::size_t line = 0; line < grid.failing.size(); ++line) {
    table += grid.failing[line] ? "</tr>\n<tr class=\"bad\">" : "</tr>\n<tr>";
    for (const Column& column : grid.columns) table += cell("td", column, column.cells[line]);
  }
  table += "</tr>\n</table></div>\n";
  const std::size_t lines = grid.failing.size();
  return fmt::format("<h2>{}</h2>\n{}", heading,
                     lines > kMostOpenLines ? folded(counted(lines, "line"), table) : table);
}

}  // namespace

std::string toPage(const Calibration& calibration) {
  const std::vector<Series> all = seriesOf(calibration);
  return fmt::format(
      "{}<title>bbppi calibration: {}</title>\n</head>\n<body>\n<h1>bbppi calibration</h1>\n"
      "{}{}{}{}{}{}{}</body>\n</html>\n",
      kPageHead, headlineOf(calibration), results(calibration), rates(calibration, all),
      rooflines(calibration, all), tableOf("Devices", deviceGrid(calibration)),
      tableOf("Boards and links", boardGrid(calibration)),
      tableOf("Error counters", errorGrid(calibration)),
      tableOf("Results", resultGrid(calibration)));
}

}  // namespace bbp::calibration

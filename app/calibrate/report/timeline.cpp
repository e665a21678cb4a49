// Rate over time, thinned so that a long run of a large cluster still makes a light page.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "app/calibrate/report/charts.h"
#include "app/calibrate/report/drawing.h"
#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

constexpr std::size_t kMostPoints = 100;
constexpr std::size_t kMostLines = 64;  // of the healthy, and again of the failing
constexpr Box kTimelineBox{42, 8, kCardWidth - 26, 78};

// The lowest and the highest of each stretch, so that no dip is lost.
std::vector<Sample> pointsToDraw(std::span<const Sample> samples) {
  if (samples.size() <= kMostPoints) return {samples.begin(), samples.end()};
  constexpr std::size_t kStretches = kMostPoints / 2;
  std::vector<Sample> kept;
  for (std::size_t i = 0; i < kStretches; ++i) {
    const std::size_t begin = i * samples.size() / kStretches;
    const std::size_t end = (i + 1) * samples.size() / kStretches;
    const auto [low, high] =
        std::ranges::minmax_element(samples.subspan(begin, end - begin), {}, &Sample::rate);
    kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
  }
  return kept;
}

std::vector<const Row*> evenChoice(const std::vector<const Row*>& rows) {
  const std::size_t count = std::min(rows.size(), kMostLines);
  std::vector<const Row*> chosen;
  for (std::size_t i = 0; i < count; ++i) chosen.push_back(rows[i * rows.size() / count]);
  return chosen;
}

Plot timelinePlot(const std::vector<const Row*>& rows) {
  Sample most;
  for (const Row* row : rows) {
    for (const auto [at, rate] : row->samples) {
      most = {std::max(most.at, at), std::max(most.rate, rate)};
    }
  }
  return {kTimelineBox, Axis::upTo(most.at > 0 ? most.at : 1), Axis::upTo(most.rate)};
}

std::string drawTraces(const Calibration& calibration, const std::vector<const Row*>& rows,
                       const Plot& plot) {
  std::string shapes;
  std::vector<double> labelled;
  for (const Row* row : rows) {
    std::vector<Point> points;
    for (const auto [at, rate] : pointsToDraw(row->samples)) points.push_back(plot.at(at, rate));
    shapes += drawLine(points, failed(*row) ? "trace bad" : "trace", tipOf(calibration, *row));
    const Point label{points.back().x + 3, points.back().y};
    const auto isNear = [&](double y) { return std::abs(y - label.y) < 11; };
    if (!failed(*row) || std::ranges::any_of(labelled, isNear)) continue;
    shapes += drawText(label, "bad", std::to_string(row->device));
    labelled.push_back(label.y);
  }
  return shapes;
}

}  // namespace

std::string timelineOf(const Calibration& calibration, const Series& series) {
  std::vector<const Row*> healthy;
  std::vector<const Row*> failing;
  for (const Row* row : series.rows()) {
    if (!row->samples.empty()) (failed(*row) ? failing : healthy).push_back(row);
  }
  std::vector<const Row*> shown = evenChoice(healthy);
  for (const Row* row : evenChoice(failing)) shown.push_back(row);
  if (shown.empty()) return "";

  const Plot plot = timelinePlot(shown);
  std::string chart = picture({kCardWidth, kTimelineBox.bottom + 18}, series.title + " over time",
                              plot.drawAxes(" s") + drawTraces(calibration, shown, plot));
  const std::size_t all = healthy.size() + failing.size();
  if (shown.size() < all) chart += fmt::format("<p>Lines for {} of {}</p>\n", shown.size(), all);
  return chart;
}

}  // namespace bbp::calibration

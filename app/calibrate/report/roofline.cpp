// The matrix products of one model, under the limits of its memory and its arithmetic.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "app/calibrate/report/charts.h"
#include "app/calibrate/report/drawing.h"
#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

constexpr Box kBox{48, 22, 370, 262};
constexpr double kWidth = 560;
constexpr double kRooflineLabelPitch = 14;

struct Product {
  std::string title;
  double intensity = 0;
  double rate = 0;
};

struct Roofline {
  Peaks peaks;
  std::optional<double> measuredBytes;
  std::vector<Product> medians;
  std::vector<const Row*> failures;
};

// A logarithmic axis can show only positive values.
std::optional<double> positive(const std::optional<double>& value) {
  return value && *value > 0 && std::isfinite(*value) ? value : std::nullopt;
}

void add(Roofline& roofline, const std::string& title, const Peers& peers) {
  const std::optional<double> rate = positive(peers.medianRate());
  const Row& first = *peers.rows.front();
  if (first.workload == "transpose" && first.variant != "device_copy") {
    roofline.measuredBytes = std::max(roofline.measuredBytes, rate);
  }
  std::optional<double> intensity;
  for (const Row* row : peers.rows) {
    if (!positive(row->intensity)) continue;
    intensity = row->intensity;
    if (failed(*row) && positive(row->rate)) roofline.failures.push_back(row);
  }
  if (intensity && rate) roofline.medians.push_back({title, *intensity, *rate});
}

Roofline gather(const Calibration& calibration, const std::vector<Series>& all,
                const std::string& model) {
  Roofline roofline;
  for (const Series& series : all) {
    const auto peers = std::ranges::find(series.models, model, &Peers::model);
    if (peers == series.models.end()) continue;
    const Peaks& peaks = calibration.devices.at(peers->rows.front()->device).peaks;
    roofline.peaks = {positive(peaks.bytes), positive(peaks.fp32), positive(peaks.tensor)};
    add(roofline, series.title, *peers);
  }
  std::ranges::sort(roofline.medians, std::greater(), &Product::rate);
  return roofline;
}

Plot plotFor(const Roofline& roofline) {
  std::vector<double> intensities{1};
  std::vector<double> rates;
  for (const Product& product : roofline.medians) {
    intensities.push_back(product.intensity);
    rates.push_back(product.rate);
  }
  for (const Row* row : roofline.failures) {
    intensities.push_back(*row->intensity);
    rates.push_back(*row->rate);
  }
  const Peaks& peaks = roofline.peaks;
  for (const auto& roof : {peaks.bytes, roofline.measuredBytes, peaks.fp32, peaks.tensor}) {
    if (roof) rates.push_back(*roof);
  }
  if (const auto top = std::max(peaks.fp32, peaks.tensor); top && peaks.bytes) {
    intensities.push_back(*top / *peaks.bytes);
  }
  const auto [left, right] = std::ranges::minmax(intensities);
  const auto [low, high] = std::ranges::minmax(rates);
  // The margins leave room for the roofs' labels.
  return {kBox, Axis::decades(left, right * 1.5), Axis::decades(low, high * 1.5)};
}

std::string drawRoofs(const Roofline& roofline, const Plot& plot) {
  const Peaks& peaks = roofline.peaks;
  const double ceiling = std::max(peaks.fp32, peaks.tensor).value_or(plot.y.high);
  std::string shapes;
  const auto slope = [&](double bytes, const char* style, const std::string& label, double line) {
    const double from = std::max(plot.x.low, plot.y.low / bytes);
    const double to = std::min(plot.x.high, ceiling / bytes);
    shapes += drawLine({plot.at(from, from * bytes), plot.at(to, to * bytes)}, style);
    const double y = kBox.top + line * kRooflineLabelPitch;
    shapes += drawLine({{kBox.left + 8, y}, {kBox.left + 28, y}}, style);
    shapes += drawText({kBox.left + 33, y}, "", label + withUnit(bytes, "B/s"));
  };
  const auto flat = [&](double flops, const std::string& label) {
    const Point end = plot.at(plot.x.high, flops);
    const Point ridge = plot.at(peaks.bytes ? flops / *peaks.bytes : 0, flops);
    shapes += drawLine({ridge, end}, "roof");
    // Above the top roof there are no points, and below a lower one there are none at its start.
    const Point place{ridge.x + 4, ridge.y + (flops < ceiling ? 9 : -9)};
    shapes += drawText(place, "", label + prefixed(flops));
  };
  if (peaks.bytes) slope(*peaks.bytes, "roof", "memory ", 1);
  if (roofline.measuredBytes) slope(*roofline.measuredBytes, "roof measured", "transpose ", 2);
  if (peaks.fp32) flat(*peaks.fp32, "fp32 ");
  if (peaks.tensor) flat(*peaks.tensor, "dense fp16 ");
  return shapes;
}

// The labels stand beside the plot, the fastest first, as near their points as there is room.
std::string drawMedians(const std::vector<Product>& medians, const Plot& plot) {
  std::string shapes;
  double y = 0;
  auto below = static_cast<double>(medians.size());
  for (const Product& product : medians) {
    const Point point = plot.at(product.intensity, product.rate);
    y = std::max(y + kRooflineLabelPitch,
                 std::min(point.y, kBox.bottom - --below * kRooflineLabelPitch));
    shapes += drawLine({point, {kBox.right, point.y}, {kBox.right + 14, y}}, "leader");
    shapes += drawLine({point}, "dot", fmt::format("{:.0f} FLOP/B", product.intensity));
    shapes += drawText({kBox.right + 17, y}, "", product.title + ' ' + prefixed(product.rate));
  }
  return shapes;
}

std::string drawCross(Point at, const std::string& tip) {
  constexpr double kArm = 4;
  return drawLine({{at.x - kArm, at.y - kArm},
                   {at.x + kArm, at.y + kArm},
                   at,
                   {at.x - kArm, at.y + kArm},
                   {at.x + kArm, at.y - kArm}},
                  "trace bad", tip);
}

}  // namespace

std::string rooflineOf(const Calibration& calibration, const std::vector<Series>& all,
                       const std::string& model) {
  const Roofline roofline = gather(calibration, all, model);
  if (roofline.medians.empty() && roofline.failures.empty()) return "";
  const Plot plot = plotFor(roofline);
  std::string shapes =
      plot.drawAxes("") + drawRoofs(roofline, plot) + drawMedians(roofline.medians, plot);
  for (const Row* row : roofline.failures) {
    shapes += drawCross(plot.at(*row->intensity, *row->rate),
                        row->label() + ", " + tipOf(calibration, *row));
  }
  shapes += drawText({0, 7}, "", "FLOP/s");
  shapes += drawText({(kBox.left + kBox.right) / 2, kBox.bottom + 25}, "middle", "FLOP per byte");
  const double labels = kRooflineLabelPitch * static_cast<double>(roofline.medians.size() + 1);
  return picture({kWidth, std::max(kBox.bottom + 34, labels)}, "roofline of " + model, shapes);
}

}  // namespace bbp::calibration

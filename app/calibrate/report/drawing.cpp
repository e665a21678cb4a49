#include "app/calibrate/report/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

// Far beyond any time or rate. It keeps an axis finite whatever a file holds.
double sane(double value) { return value > 1e-9 ? std::min(value, 1e24) : 1e-9; }

std::string shape(std::string_view tag, std::string_view attributes, std::string_view tip) {
  if (tip.empty()) return fmt::format("<{} {}/>", tag, attributes);
  return fmt::format("<{0} {1}><title>{2}</title></{0}>", tag, attributes, html(tip));
}

// "1.5 T", not "1.50 T"
std::string tickLabel(double value) {
  if (value < 1000) return fmt::format("{:.3g}", value);
  const std::string figure = prefixed(value);
  const std::size_t space = std::min(figure.find(' '), figure.size());
  return fmt::format("{:g}{}", std::stod(figure), figure.substr(space));
}

}  // namespace

std::string html(std::string_view text) {
  std::string markup;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return markup;
}

std::string drawText(Point at, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, at.x, at.y,
                     html(text));
}

std::string drawBox(const Box& box, std::string_view style, std::string_view tip) {
  return shape("rect",
               fmt::format(R"(class="{}" x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}")",
                           style, box.left, box.top, box.right - box.left, box.bottom - box.top),
               tip);
}

std::string drawLine(const std::vector<Point>& points, std::string_view style,
                     std::string_view tip) {
  std::string path;
  for (const auto [x, y] : points) path += fmt::format(" {:.1f},{:.1f}", x, y);
  if (points.size() == 1) path += "h0";  // its round caps make a dot
  return shape("path", fmt::format(R"(class="{}" d="M{}")", style, path), tip);
}

std::string picture(Point size, std::string_view title, std::string_view shapes) {
  return fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">{}</svg>\n", size.x,
                     size.y, html(title), shapes);
}

Axis Axis::upTo(double most) {
  constexpr double kMostSteps = 4;
  most = sane(most);
  double step = std::pow(10, std::floor(std::log10(most / kMostSteps)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (step * kMostSteps < most) step *= factor;
  }
  Axis axis;
  for (axis.ticks = {0}; axis.ticks.back() < most;) {
    axis.ticks.push_back(step * static_cast<double>(axis.ticks.size()));
  }
  axis.high = axis.ticks.back();
  return axis;
}

Axis Axis::decades(double least, double most) {
  const auto first = static_cast<int>(std::floor(std::log10(sane(least))));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(sane(most)))));
  Axis axis{std::pow(10, first), std::pow(10, last), true, {}};
  for (int power = first; power <= last; ++power) axis.ticks.push_back(std::pow(10, power));
  return axis;
}

double Axis::shareOf(double value) const {
  if (!(value > low)) return 0;
  value = std::min(value, high);
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

Point Plot::at(double xValue, double yValue) const {
  return {std::lerp(box.left, box.right, x.shareOf(xValue)),
          std::lerp(box.bottom, box.top, y.shareOf(yValue))};
}

std::string Plot::drawAxes(std::string_view xUnit) const {
  std::string shapes;
  for (const double tick : y.ticks) {
    const double level = at(x.low, tick).y;
    shapes += drawLine({{box.left, level}, {box.right, level}}, "grid");
    shapes += drawText({box.left - 5, level}, "end", tickLabel(tick));
  }
  for (const double tick : x.ticks) {
    const double place = at(tick, y.low).x;
    shapes += drawLine({{place, box.top}, {place, box.bottom}}, "grid");
    shapes += drawText({place, box.bottom + 10}, "middle", tickLabel(tick).append(xUnit));
  }
  return shapes;
}

}  // namespace bbp::calibration

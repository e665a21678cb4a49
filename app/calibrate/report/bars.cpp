// A few devices get a labelled bar each. More stand as columns, where only failures are labelled.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/calibrate/report/charts.h"
#include "app/calibrate/report/drawing.h"
#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

constexpr std::size_t kMostBars = 8;
constexpr double kBarPitch = 18;
constexpr Box kColumnsBox{42, 16, kCardWidth - 26, 96};
constexpr double kThinnestFailure = 2;  // so that one in a thousand shows
constexpr double kLabelPitch = 22;      // of numbers with three digits

// A failure without a rate is a pale bar of full length.
const char* styleOf(const Row& row) { return !row.rate ? "void" : failed(row) ? "bar bad" : "bar"; }

double highestRate(const std::vector<const Row*>& rows) {
  double most = 0;
  for (const Row* row : rows) most = std::max(most, row->rate.value_or(0));
  return most;
}

std::optional<double> markOf(const Peers& peers) {
  return peers.rows.size() > 1 ? peers.medianRate() : std::nullopt;
}

std::string drawBar(const Calibration& calibration, const Row& row, const Plot& plot, double top) {
  const auto upTo = [&](double rate) {
    return Box{plot.box.left, top + 3, plot.at(rate, 0).x, top + kBarPitch - 3};
  };
  const double middle = top + kBarPitch / 2;
  const std::string host = shortHost(calibration.devices.at(row.device).host);
  std::string value = row.isSound() ? prefixed(*row.rate) + ' ' : "";
  if (row.verdict > CheckStatus::kOk) value += name(row.verdict);
  return drawText({0, middle}, failed(row) ? "bad" : "", fmt::format("{} {}", row.device, host)) +
         (row.peak ? drawBox(upTo(*row.peak), "peak", "peak: " + withUnit(*row.peak, row.unit))
                   : "") +
         drawBox(upTo(row.rate.value_or(plot.x.high)), styleOf(row), tipOf(calibration, row)) +
         drawText({plot.box.right + 6, middle}, failed(row) ? "bad" : "", value);
}

std::string labelledBars(const Calibration& calibration, const Series& series) {
  constexpr double kLetterWidth = 6.5;
  double most = highestRate(series.rows());
  std::size_t letters = 0;
  for (const Row* row : series.rows()) {
    most = std::max(most, row->peak.value_or(0));
    letters = std::max(letters, shortHost(calibration.devices.at(row->device).host).size());
  }
  const double left = 22 + kLetterWidth * static_cast<double>(letters);
  const Plot plot{{left, 0, kCardWidth - 84, 0}, {0, most > 0 ? most : 1, false, {}}, {}};

  std::string shapes;
  double top = 0;
  for (const Peers& peers : series.models) {
    const double first = top;
    for (const Row* row : peers.rows) {
      shapes += drawBar(calibration, *row, plot, top);
      top += kBarPitch;
    }
    if (const auto rate = markOf(peers)) {
      const double x = plot.at(*rate, 0).x;
      shapes += drawLine({{x, first}, {x, top}}, "median", "the median of " + peers.model);
    }
  }
  return picture({kCardWidth, top}, series.title + " by device", shapes);
}

// Failures come last, so that they lie on top.
std::string drawColumns(const Calibration& calibration, const std::vector<const Row*>& rows,
                        const Plot& plot) {
  std::string healthy;
  std::string failures;
  double labelled = -kLabelPitch;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = *rows[i];
    const auto place = static_cast<double>(i);
    const Point corner = plot.at(place + 0.1, row.rate.value_or(plot.y.high));
    Box box{corner.x, corner.y, plot.at(place + 0.9, 0).x, plot.box.bottom};
    if (failed(row)) box.right = std::max(box.right, box.left + kThinnestFailure);
    (failed(row) ? failures : healthy) += drawBox(box, styleOf(row), tipOf(calibration, row));
    const double middle = (box.left + box.right) / 2;
    if (!failed(row)) continue;
    failures += drawLine({{middle, plot.box.top - 4}, {middle, box.top}}, "pointer");
    if (middle < labelled + kLabelPitch) continue;
    failures += drawText({middle, plot.box.top - 10}, "bad middle", std::to_string(row.device));
    labelled = middle;
  }
  return healthy + failures;
}

// Columns are too close to say what is wrong with each.
std::string failureNote(const std::vector<const Row*>& rows) {
  constexpr std::ptrdiff_t kMostNamed = 6;
  std::vector<std::string> notes;
  for (const Row* row : rows) {
    if (failed(*row)) notes.push_back(fmt::format("{} {}", row->device, name(row->verdict)));
  }
  if (notes.empty()) return "";
  const std::ptrdiff_t others = std::ssize(notes) - kMostNamed;
  if (others > 0) {
    notes.resize(kMostNamed);
    notes.push_back(fmt::format("and {} more", others));
  }
  return fmt::format("<p class=\"bad\">Device {}</p>\n", fmt::join(notes, ", "));
}

std::string columns(const Calibration& calibration, const Series& series) {
  const std::vector<const Row*> rows = series.rows();
  const Axis places{0, static_cast<double>(rows.size()), false, {}};
  const Plot plot{kColumnsBox, places, Axis::upTo(highestRate(rows))};
  std::string shapes = plot.drawAxes("") + drawColumns(calibration, rows, plot);
  double first = 0;
  for (const Peers& peers : series.models) {
    const double last = first + static_cast<double>(peers.rows.size());
    if (const auto rate = markOf(peers)) {
      shapes += drawLine({plot.at(first, *rate), plot.at(last, *rate)}, "median",
                         "the median of " + peers.model);
    }
    first = last;
  }
  const double below = plot.box.bottom + 10;
  shapes += drawText({plot.box.left, below}, "", fmt::format("device {}", rows.front()->device));
  shapes += drawText({plot.box.right, below}, "end", std::to_string(rows.back()->device));
  return picture({kCardWidth, below + 8}, series.title + " by device", shapes) + failureNote(rows);
}

}  // namespace

std::string barsOf(const Calibration& calibration, const Series& series) {
  return series.rows().size() <= kMostBars ? labelledBars(calibration, series)
                                           : columns(calibration, series);
}

}  // namespace bbp::calibration

#include "app/calibrate/report/series.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/calibrate/measure/statistics.h"
#include "app/calibrate/report/phrases.h"

namespace bbp::calibration {
namespace {

template <class Group>
Group& groupNamed(std::vector<Group>& groups, std::string Group::* key, const std::string& name) {
  const auto found = std::ranges::find(groups, name, key);
  return found == groups.end() ? groups.emplace_back(Group{name, {}}) : *found;
}

}  // namespace

std::optional<double> Peers::medianRate() const {
  std::vector<double> rates;
  for (const Row* row : rows) {
    if (row->isSound()) rates.push_back(*row->rate);
  }
  return rates.empty() ? std::nullopt : std::optional(median(rates));
}

std::vector<const Row*> Series::rows() const {
  std::vector<const Row*> all;
  for (const Peers& peers : models) all.insert(all.end(), peers.rows.begin(), peers.rows.end());
  return all;
}

std::vector<Series> seriesOf(const Calibration& calibration) {
  std::vector<Series> all;
  for (const Row& row : calibration.rows) {
    if (row.verdict == CheckStatus::kSkipped) continue;
    Series& series = groupNamed(all, &Series::title, row.label());
    const std::string model = modelOf(calibration.devices.at(row.device).info);
    groupNamed(series.models, &Peers::model, model).rows.push_back(&row);
  }
  return all;
}

std::string tipOf(const Calibration& calibration, const Row& row) {
  const Device& device = calibration.devices.at(row.device);
  return fmt::format("device {}, {}, rank {}: {}{}", row.device, device.host, device.rank,
                     row.rate ? withUnit(*row.rate, row.unit) + ", " : "", name(row.verdict));
}

}  // namespace bbp::calibration

#include "app/digits/speed_hints.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "app/calibrate/data/file.h"
#include "bbp/run/request.h"

namespace bbp::app {

std::vector<calibration::DeviceEstimate> estimatesIn(const calibration::Calibration& calibration,
                                                     const std::string& file, const SumSpec& spec) {
  std::vector<calibration::DeviceEstimate> estimates = estimatesOf(calibration, spec);
  if (estimates.empty()) {
    throw std::runtime_error(fmt::format(
        "{} has no sound device with the pi rates for this run: calibrate with pi among --only",
        file));
  }
  return estimates;
}

HintFinder hintsFrom(const std::string& file, const Request& request, const Observer& observer) {
  const SumSpec spec = (request.second ? verifyingSum(request) : firstSum(request)).spec;
  const calibration::Hints hints(estimatesIn(calibration::loadCalibration(file), file, spec));
  return [hints, file, warn = observer.warning,
          unknown = std::set<std::string>()](const DeviceInfo& device) mutable {
    const std::optional<DeviceHint> hint = hints(device);
    if (const std::string model = calibration::modelOf(device);
        !hint && unknown.insert(model).second) {
      warn(fmt::format("{} has no rates of {}, which starts from a guess", file, model));
    }
    return hint;
  };
}

}  // namespace bbp::app

// Any bytes are either refused, or give a calibration that can be reported on and written back.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "app/calibrate/data/file.h"
#include "app/calibrate/report/reports.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace bbp::calibration;
  Calibration calibration;
  try {
    calibration = fromJson(std::string(data, data + size));
  } catch (const std::runtime_error&) {
    return 0;
  }
  const std::string json = toJson(calibration);
  const Calibration again = fromJson(json);
  if (again.rows != calibration.rows || toJson(again) != json) std::abort();
  const std::string reports =
      toTable(calibration) + toCsv(calibration) + toPage(calibration) + toMetrics(calibration);
  if (reports.find('\x1B') != std::string::npos) std::abort();
  return 0;
}

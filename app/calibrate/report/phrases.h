// Figures and names as the table and the page say them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "app/calibrate/data/calibration.h"
#include "bbp/util/text.h"

namespace bbp::calibration {

// A device that hung or failed may have only its first reading.
Count latestCount(const Device& device, const CounterFacts& facts);

// During the calibration. Absent without both readings.
Count addedCount(const Device& device, const CounterFacts& facts);

// Three digits and an SI prefix: "4.00 T", "660 T", "12.5".
std::string prefixed(double value);

// "660 TFLOP/s", "300 G positions/s"
std::string withUnit(double value, std::string_view unit);

// Cuts a long name, first its domain and then its start. Show the device's number beside it.
std::string shortHost(const std::string& host);

// "slow", "unfinished", "ok, but no GPU was tested"
std::string headlineOf(const Calibration& calibration);

// "slow (2 results slow, 574 ok on 64 devices; device 17 failed)"
std::string summaryOf(const Calibration& calibration);

// "transpose, sgemm on devices 0-3: there is no GPU", for each reason and set of devices.
std::vector<std::string> skipsOf(const Calibration& calibration);

}  // namespace bbp::calibration

// Quantities as people like to read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bbp/series/sum_spec.h"
#include "bbp/util/text.h"

namespace bbp::app {

// "12.3 M primes/s", or by term "12.3 M terms/s"
std::string describeRate(double countPerSecond, Method method);

// "by prime, Hutton's formula, auto arithmetic, 192 bits"
std::string describeMethod(const SumSpec& spec);

// A line of a table with two columns.
std::string summaryRow(std::string_view label, std::string_view text);

// The first row of a summary. A hash is of the digits before `position`.
std::string positionRow(std::uint64_t position, bool hash);

}  // namespace bbp::app

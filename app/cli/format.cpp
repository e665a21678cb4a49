#include "app/cli/format.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "bbp/series/formula.h"

namespace bbp::app {

std::string describeDuration(double seconds) {
  constexpr long long kMinute = 60;
  constexpr long long kHour = 60 * kMinute;
  constexpr long long kDay = 24 * kHour;
  constexpr double kYear = 365.25 * kDay;

  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 2 * kYear) return fmt::format("{:.0f} years", seconds / kYear);
  const long long whole = std::llround(seconds);
  if (whole < kHour) return fmt::format("{} min {:02} s", whole / kMinute, whole % kMinute);
  if (whole < kDay) return fmt::format("{} h {:02} min", whole / kHour, whole % kHour / kMinute);
  return fmt::format("{} d {:02} h", whole / kDay, whole % kDay / kHour);
}

std::string describeRate(double countPerSecond, Method method) {
  constexpr std::array kPrefixes = {"", "k ", "M ", "G ", "T ", "P "};
  std::size_t prefix = 0;
  for (; countPerSecond >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) countPerSecond /= 1000;
  return fmt::format("{:.3g} {}{}s/s", countPerSecond, kPrefixes[prefix], name(method));
}

std::string describeDigits(std::uint64_t count) {
  return fmt::format("{} digit{}", fmt::group_digits(count), count == 1 ? "" : "s");
}

std::string describeMethod(const SumSpec& spec) {
  return fmt::format("by {}, {}'s formula, {} arithmetic, {} bits", name(spec.method),
                     infoOf(spec.formula).author, name(spec.arithmetic), spec.width);
}

std::string summaryRow(std::string_view label, std::string_view text) {
  return fmt::format("{:<13} {}\n", label, text);
}

std::string positionRow(std::uint64_t position, bool hash) {
  return hash ? summaryRow("hash up to", std::to_string(position - 1))
              : summaryRow("position", fmt::format("{} (in hex digits after the point)", position));
}

}  // namespace bbp::app

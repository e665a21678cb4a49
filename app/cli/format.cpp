#include "app/cli/format.h"

#include <fmt/format.h>

#include <array>

#include "bbp/series/formula.h"

namespace bbp::app {

std::string describeRate(double countPerSecond, Method method) {
  constexpr std::array kPrefixes = {"", "k ", "M ", "G ", "T ", "P "};
  std::size_t prefix = 0;
  for (; countPerSecond >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) countPerSecond /= 1000;
  return fmt::format("{:.3g} {}{}s/s", countPerSecond, kPrefixes[prefix], name(method));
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

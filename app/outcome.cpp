#include "app/outcome.h"

#include <fmt/format.h>

#include <algorithm>

namespace bbp::app {
namespace {

std::string describeMismatch(std::uint64_t position, const std::string& computed,
                             const std::string& expected) {
  const auto differing = std::ranges::mismatch(computed, expected).in1;
  const auto offset = static_cast<std::uint64_t>(differing - computed.begin());
  return fmt::format(
      "the digits differ from those expected, first at position {} (digit {} of {})\n"
      "  expected {}\n"
      "  computed {}",
      position + offset, offset + 1, expected.size(), expected, computed);
}

}  // namespace

std::optional<bool> Outcome::matchesExpected() const {
  if (!options.expected) return std::nullopt;
  return result.digits == options.expected;
}

std::vector<std::string> Outcome::disagreements() const {
  std::vector<std::string> messages;
  if (result.verified == false) {
    messages.emplace_back(
        "verification failed: the two formulas disagree, so at least one run is wrong");
  }
  if (matchesExpected() == false) {
    messages.push_back(
        describeMismatch(result.job.position, result.digits.value_or(""), *options.expected));
  }
  return messages;
}

}  // namespace bbp::app

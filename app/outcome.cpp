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

bool Outcome::isShare() const {
  return options.request.range || options.request.part || options.request.second;
}

std::optional<bool> Outcome::matchesExpected() const {
  if (!options.expected || !result.digits) return std::nullopt;
  return result.digits == options.expected;
}

std::vector<std::string> Outcome::disagreements() const {
  std::vector<std::string> messages;
  if (result.verified == false) {
    messages.push_back(fmt::format(
        "verification failed: the two formulas disagree, so at least one run is wrong{}",
        options.request.checkpoint ? "; add --audit 1 to find and repair the bad ranges" : ""));
  }
  if (matchesExpected() == false) {
    messages.push_back(describeMismatch(result.job.position, *result.digits, *options.expected));
  }
  if (result.disputed) {
    messages.emplace_back(
        "an audit found a range with differing results, and could not tell which is right");
  }
  return messages;
}

std::string Outcome::adviceOnStop() const {
  const std::optional<std::string>& file = options.request.checkpoint;
  if (!file) return "stopped early, and nothing was saved: --checkpoint FILE would keep the work";
  return fmt::format("stopped early, with progress saved in {}: run the same command to go on",
                     *file);
}

ExitCode Outcome::exitCode() const {
  if (!disagreements().empty()) return ExitCode::kWrong;
  if (!result.stopped) return ExitCode::kDone;
  return options.request.checkpoint ? ExitCode::kStopped : ExitCode::kCouldNotRun;
}

}  // namespace bbp::app

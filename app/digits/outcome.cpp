#include "app/digits/outcome.h"

#include <fmt/format.h>

namespace bbp::app {
namespace {

std::string describeMismatch(const Mismatch& mismatch, std::uint64_t start,
                             const std::string& computed, const std::string& expected) {
  return fmt::format(
      "the digits differ from those expected, first at position {} (digit {} of {})\n"
      "  expected {}\n"
      "  computed {}{}",
      mismatch.position, mismatch.position - start + 1, expected.size(), expected, computed,
      mismatch.shift == 0 ? "" : "\n  " + mismatch.advice());
}

}  // namespace

std::optional<bool> Outcome::matchesExpected() const {
  if (!options.expected || !result.digits) return std::nullopt;
  return result.digits == options.expected;
}

std::optional<Mismatch> Outcome::mismatch() const {
  if (!options.expected || !result.digits) return std::nullopt;
  return mismatchOf(result.spec.position, *result.digits, *options.expected);
}

std::vector<std::string> Outcome::disagreements() const {
  std::vector<std::string> messages;
  if (result.selfCheck == false) {
    messages.emplace_back(
        options.request.repair
            ? "every range of this file was computed again, and the difference remains: the fault "
              "is in another file, or this device repeats it"
            : "the self-check failed: the sum differs from its twin or is impossible, although "
              "every range was computed again; try another device or --arithmetic");
  }
  if (result.verified == false) {
    messages.push_back(fmt::format(
        "verification failed: the two formulas disagree, so at least one run is wrong{}",
        options.request.checkpoint ? "; add --audit 1 to find and repair the bad ranges" : ""));
  }
  if (const std::optional<Mismatch> found = mismatch()) {
    messages.push_back(
        describeMismatch(*found, result.spec.position, *result.digits, *options.expected));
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
  if (result.unsaved) return ExitCode::kCouldNotRun;
  if (!result.stopped) return ExitCode::kDone;
  return options.request.checkpoint ? ExitCode::kStopped : ExitCode::kCouldNotRun;
}

}  // namespace bbp::app

#include "app/hash/command.h"

#include <vector>

#include "app/cli/values.h"
#include "app/digits/command.h"

namespace bbp::app {
namespace {

constexpr Help kHashHelp{
    R"(Usage: [mpirun] bbppi hash --up-to POS [options]

Prints floor(pi * 16^POS) mod (2^61 - 1), certified, in decimal. That is the hash
of the 3 and the first POS hex digits, which y-cruncher calls the Hex Hash.
)",
    R"(Exit codes: 0 done, 1 could not run, 2 bad command line, 3 a check disagreed,
75 stopped early with progress saved.

Examples:
  bbppi hash --up-to 830,482,066
  mpirun bbppi hash --up-to 1e14 --verify --checkpoint hash.ckpt
)"};

std::vector<Option> optionsOfHash() {
  std::vector<Option> options = {
      {"up-to", "POS", "last position, 1 to 8e17; 1 is the 2 of 3.243F"},
      {"count", "N", "digits after POS to give in the JSON, 1 to 1000 (default 32)"}};
  for (const Option& option :
       optionsOfRun({"formula", "backend", "arithmetic", "gpus", "threads", "verify", "second",
                     "checkpoint", "checkpoint-every", "time-limit", "part", "range", "audit",
                     "repair", "calibration", "quiet"})) {
    options.push_back(option);
  }
  options.insert(options.end(), {kJsonOption, kHelpOption});
  return options;
}

}  // namespace

ExitCode hashCommand(const Invocation& invocation) {
  const std::vector<Option> known = optionsOfHash();
  const Arguments arguments(invocation.words, known);
  if (arguments.has("help")) return printHelp(kHashHelp, known);
  const std::optional<std::uint64_t> upTo = arguments.value("up-to", parseHashLength);
  if (!upTo && arguments.has("checkpoint")) {
    return runAndReport(readResumingOptions(arguments, /*hash=*/true), invocation);
  }
  if (!upTo) throw UsageError("--up-to is missing: try bbppi hash --up-to 1e6");
  return runAndReport(readRunOptionsAt(*upTo + 1, arguments, /*hash=*/true), invocation);
}

}  // namespace bbp::app

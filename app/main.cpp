#include <chrono>
#include <exception>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "app/audit/command.h"
#include "app/calibrate/command.h"
#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/digits/command.h"
#include "app/estimate/command.h"
#include "app/hash/command.h"
#include "app/merge/command.h"
#include "app/plan/command.h"
#include "app/repair/command.h"
#include "app/selftest/command.h"
#include "app/status/command.h"
#include "app/verify/command.h"
#include "bbp/util/time.h"

namespace bbp::app {
namespace {

ExitCode dispatch(std::span<const std::string> words) {
  const auto start = std::chrono::steady_clock::now();
  if (words.empty()) return runCommand({words, start});
  const Invocation rest{words.subspan(1), start};
  if (words.front() == "audit") return auditCommand(rest);
  if (words.front() == "calibrate") return calibrateCommand(rest);
  if (words.front() == "estimate") return estimateCommand(rest);
  if (words.front() == "hash") return hashCommand(rest);
  if (words.front() == "merge") return mergeCommand(rest);
  if (words.front() == "plan") return planCommand(rest);
  if (words.front() == "repair") return repairCommand(rest);
  if (words.front() == "selftest") return selftestCommand(rest);
  if (words.front() == "status") return statusCommand(rest);
  if (words.front() == "verify") return verifyCommand(rest);
  return runCommand({words, start});
}

ExitCode fail(ExitCode code, std::string_view message) {
  writeMessage(std::cerr, printable(message, "\n"));
  return code;
}

ExitCode runProgram(std::span<const std::string> words) {
  try {
    prepareStandardOutput();
    return dispatch(words);
  } catch (const UsageError& error) {
    silenceOtherRanks();
    return fail(ExitCode::kBadCommandLine, error.what());
  } catch (const std::exception& error) {
    return fail(ExitCode::kCouldNotRun, causeOf(error));
  }
}

// A launcher kills the job as soon as one rank fails, perhaps before rank 0 has said why. So the
// other ranks hold back a failure for as long again as they took, and a little more.
ExitCode runAsRank(std::span<const std::string> words) {
  const Stopwatch clock;
  const ExitCode code = runProgram(words);
  if (isSilenced() && code != ExitCode::kDone) {
    std::this_thread::sleep_for(Seconds(clock.seconds() + 2));
  }
  return code;
}

}  // namespace
}  // namespace bbp::app

int main(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.emplace_back(argv[i]);
  return static_cast<int>(bbp::app::runAsRank(words));
}

#include "app/cli/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "app/cli/output.h"
#include "bbp/util/file.h"
#include "mpi/launcher.h"
#include "mpi/session.h"

namespace bbp::app {
namespace {

bool silenced = false;

}  // namespace

ExitCode printOnce(std::string_view text) {
  if (mpi::launcherRank() == 0) writeResult(text);
  return ExitCode::kDone;
}

ExitCode printHelp(const Help& help, std::span<const Option> options) {
  return printOnce(fmt::format("{}\n{}{}{}", help.opening, describeOptions(options),
                               help.closing.empty() ? "" : "\n", help.closing));
}

void prepareOnRankZero(const std::function<void()>& prepare) {
  if (mpi::launcherRank() != 0) return;
  try {
    prepare();
  } catch (const std::exception& error) {
    if (!mpi::hasOtherRanks()) throw;
    writeMessage(std::cerr, causeOf(error));
    mpi::abandonJob(static_cast<int>(ExitCode::kCouldNotRun));
  }
}

void silenceOtherRanks() {
  if (mpi::launcherRank() == 0) return;
  silenced = true;
  const Descriptor nowhere("/dev/null", O_WRONLY);
  dup2(nowhere.number(), STDOUT_FILENO);
  dup2(nowhere.number(), STDERR_FILENO);
}

bool isSilenced() { return silenced; }

std::string release() { return BBPPI_VERSION; }

std::string versionText() {
  return fmt::format(
      "bbppi {} ({}{}{})\n", release(),
      BBPPI_HAVE_CUDA ? "with CUDA " BBPPI_CUDA_DESCRIPTION : "CPU only: built without CUDA",
      BBPPI_HAVE_MPI ? "" : "; no MPI", BBPPI_HAVE_HIGHWAY ? "" : "; no CPU vectors");
}

}  // namespace bbp::app

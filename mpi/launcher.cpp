#include "mpi/launcher.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bbp/util/file.h"

namespace bbp::mpi {
namespace {

using Names = std::initializer_list<const char*>;

bool anyIsSet(const Environment& environment, Names names) {
  return std::ranges::any_of(names,
                             [&](const char* name) { return environment(name).has_value(); });
}

std::optional<int> firstNumber(const Environment& environment, Names names) {
  for (const char* name : names) {
    const std::string text = environment(name).value_or("");
    int number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{}) {
      return number;
    }
  }
  return std::nullopt;
}

// The shell of `srun --pty` is task 0 of a step whose other tasks do not run its commands. Those
// commands and the jobs that it submits inherit its variables. So do the tasks of a further srun,
// but they have no terminal, and PMIx names their own job.
bool inheritsFromSlurmShell(const Environment& environment, const Launch& launch, bool atTerminal) {
  if (!environment("SLURM_PTY_PORT") || environment("OMPI_COMM_WORLD_SIZE")) return false;
  if (launch.rank != 0) return false;
  if (!launch.byMpiLauncher || atTerminal) return true;
  const std::string step = environment("PMIX_NAMESPACE").value_or("");
  return step.starts_with("slurm.pmix.") &&
         !step.starts_with(fmt::format("slurm.pmix.{}.", environment("SLURM_JOB_ID").value_or("")));
}

}  // namespace

bool startedAtTerminal() {
  return getsid(0) != getpid() && Descriptor("/dev/tty", O_RDONLY).isOpen();
}

std::optional<std::string> processEnvironment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

// Slurm's variables come last: under mpirun in an allocation they describe mpirun's daemons.
// SLURM_NTASKS is no use, because a plain batch script has it too; only srun makes a step.
Launch detectLaunch(const Environment& environment, bool atTerminal) {
  Launch launch;
  launch.byMpiLauncher = anyIsSet(environment, {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"});
  launch.size =
      firstNumber(environment, {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  launch.rank =
      firstNumber(environment, {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"})
          .value_or(0);
  if (inheritsFromSlurmShell(environment, launch, atTerminal)) return {};
  // Without MPI there is no rank 0 to answer for this process.
  if (!launch.needsMpi()) return {launch.byMpiLauncher, 0, launch.size.value_or(1)};
  const std::optional<int> localRank =
      firstNumber(environment, {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"});
  launch.firstOnHost = localRank.value_or(launch.rank) == 0;
  return launch;
}

int launcherRank() { return detectLaunch(processEnvironment).rank; }

bool hasOtherRanks() { return detectLaunch(processEnvironment).needsMpi(); }

void checkConnected(const Launch& launch, int connected) {
  const int launched = launch.size.value_or(launch.rank + 1);
  if (launched <= connected) return;
  throw std::runtime_error(
      fmt::format("{} tasks were started, but {}", launched, whyUnconnected()));
}

// Probing for network fabrics is most of MPI_Init, and a job on one node has no use for them. The
// transports are named too, since a site that prefers UCX may have turned off those of ob1.
std::map<std::string, std::string> quickStartSettings(const Environment& environment) {
  const std::optional<int> size = firstNumber(environment, {"OMPI_COMM_WORLD_SIZE"});
  const bool oneNode = size && size == firstNumber(environment, {"OMPI_COMM_WORLD_LOCAL_SIZE"});
  if (!oneNode || anyIsSet(environment, {"OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl"})) {
    return {};
  }
  return {{"OMPI_MCA_pml", "ob1"}, {"OMPI_MCA_btl", "^ofi,openib,smcuda,uct,usnic"}};
}

void prepareEnvironment(const Launch& launch) {
  if (!launch.needsMpi()) return;
  for (const auto& [name, value] : quickStartSettings(processEnvironment)) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  // MPI_Init adds a variable while the GPU driver may be reading others. That would free the list
  // that setenv has just allocated, but it leaves alone a list that is not its own.
  static auto* const list = new std::vector<char*>;  // never freed: exit handlers may read it
  std::vector<char*> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.push_back(*entry);
  entries.push_back(nullptr);
  *list = std::move(entries);
  environ = list->data();
}

}  // namespace bbp::mpi

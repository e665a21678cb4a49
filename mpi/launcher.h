// What the environment says about how this process was started. It is read without MPI, which
// takes up to a second to start.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace bbp::mpi {

// Gives the value of a variable, if it is set.
using Environment = std::function<std::optional<std::string>(const char*)>;

std::optional<std::string> processEnvironment(const char* name);

struct Launch {
  bool byMpiLauncher = false;
  int rank = 0;                 // other than 0 only if needsMpi()
  std::optional<int> size = 1;  // not every launcher says
  bool firstOnHost = true;      // false also where the launcher does not say

  [[nodiscard]] bool needsMpi() const { return byMpiLauncher && size != 1; }
};

// Whether this process has a terminal that it got from another, such as a shell.
bool startedAtTerminal();

Launch detectLaunch(const Environment& environment, bool atTerminal = startedAtTerminal());

// This process's rank as the environment gives it, or 0. It does not start MPI, so that a bad
// command line can be reported once and at once. It is 0 except under an MPI launcher. The
// variables may be stale, so only a rank that MPI has connected may leave the verdict to rank 0.
int launcherRank();

bool hasOtherRanks();

// Throws unless all the processes that were launched are among the `connected` ones. Each would
// otherwise compute the whole sum, and print it.
void checkConnected(const Launch& launch, int connected);

// A clause, with the remedy. The session defines it, since a build without MPI has its own.
const char* whyUnconnected();

// Variables that make Open MPI start faster, where they cannot change what the user chose.
std::map<std::string, std::string> quickStartSettings(const Environment& environment);

// Applies those settings to this process, if it needs MPI. Must come before any thread that reads
// the environment starts.
void prepareEnvironment(const Launch& launch);

}  // namespace bbp::mpi

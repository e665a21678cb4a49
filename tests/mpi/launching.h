// Starts real processes, and reads their standard output.
#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace bbp::mpi {

struct Output {
  int exitCode = 0;
  std::vector<std::string> lines;
};

inline Output shell(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  Output output;
  std::string line;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) {
    if (c == '\n') {
      output.lines.push_back(line);
      line.clear();
    } else {
      line += static_cast<char>(c);
    }
  }
  const int status = pclose(pipe);
  output.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return output;
}

// A hang ends in an exit code that no test expects. mpirun keeps its pause before it kills a job:
// without one, that of Open MPI 4.1 now and then deadlocks after MPI_Abort.
inline Output launch(const char* program, int ranks, const std::string& arguments) {
  return shell(
      fmt::format("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout -k 5 120 '{}' "
                  "--oversubscribe --bind-to none -n {} '{}' {} </dev/null",
                  BBPPI_MPIEXEC, ranks, program, arguments));
}

}  // namespace bbp::mpi

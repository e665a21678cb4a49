#include "tests/app/process.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace bbp::app {
namespace {

namespace fs = std::filesystem;

// Containers run as root, and small machines have fewer cores than these tests have ranks.
constexpr const char* kMpiEnvironment = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1";

std::string variableOr(const char* name, const std::string& fallback) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

std::string programPath() {
  const fs::path tests = fs::read_symlink("/proc/self/exe").parent_path();
  return variableOr("BBPPI_PROGRAM", tests.parent_path() / "bbppi");
}

class TemporaryFile {
 public:
  TemporaryFile() : path_(fs::temp_directory_path() / "bbppi-test-XXXXXX") {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw std::system_error(errno, std::generic_category(), path_);
    close(descriptor);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] std::string contents() const {
    std::ostringstream text;
    text << std::ifstream(path_).rdbuf();
    return text.str();
  }

 private:
  std::string path_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << fmt::format("exit code {}\nstandard output:\n{}standard error:\n{}",
                               finished.code, finished.out, finished.err);
}

Finished bbppi(const std::string& arguments, const std::string& prefix) {
  const TemporaryFile out;
  const TemporaryFile err;
  const std::string command = fmt::format("({} '{}' {}) </dev/null >'{}' 2>'{}'", prefix,
                                          programPath(), arguments, out.path(), err.path());
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out.contents(), err.contents()};
}

Finished mpirun(int ranks, const std::string& arguments) {
  return bbppi(arguments, fmt::format("{} '{}' --oversubscribe -n {}", kMpiEnvironment,
                                      variableOr("BBPPI_MPIRUN", "mpirun"), ranks));
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace bbp::app

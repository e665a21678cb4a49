#include "tests/app/running.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>

namespace bbp::app {
namespace {

// As shells report it.
constexpr int kCodeOfSignals = 128;

pid_t spawnShell(std::string command) {
  std::string shell = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> words = {shell.data(), flag.data(), command.data(), nullptr};
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, shell.c_str(), nullptr, nullptr, words.data(), environ);
  if (error != 0) throw std::system_error(error, std::generic_category(), command);
  return pid;
}

std::vector<pid_t> childrenOf(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") != std::string::npos) continue;
    const std::string status = contentsOf(entry.path() / "status");
    if (occurrences(status, fmt::format("\nPPid:\t{}\n", parent)) > 0) {
      children.push_back(std::stoi(name));
    }
  }
  return children;
}

}  // namespace

Running::Running(int ranks, const std::string& arguments)
    : launched_(ranks > 0),
      pid_(spawnShell(fmt::format("exec env {} '{}' {} </dev/null >'{}' 2>'{}'",
                                  launched_ ? mpirunPrefix(ranks) : "", programPath(), arguments,
                                  folder_.file("out"), folder_.file("err")))) {}

Running::~Running() {
  signal(SIGTERM);
  await([] { return false; });
}

void Running::await(const std::function<bool()>& condition) {
  while (!hasEnded() && !condition()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

std::string Running::standardError() const { return contentsOf(folder_.file("err")); }

void Running::signal(int number) {
  if (!hasEnded()) kill(pid_, number);
}

void Running::signalRanks(int number) {
  if (hasEnded()) return;
  for (const pid_t rank : launched_ ? childrenOf(pid_) : std::vector{pid_}) kill(rank, number);
}

Finished Running::finish() {
  await([] { return false; });
  const int status = status_.value();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : kCodeOfSignals + WTERMSIG(status),
          contentsOf(folder_.file("out")), standardError()};
}

bool Running::hasEnded() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) status_ = status;
  return status_.has_value();
}

}  // namespace bbp::app

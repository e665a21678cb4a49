// What all commands share: their input, exit codes and help. main.cpp chooses the command.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "app/cli/arguments.h"

namespace bbp::app {

// How the program ends. Scripts depend on these numbers.
enum class ExitCode : std::uint8_t {
  kDone = 0,
  kCouldNotRun = 1,
  kBadCommandLine = 2,
  kWrong = 3,
  kSlow = 4,
  kStopped = 75,  // EX_TEMPFAIL: run the same command again to resume
};

struct Invocation {
  std::span<const std::string> words;  // those after the command's name
  std::chrono::steady_clock::time_point start;

  [[nodiscard]] double secondsSinceStart() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

// Only rank 0 prints it.
ExitCode printOnce(std::string_view text);

// What --help says around the table of options.
struct Help {
  std::string_view opening;
  std::string_view closing = {};
};

ExitCode printHelp(const Help& help, std::span<const Option> options);

// For the files that only rank 0 reads, before MPI starts. If `prepare` throws, the job ends.
void prepareOnRankZero(const std::function<void()>& prepare);

// For work that every rank does alone: only rank 0 is heard from here on.
void silenceOtherRanks();
bool isSilenced();

// Like 0.1.0.
std::string release();

// For --version: the release, and whether this build can use GPUs.
std::string versionText();

}  // namespace bbp::app

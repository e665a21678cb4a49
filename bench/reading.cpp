// How fast `verify` hashes a file of digits that is in the page cache, on one thread.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "bbp/verify/formats/detect.h"

namespace bbp::formats {
namespace {

constexpr std::size_t kDigits = std::size_t{1} << 28;

// With a space after every `group` digits, unless that is 0.
std::string textOfDigits(std::size_t group) {
  std::string text = "3.243F6A8885A308D3";
  std::mt19937_64 random(1);
  for (std::size_t i = 1; i <= kDigits; ++i) {
    text += "0123456789abcdef"[random() % 16];
    if (group > 0 && i % group == 0) text += ' ';
  }
  return text;
}

void hashFile(benchmark::State& state, const std::string& content) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("bbppi-bench-" + std::to_string(getpid()));
  std::ofstream(path, std::ios::binary) << content;
  while (state.KeepRunning()) readExpectedDigits(path).sequence->readAll();
  state.SetBytesProcessed(state.iterations() * std::ssize(content));
  std::filesystem::remove(path);
}

void hashText(benchmark::State& state) {
  hashFile(state, textOfDigits(static_cast<std::size_t>(state.range(0))));
}

void hashYcd(benchmark::State& state) {
  std::string content =
      "#Compressed Digit File\nFileVersion:\t1.1.0\nBase:\t16\nFirstDigits:\t3.243f6a88\n"
      "TotalDigits:\t0\nBlockID:\t0\nBlocksize:\t" +
      std::to_string(kDigits) + "\nEndHeader\n";
  hashFile(state, content.append(1, '\0').append(kDigits / 2, 'x'));
}

BENCHMARK(hashText)->Arg(0)->Arg(10)->Unit(benchmark::kMillisecond);
BENCHMARK(hashYcd)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bbp::formats

// How fast `verify` hashes a file of hex digits, or reads one of decimal digits into memory. The
// file is in the page cache, and one thread reads it.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "bbp/verify/formats/detect.h"

namespace bbp::formats {
namespace {

constexpr std::size_t kDigits = std::size_t{1} << 28;
constexpr std::uint64_t kModulus = (std::uint64_t{1} << 62) - 57;

// With a space after every `group` digits, unless that is 0.
std::string textOfDigits(std::size_t radix, std::size_t group) {
  std::string text = radix == 10 ? "3.1415926535897932" : "3.243F6A8885A308D3";
  std::mt19937_64 random(1);
  for (std::size_t i = 1; i <= kDigits; ++i) {
    text += "0123456789abcdef"[random() % radix];
    if (group > 0 && i % group == 0) text += ' ';
  }
  return text;
}

void readFile(benchmark::State& state, const std::string& content) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("bbppi-bench-" + std::to_string(getpid()));
  std::ofstream(path, std::ios::binary) << content;
  while (state.KeepRunning()) {
    const ParsedFile parsed = readExpectedDigits(path, {.modulus = kModulus});
    if (parsed.sequence) parsed.sequence->readAll();
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(content));
  std::filesystem::remove(path);
}

void readText(benchmark::State& state) {
  readFile(state, textOfDigits(static_cast<std::size_t>(state.range(0)),
                               static_cast<std::size_t>(state.range(1))));
}

void readYcd(benchmark::State& state) {
  std::string content = "#Compressed Digit File\nFileVersion:\t1.1.0\nBase:\t" +
                        std::to_string(state.range(0)) +
                        "\nFirstDigits:\t3.243f6a88\nTotalDigits:\t0\nBlockID:\t0\nBlocksize:\t" +
                        std::to_string(kDigits) + "\nEndHeader\n";
  const std::size_t words = kDigits / (state.range(0) == 10 ? 19 : 16) + 1;
  readFile(state, content.append(1, '\0').append(8 * words, 'x'));
}

BENCHMARK(readText)
    ->ArgNames({"radix", "group"})
    ->ArgsProduct({{16, 10}, {0, 10}})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(readYcd)->ArgName("radix")->Arg(16)->Arg(10)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bbp::formats

// Certified hex digits of pi from any position, and the check of a file of decimal or hex digits,
// on the GPUs or the CPU of this machine.
//
// Later releases keep the source compatible. They may add enumerators, and members at the end of a
// struct, whose defaults keep the old behaviour. So set options by name: {.count = 14}.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace bbppi {

enum class Method : std::uint8_t { kAuto, kPrime, kTerm };
enum class Formula : std::uint8_t { kAuto, kHutton, kBellard };
enum class Arithmetic : std::uint8_t { kAuto, kFp64, kMontgomery };
enum class Backend : std::uint8_t { kAuto, kGpu, kCpu };

struct Progress {
  double fractionDone = 0;  // from 0 to 1, a verifying run included
  double secondsSpent = 0;
  std::optional<double> secondsLeft = {};
};

// Count, method and formula come from the checkpoint, if there is one, unless they are given.
struct Options {
  std::optional<int> count = {};  // of digits, 1 to 10^8; 32 unless given
  Method method = Method::kAuto;
  Formula formula = Formula::kAuto;
  Arithmetic arithmetic = Arithmetic::kAuto;
  Backend backend = Backend::kAuto;  // the GPUs, or the CPU if there is none
  std::vector<int> gpus = {};        // by CUDA's numbers; all if empty
  std::optional<int> threads = {};   // of the CPU back end; at most all that the caller may use
  bool verify = false;               // run again with the other formula, and compare
  std::filesystem::path checkpoint = {};  // save progress there, and resume from it
  double checkpointSeconds = 60;          // between saves

  // Both are called on the caller's thread, and an exception from them ends the run.
  std::function<void(const Progress&)> onProgress = {};    // at most ten times a second
  std::function<void(const std::string&)> onWarning = {};  // such as of a device that failed
  std::stop_token stop = {};
};

struct Result {
  std::string digits;     // in upper case, with leading zeros
  bool verified = false;  // the other formula bore them out
  Method method = Method::kAuto;
  Formula formula = Formula::kAuto;
  double seconds = 0;  // of computing, in this call

  // True if the twin, a second formula summed alongside, bore them out. Empty by term, and if a
  // checkpoint held work without a twin. It is never false: that throws CheckFailed.
  std::optional<bool> selfCheck = {};

  std::optional<std::uint64_t> hash = {};  // only from computeHash
};

// Options::stop came first. A checkpoint holds the work so far.
class Cancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The two formulas disagree, or a repair or an audit settled nothing: some device computes wrongly.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The digits from `position` on, which goes from 1, the 2 of 3.243F..., to 10^18. It blocks until
// they are certified, and may be called from several threads at once.
//
// Throws std::invalid_argument for a bad position or option, Cancelled, CheckFailed, and any other
// std::runtime_error if a device or the checkpoint cannot be used.
[[nodiscard]] Result compute(std::uint64_t position, const Options& options = {});

// A double such as 1e17 + 1 would silently be another position.
Result compute(std::floating_point auto position, const Options& options = {}) = delete;

// A result for each position, in their order. Near positions share a run, and short runs go to the
// devices side by side. Result::seconds is that of the whole call. Otherwise like compute.
[[nodiscard]] std::vector<Result> computeEach(const std::vector<std::uint64_t>& positions,
                                              const Options& options = {});

// Result::hash is floor(pi * 16^upTo) mod (2^61 - 1), which y-cruncher calls the Hex Hash, and
// Result::digits are those after `upTo`, which goes from 1 to 8 * 10^17. The twin covers the hash
// too. It refuses Method::kTerm and a count above 1000, and is otherwise like compute.
[[nodiscard]] Result computeHash(std::uint64_t upTo, const Options& options = {});
Result computeHash(std::floating_point auto upTo, const Options& options = {}) = delete;

// Members with a namesake in Options mean the same.
struct VerifyOptions {
  std::optional<std::uint64_t> upTo = {};     // check no digit past this position
  std::optional<std::uint64_t> from = {};     // the position of hex digits that state none
  std::filesystem::path validationFile = {};  // y-cruncher's report on these digits, to check too
  bool locate = false;  // find the first wrong digit even if that takes over a minute
  Backend backend = Backend::kAuto;
  std::vector<int> gpus = {};
  std::optional<int> threads = {};
  std::filesystem::path checkpoint = {};  // the names of the runs' checkpoints begin so
  double checkpointSeconds = 60;
  std::function<void(const Progress&)> onProgress = {};
  std::function<void(const std::string&)> onWarning = {};
  std::stop_token stop = {};
};

// Positions count digits in base `radix`, from 1 after the point.
struct Verdict {
  bool matches = false;
  std::filesystem::path file = {};  // the validation file, if only that is wrong
  int radix = 16;                   // or 10
  std::uint64_t digits = 0;         // that were shown to be right, if it matches
  bool all = false;      // those are all of the file, or of the computation that it describes
  bool rounded = false;  // the last digits are those of pi rounded up, which is right

  // Empty if only a stated hash differs, or the search was left for VerifyOptions::locate.
  std::optional<std::uint64_t> firstWrong = {};
  std::optional<std::uint64_t> rightUpTo = {};  // only of a file of digits
  std::string claimed = {};                     // some digits of the file, from `firstWrong` on
  std::string computed = {};                    // those of pi in their place

  std::optional<std::uint64_t> modulus = {};  // the prime that was drawn to hash a file of digits
  std::vector<std::string> warnings = {};     // such as of lines that were skipped
  std::string summary = {};                   // the verdict in one line

  explicit operator bool() const { return matches; }
};

// Checks any file that `bbppi verify` reads, such as one that starts 3.14159 or 3.243F. A wrong
// file is a result. One that cannot be checked throws std::runtime_error with the cause, and the
// other exceptions are those of compute.
[[nodiscard]] Verdict verify(const std::filesystem::path& file, const VerifyOptions& options = {});

// Of the library that is loaded, such as "0.3.0".
[[nodiscard]] std::string version();

}  // namespace bbppi
#pragma GCC visibility pop

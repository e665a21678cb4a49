// Checks decimal digits against one BBP run, without computing them.
//
// With x the value of the digits and Q a prime, a run gives frac(16^n pi / Q), and the digits give
// frac(16^n x / Q). If x is right up to its last few hundred digits, the difference is tiny and
// says what pi - x is. Otherwise it is as good as random, and a search on the length follows.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "bbp/decimal/digits.h"

namespace bbp::decimal {

// What is asked of pi.
struct Query {
  std::uint64_t hexDigits = 0;  // n, at least 1
  unsigned count = 0;           // at most 1000

  friend bool operator==(const Query&, const Query&) = default;
};

struct Answer {
  std::uint64_t hash = 0;  // floor(16^n pi) mod Q, the 3 included
  std::string digits;      // `count` hex digits from position n + 1, in either case
};

struct Resources {
  unsigned threads = 1;
  std::optional<int> gpu;  // CUDA's index. The CPU stands in if it cannot be used.
};

struct Setup {
  std::uint64_t prime = 0;  // Q, between 2^60 and 2^62
  Resources resources;
  std::stop_token stop;

  // These are called on the caller's thread.
  // Nothing means that the run was stopped or is in doubt, which ends the check as a stop does.
  std::function<std::optional<Answer>(const Query&)> pi;
  // Optional. Several times a second during a pass over `digits` digits, with `done` from 0 to 1.
  std::function<void(std::uint64_t digits, double done)> progress;
  // Optional. Says once that the CPU stands in for `resources.gpu`, and why.
  std::function<void(const std::string&)> note;
};

// What follows the digits that are checked.
enum class End {
  kOfFile,  // nothing, so they may be rounded
  kCut,     // more digits
};

struct WrongDigit {
  std::uint64_t position = 0;
  std::uint64_t from = 0;  // of the two below, which have one length: up to 10 digits either side
  std::string claimed;
  std::string right;
};

struct Finding {
  enum class Kind {
    kRight,
    kRounded,  // right, and rounded up. Rounding down is kRight.
    kWrong,
    kStopped,  // before anything was known
  };
  Kind kind = Kind::kStopped;

  // So many digits are shown to be those of pi. If rounded, all before the carry.
  std::uint64_t rightUpTo = 0;

  // With kWrong: the first wrong digit is after `rightUpTo`, and at or before this.
  std::uint64_t wrongBy = 0;
  std::optional<WrongDigit> firstWrong;  // once it is located

  // With kWrong: the run that shows it, for the caller to confirm. The decimal side is confirmed.
  Query evidence;
};

// The first query of check(count). Others follow only where an interval cannot decide: after some
// 20 nines or zeros in pi.
Query queryFor(std::uint64_t count);

// Throws a std::runtime_error if `count` digits and their check cannot fit in memory. It says what
// they need, what there is, and the --up-to that would do. `held` of them are in memory already.
void requireRoom(std::uint64_t count, const Resources& resources, std::uint64_t held = 0);

// Starts to load what a check of about `count` digits will need on the GPU, and returns at once.
// Optional: call it before reading the file, and keep the result, whose destructor waits.
std::future<void> prepare(std::uint64_t count, const Resources& resources);

// A fault of the hardware is a std::runtime_error, never a finding.
class Check {
 public:
  // `digits` must outlive it, and not change.
  Check(const Digits& digits, Setup setup);
  Check(const Check&) = delete;
  Check& operator=(const Check&) = delete;
  ~Check();

  // Checks the first `count` digits, from 1 to all, in one pass. A first wrong digit among the last
  // hundred is located.
  Finding check(std::uint64_t count, End end);

  // Locates the first wrong digit of a kWrong. If it is stopped, it returns the bounds so far.
  Finding locate(const Finding& wrong);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Roughly what check(count) takes besides its run.
double secondsOfPass(std::uint64_t count, const Resources& resources);

// The most that locate() is likely to take.
struct SearchCost {
  unsigned runs = 0;   // none longer than that of the check
  double seconds = 0;  // besides the runs, roughly
};
SearchCost costOfLocating(const Finding& wrong, const Resources& resources);

}  // namespace bbp::decimal

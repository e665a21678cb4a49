// What is known of one file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "bbp/reference/mismatch.h"
#include "bbp/run/run_series.h"
#include "bbp/verify/plan.h"

namespace bbp::verify {

// The worst last. Digits differ only once the other formula has confirmed ours, and are in doubt if
// one of our own checks failed.
enum class Status : std::uint8_t { kMatch, kUnfinished, kInDoubt, kDiffers };

// On Plan::rows.
struct RowVerdict {
  Status status = Status::kUnfinished;
  std::optional<std::size_t> run = {};  // in Verdict::runs; none for decimal digits
  std::optional<std::string> computed = {};
  std::optional<Mismatch> mismatch = {};
};

// On Plan::hashes. The values are of the 3 and all digits up to the last, modulo Plan::modulus or
// else 2^61 - 1. A decimal file has none.
struct HashVerdict {
  Status status = Status::kUnfinished;
  std::optional<std::size_t> run = {};  // of the last digits, unless another is in doubt
  std::optional<std::uint64_t> claimed = {};
  std::optional<std::uint64_t> computed = {};
};

// A wrong digit, among its neighbours.
struct Difference {
  Mismatch mismatch;
  std::uint64_t position = 1;  // of these two
  std::string claimed;
  std::string computed;
  int radix = 16;
};

// The first wrong digit of a file of digits, in the file's own base.
struct Location {
  std::uint64_t low = 1;  // it is at one of the positions from `low` to `high`
  std::uint64_t high = 1;
  std::optional<Difference> difference = {};
  std::optional<double> secondsNeeded = {};  // at most, if the search was left for Options::locate
};

// What a file that matches has been shown to get right.
struct Coverage {
  std::uint64_t digits = 0;
  bool all = false;  // of the file, or of the computation that a validation file describes
};

struct Verdict {
  static Verdict unfinished(Plan plan);

  // Sets `error`, unless there is one. The file's name goes before `cause`.
  void refuse(const std::string& cause);

  // The worst of the rows and hashes, and never kMatch with an error.
  [[nodiscard]] Status status() const;
  [[nodiscard]] Coverage coverage() const;

  // The first wrong digit, if it is known.
  [[nodiscard]] std::optional<Difference> firstDifference() const;

  // That of firstDifference(), and otherwise of the plan.
  [[nodiscard]] int radix() const;

  // Of the hashes with the worst status, the longest in hex.
  [[nodiscard]] std::optional<std::size_t> mainHash() const;

  // y-cruncher's Hex Hash of pi up to the end of mainHash(), if a sound run gave it.
  [[nodiscard]] std::optional<std::uint64_t> hexHash() const;

  Plan plan;                      // of a file that could not be read: only its name
  std::exception_ptr error = {};  // why it was refused, or its check failed
  std::vector<Computed> runs = {};
  std::vector<RowVerdict> rows = {};
  std::vector<HashVerdict> hashes = {};
  std::optional<Location> location = {};  // if the file holds all the digits, and they differ
  bool rounded = false;                   // the end is that of pi rounded up, which is right
};

}  // namespace bbp::verify

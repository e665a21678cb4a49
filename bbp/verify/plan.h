// What is to be checked of a file, and the runs that do it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bbp/run/request.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/options.h"

namespace bbp::verify {

struct Row : formats::ExpectedDigits {
  int radix = 16;
};

// All digits from `first` to `last`, to be checked by their hash.
struct HashedDigits {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
  std::optional<formats::StatedHash> stated = {};  // otherwise the file holds the digits
  int radix = 16;

  [[nodiscard]] std::uint64_t count() const { return last + 1 - first; }
};

struct PlannedRun {
  Request request;
  std::vector<std::size_t> rows;  // that it covers
};

struct Plan {
  std::string file;
  formats::ParsedFile parsed = {};  // its kind, description, lines and digits
  std::vector<Row> rows = {};       // the nearest first, and hex before decimal
  std::vector<HashedDigits> hashes = {};
  std::vector<PlannedRun> runs = {};  // the nearest first
  std::size_t skipped = 0;            // rows, past --up-to
  bool quickLook = false;
  bool hashesSkipped = false;  // some that the file states
  formats::Span span = {};     // of a file of digits, when this was planned; inexact if it goes on
  std::optional<std::uint64_t> modulus = {};  // the drawn prime, if a file of digits is hashed
  bool decimalClaimsLeft = false;  // a validation file has some that no decimal file reaches
  std::vector<std::string> warnings = {};

  [[nodiscard]] bool holdsDigits() const { return parsed.sequence || parsed.decimal; }

  // Of a file of digits. Otherwise 10 only if nothing is checked in hex.
  [[nodiscard]] int radix() const {
    const bool onlyDecimalClaims = runs.empty() && rows.size() + hashes.size() > 0;
    return parsed.decimal || onlyDecimalClaims ? 10 : 16;
  }
};

// What the plan of a file has to know of the whole check.
struct Context {
  std::uint64_t prime = 0;          // drawn once for all files
  bool onlyFile = true;             // so one run may have the checkpoint under the given name
  std::uint64_t decimalDigits = 0;  // of the longest decimal file, as far as it is checked
};

// Throws if nothing is left to check, or if a row cannot be computed.
Plan planChecks(const std::string& file, const formats::ParsedFile& parsed, const Options& options,
                const Context& context);

// For messages: "standard input", or the name made safe to show.
std::string nameOf(const Plan& plan);

// The kind of file and what will be checked, in one sentence.
std::string describePlan(const Plan& plan);

// "32 digits from position 1000 (line 7)"
std::string describeRow(const Row& row);

// "the Hex Hash of 830,482,066 digits (line 152)", "10,000 digits from position 10001"
std::string describeHashed(const HashedDigits& hashed);

}  // namespace bbp::verify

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
  std::size_t skipped = 0;            // rows and stated hashes
  bool quickLook = false;
  formats::Span span = {};                    // of a file of digits, when this was planned
  std::optional<std::uint64_t> modulus = {};  // the drawn prime, if a file of digits is hashed
  bool decimalClaimsLeft = false;  // a validation file has some, and no decimal file is beside it
  std::vector<std::string> warnings = {};

  [[nodiscard]] int radix() const { return parsed.decimal ? 10 : 16; }
  [[nodiscard]] bool holdsDigits() const { return parsed.sequence || parsed.decimal; }
};

// Throws if nothing is left to check, or if a row cannot be computed. `onlyFile` lets a lone row
// have the checkpoint under the name that was given. `prime` is that of the reader.
Plan planChecks(const std::string& file, formats::ParsedFile parsed, const Options& options,
                std::uint64_t prime, bool onlyFile);

// The kind of file and what will be checked, in one sentence.
std::string describePlan(const Plan& plan);

// "32 digits from position 1000 (line 7)"
std::string describeRow(const Row& row);

// "the Hex Hash of 830,482,066 digits (line 152)", "10,000 digits from position 10001"
std::string describeHashed(const HashedDigits& hashed);

}  // namespace bbp::verify

// What is to be checked of a file, and the runs that do it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/arguments.h"
#include "bbp/run/request.h"
#include "bbp/verify/formats/digit_sequence.h"
#include "bbp/verify/formats/expected_digits.h"

namespace bbp::app {

inline constexpr Option kUpToOption{"up-to", "POS", "skip the rows and digits past this position"};

struct PlanOptions {
  Request common;          // what all runs have in common
  bool quickLook = false;  // --count: the rows alone, and no hash
  std::optional<std::uint64_t> upTo = {};
  bool onlyFile = true;  // so a lone row may have the checkpoint under the name that was given
};

// All digits from `first` to `last`, to be checked by their hash.
struct HashedDigits {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
  std::optional<formats::StatedHash> stated = {};  // otherwise the file holds the digits

  [[nodiscard]] std::uint64_t count() const { return last + 1 - first; }
};

struct PlannedRun {
  Request request;
  std::vector<std::size_t> rows;  // that it covers
};

struct VerifyPlan {
  std::string file;
  formats::Kind kind{};
  std::string description;
  std::vector<formats::ExpectedDigits> rows = {};  // the nearest first; of a sequence, its end
  std::size_t skipped = 0;                         // rows
  bool quickLook = false;
  std::optional<HashedDigits> hashed = {};
  std::shared_ptr<formats::DigitSequence> sequence = {};
  formats::Span span = {};            // of the sequence, when this was planned
  std::vector<PlannedRun> runs = {};  // the nearest first
  std::vector<std::string> warnings = {};

  // The kind of file and what will be checked, in one sentence.
  [[nodiscard]] std::string inWords() const;
};

// Throws if nothing is left to check, or if a row cannot be computed.
VerifyPlan planChecks(const std::string& file, const formats::ParsedFile& parsed,
                      const PlanOptions& options);

// Its checkpoint is named after the run, so that it does not depend on which others there are.
Request requestFor(Request common, std::uint64_t position, std::uint64_t count, bool hash);

// "32 digits from position 1000 (line 7)"
std::string describeRow(const formats::ExpectedDigits& row);

// "the Hex Hash of 830,482,066 digits (line 152)", "10,000 digits from position 10001"
std::string describeHashed(const HashedDigits& hashed);

}  // namespace bbp::app

// What a file says that the digits of pi are.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bbp/decimal/digits.h"
#include "bbp/series/sum_spec.h"

namespace bbp::formats {

// One passage: consecutive digits, and where they start.
struct ExpectedDigits {
  std::uint64_t position = 1;  // of its first digit, from 1; it may lie past kMaxPosition
  std::string digits;          // upper case, 1 to kMaxCount
  std::string origin;          // for messages, like "line 7"; empty if it is the only passage
  std::optional<Formula> formula = {};  // that computed it, if it is a result of bbppi
  std::uint64_t roundedTo = 1;          // more than 1 if a spreadsheet may have rounded `position`
  std::size_t countFigures = 0;  // so many last digits stand apart, and may be the others' count
  // Why the row may mean something else, and the remedy. It matters only if pi has other digits.
  std::string doubt = {};

  bool operator==(const ExpectedDigits&) const = default;
};

// y-cruncher's Hex Hash: floor(pi * 16^digits) mod (2^61 - 1). The leading 3 is part of it.
struct StatedHash {
  std::uint64_t digits = 1;  // at least 1; it may lie past kMaxPosition
  std::uint64_t value = 0;
  std::string origin;        // like "line 96"
  bool mayBeCutOff = false;  // it ends the text, so more figures of `value` may have followed

  bool operator==(const StatedHash&) const = default;
};

// What a validation file says of the computation's files of digits.
struct StatedDigits {
  std::optional<std::uint64_t> hexCount = {};
  std::optional<std::uint64_t> decimalCount = {};
  std::vector<ExpectedDigits> decimalPassages = {};  // at decimal positions
  std::optional<StatedHash> decimalHash = {};        // floor(pi * 10^digits) mod (2^61 - 1)
  std::string unreadHash = {};  // why a Dec Hash cannot be checked: a refusal beside decimal digits
  std::vector<std::string> unchecked = {};  // the names of claims that no check covers
};

enum class Kind : std::uint8_t { kValidationFile, kDigitLines, kDigitFile, kResult, kTable, kYcd };

class DigitSequence;

struct ParsedFile {
  Kind kind = Kind::kTable;
  std::string description;  // a noun phrase, like "a y-cruncher validation file of Pi"
  // In the file's order. A validation file may have none. With a sequence: just its last digits,
  // for a quick look.
  std::vector<ExpectedDigits> passages;
  std::vector<std::string> warnings = {};
  std::shared_ptr<DigitSequence> sequence = {};  // of kDigitFile and kYcd; it keeps the file open
  std::vector<StatedHash> hashes = {};           // every hash of hex digits that the file states
  StatedDigits stated = {};                      // of a validation file, or its last lines

  // In place of `sequence` and `passages`, if the digits are decimal. They start at position 1.
  std::shared_ptr<const decimal::Digits> decimal = {};
  bool goesOn = false;  // the file has decimal digits past ReadOptions::upTo, which were not read

  bool isBlock = false;  // one .ycd file, of a set that may go on

  // Of a file of digits with other text around them, like "lines 5 to 204". Otherwise empty.
  std::string lines = {};
};

}  // namespace bbp::formats

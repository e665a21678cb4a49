// What a user can say about a file, and how to watch or stop a long read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "bbp/arith/mersenne.h"

namespace bbp::formats {

// Which cells of a row hold a position and its digits. They count from 0.
struct Columns {
  std::size_t position = 0;
  std::size_t digits = 1;
  std::size_t groups = 1;  // the digits fill up to this many cells

  bool operator==(const Columns&) const = default;
};

struct ReadControl {
  std::stop_token stop = {};
  // Called on the reading thread, about every 64 KiB, with the last position that has been read.
  std::function<void(std::uint64_t position)> progress = {};
};

struct ReadOptions {
  // Limits each passage: to the last digits of a DigitSequence, and otherwise to the first.
  std::optional<int> count = {};
  std::vector<Columns> columns = {};       // of a table; several if tables stand side by side
  std::optional<std::uint64_t> from = {};  // the position of digits that state none
  // For a pipe, or large text with white space: only a full read tells their length.
  ReadControl control = {};
  std::uint64_t modulus = kHashModulus;    // of DigitSequence::hash(); odd, and below 2^62
  std::optional<std::uint64_t> upTo = {};  // decimal digits past it are not read
  // Throws if so many decimal digits cannot be checked. It is asked before they take up memory: as
  // soon as a file's size or header tells their number, and again while they are read.
  std::function<void(std::uint64_t count)> requireRoom = {};
};

}  // namespace bbp::formats

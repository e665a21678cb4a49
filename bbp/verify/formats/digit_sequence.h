// The consecutive digits of a file of digits or a set of .ycd files, of any size.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/verify/formats/digit_stream.h"
#include "bbp/verify/formats/expected_digits.h"
#include "bbp/verify/formats/read_options.h"

namespace bbp::formats {

// Positions `first` to `last`, both included. They may lie past kMaxPosition.
struct Span {
  std::uint64_t first = 1;
  std::uint64_t last = 0;
  bool exact = true;  // otherwise `last` is inferred from the size, and may be too high

  [[nodiscard]] std::uint64_t count() const { return last + 1 - first; }
  bool operator==(const Span&) const = default;
};

// The hash of some digits, and then of `digits` after them: all as one number, modulo
// `modulus`, which is below 2^62.
std::uint64_t extendHash(std::uint64_t hash, std::string_view digits, std::uint64_t modulus);

// Memory stays constant. The first read leaves an index of prefix hashes, after which any call
// reads at most 64 KiB or a 30,000th of the file for each end of its passage.
//
// One thread at a time may use it. If a file is damaged or unreadable, a call that reads throws a
// std::runtime_error that names the file and the cause.
class DigitSequence {
 public:
  // `tail` is the last kMaxCount digits, or all. Without it, readAll() must come first.
  DigitSequence(std::string name, std::unique_ptr<DigitStream> stream, Span span,
                std::string tail = "", std::uint64_t modulus = kHashModulus,
                std::size_t mostMarks = std::size_t{1} << 16);

  [[nodiscard]] std::uint64_t modulus() const { return modulus_; }

  // These two read nothing. They change when a read to the end corrects an inexact span.
  [[nodiscard]] Span span() const { return span_; }
  [[nodiscard]] ExpectedDigits lastDigits(int count) const;  // at most kMaxCount, and all there are

  // Reads what has not been read yet, and makes the span exact. False if it was stopped; a later
  // call goes on from there.
  bool readAll(const ReadControl& control = {});

  // The digits `from` to `to`, both included, as one number modulo modulus(). No leading 3 is part
  // of it: y-cruncher's hash of n digits is 3 * 16^n + hash(1, n). It reads no further than `to`.
  // Nothing if it was stopped, or if the file ends before `to`; the span is then exact.
  // Of a pipe over 16 MiB, only the span's ends and the results of splitPoint() are known.
  std::optional<std::uint64_t> hash(std::uint64_t from, std::uint64_t to,
                                    const ReadControl& control = {});

  // For bisection: a position p near the middle, with from <= p < to, such that hash() can end at
  // p and start at p + 1. Nothing if from == to, or if a long pipe allows no finer step.
  [[nodiscard]] std::optional<std::uint64_t> splitPoint(std::uint64_t from, std::uint64_t to) const;

  // In upper case, and fewer than `count` at the end. Nothing if it was stopped, or if they were
  // in a long pipe and are not among its last kMaxCount.
  std::optional<std::string> digitsAt(std::uint64_t position, std::size_t count,
                                      const ReadControl& control = {});

 private:
  // The state after the digit at `last`.
  struct Mark {
    std::uint64_t last = 0;
    std::uint64_t hash = 0;
    Bookmark bookmark;
  };

  [[nodiscard]] const Mark& markUpTo(std::uint64_t position) const;
  std::optional<std::uint64_t> hashUpTo(std::uint64_t position, const ReadControl& control);
  void addMark(const Mark& mark);

  // Calls visit(last, hash, piece), with the state before each piece, from a mark at or before
  // `position` until it returns false or the digits end. False if it was stopped.
  template <class Visit>
  bool readFrom(std::uint64_t position, const ReadControl& control, Visit visit);

  std::string name_;
  std::unique_ptr<DigitStream> stream_;
  Span span_;
  std::string tail_;
  std::uint64_t modulus_;
  std::size_t mostMarks_;
  std::uint64_t markSpacing_ = 1;  // in digits, at least
  std::vector<Mark> marks_;        // ascending, from before the first digit
  std::optional<Mark> end_;        // once it has been reached
};

}  // namespace bbp::formats

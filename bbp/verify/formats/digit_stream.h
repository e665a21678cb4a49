// Consecutive digits in pieces, whatever the kind of file. DigitSequence is built on this.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bbp::formats {

// A place between two pieces. Only the stream that gave it knows what it means.
struct Bookmark {
  std::uint64_t offset = 0;
  std::uint64_t line = 0;
  bool inLine = false;
};

class DigitStream {
 public:
  virtual ~DigitStream() = default;

  // Digits, in either case, valid until the next call. Only the end gives none. `position` is
  // that of the first of them.
  virtual std::string_view next(std::uint64_t position) = 0;

  // Where next() goes on. Perhaps nothing near the end; always something at the start.
  [[nodiscard]] virtual std::optional<Bookmark> bookmark() const = 0;

  [[nodiscard]] virtual bool canGoBack() const = 0;
  virtual void goTo(Bookmark bookmark) = 0;
};

}  // namespace bbp::formats

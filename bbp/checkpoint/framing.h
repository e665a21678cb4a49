// The first and last line of a file: its format and version, and a checksum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bbp {

// Well above the 150 MB that a merge can write.
inline constexpr std::size_t kMostFileBytes = std::size_t{256} << 20;

// `body` is whole lines.
std::string addFraming(std::string_view body);

// The body, with plain line ends. Throws BadFile.
std::string checkFraming(std::string text);

// Throws the BadFile for a file of more than kMostFileBytes that begins with `start`.
[[noreturn]] void refuseOversized(std::string_view start);

// Why a file cannot be read as the state of a run.
enum class Flaw : std::uint8_t {
  kMissing,
  kUnreadable,  // a read failed, so its contents are unknown
  kForeign,     // it never was a checkpoint
  kNewer,       // a later release wrote it
  kDamaged,
};

class BadFile : public std::runtime_error {
 public:
  BadFile(Flaw flaw, const std::string& message) : std::runtime_error(message), flaw_(flaw) {}

  [[nodiscard]] Flaw flaw() const { return flaw_; }

 private:
  Flaw flaw_;
};

}  // namespace bbp

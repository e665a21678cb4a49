#include "bbp/checkpoint/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <charconv>

#include "bbp/checkpoint/window_log.h"

namespace bbp {
namespace {

constexpr std::string_view kOpening = "bbppi-checkpoint ";
constexpr std::string_view kClosing = "bbppi-crc64 ";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr unsigned kVersion = 3;

// CRC-64/XZ, which catches every change within any 8 bytes in a row.
using Crc = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>;

std::string firstLine(unsigned version) { return fmt::format("{}{}\n", kOpening, version); }

bool namesKnownVersion(std::string_view lines) {
  for (unsigned version = 1; version <= kVersion; ++version) {
    if (lines.starts_with(firstLine(version))) return true;
  }
  return false;
}

std::string lastLineAfter(std::string_view lines) {
  Crc crc;
  crc.process_bytes(lines.data(), lines.size());
  return fmt::format("{}{:016X}", kClosing, crc.checksum());
}

// Undoes what editors and transfers do. A carriage return is never data: names are escaped.
void normalize(std::string& text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\r') != std::string::npos) std::erase(text, '\r');
  text.erase(text.find_last_not_of('\n') + 1);
}

std::string_view lastLineOf(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

// Either end identifies a file. A crash can also leave only its first bytes, or only zeros.
void refuseForeign(std::string_view text) {
  const bool isCrashed = kOpening.starts_with(text) || text.find_first_not_of('\0') == text.npos;
  if (text.starts_with(kOpening) || lastLineOf(text).starts_with(kClosing) || isCrashed) return;
  throw BadFile(Flaw::kForeign, text.starts_with(kWindowLogSignature)
                                    ? "holds a long window or a list of positions, and not one run"
                                    : "is not a checkpoint of bbppi");
}

void refuseNewer(std::string_view text) {
  if (!text.starts_with(kOpening)) return;
  unsigned version = 0;
  std::from_chars(text.data() + kOpening.size(), text.data() + text.size(), version);
  if (version <= kVersion) return;
  throw BadFile(Flaw::kNewer,
                fmt::format("has format version {}, but this bbppi reads only up to version {}: "
                            "use a newer release",
                            version, kVersion));
}

[[noreturn]] void refuseDamaged(std::string_view cause) {
  throw BadFile(Flaw::kDamaged, fmt::format("is damaged: {}", cause));
}

}  // namespace

std::string addFraming(std::string_view body) {
  constexpr std::size_t kRoomForBothLines = 64;
  std::string text = firstLine(kVersion);
  text.reserve(body.size() + kRoomForBothLines);
  text += body;
  text += lastLineAfter(text) + '\n';
  return text;
}

std::string checkFraming(std::string text) {
  normalize(text);
  refuseForeign(text);
  refuseNewer(text);
  if (text.empty()) refuseDamaged("it is empty");
  const std::string_view lastLine = lastLineOf(text);
  if (!lastLine.starts_with(kClosing)) refuseDamaged("it does not end with its checksum");
  const std::string_view lines(text.data(), text.size() - lastLine.size());
  if (lastLine != lastLineAfter(lines)) refuseDamaged("its checksum does not match");
  if (!namesKnownVersion(lines)) refuseDamaged("its first line names no known version");
  text.resize(lines.size());
  text.erase(0, text.find('\n') + 1);
  return text;
}

void refuseOversized(std::string_view start) {
  refuseNewer(start);
  const std::string size = fmt::format("it is larger than {} MiB", kMostFileBytes >> 20);
  if (start.starts_with(kOpening)) refuseDamaged(size);
  throw BadFile(Flaw::kForeign, "is not a checkpoint of bbppi: " + size);
}

}  // namespace bbp

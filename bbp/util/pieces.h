// Cuts work into pieces by measuring it, for devices of any speed.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bbp/util/heartbeat.h"

namespace bbp {

// A display's watchdog ends a launch after a few seconds. This leaves room for a wrong estimate.
inline constexpr double kLongestPieceSeconds = 0.5;

// A piece that is too small to fill a device says little about a far larger one.
inline constexpr std::uint32_t kMostGrowth = 8;

// Does `total` items. `doPiece(first, count)` returns its seconds, which size the next piece. All
// but the last are multiples of `least`.
template <class DoPiece>
void doInPieces(std::uint64_t total, std::uint64_t least, DoPiece doPiece) {
  for (std::uint64_t first = 0, size = least; first < total;) {
    const std::uint64_t count = std::min(size, total - first);
    const double seconds = doPiece(first, count);
    heartbeat();
    first += count;
    const double growth = std::min<double>(kMostGrowth, kLongestPieceSeconds / 2 / seconds);
    const auto fitting = static_cast<std::uint64_t>(static_cast<double>(count) * growth);
    size = std::max(least, fitting / least * least);
  }
}

// Into how many equal parts some work must be cut for each to be short: a power of two up to
// `most`, which is one too. `secondsOfPart(parts)` does one such part.
template <class SecondsOfPart>
std::uint32_t partsThatFit(std::uint32_t most, SecondsOfPart secondsOfPart) {
  secondsOfPart(most);  // loads kernels and builds tables
  std::uint32_t parts = most;
  while (parts > 1) {
    heartbeat();
    double seconds = secondsOfPart(parts);
    // One stall must not leave a fast device with parts too small to fill it.
    if (2 * seconds > kLongestPieceSeconds) seconds = std::min(seconds, secondsOfPart(parts));
    std::uint32_t growth = std::min(kMostGrowth, parts);
    while (growth > 1 && seconds * growth > kLongestPieceSeconds) growth /= 2;
    if (growth == 1) break;
    parts /= growth;
  }
  heartbeat();
  return parts;
}

}  // namespace bbp

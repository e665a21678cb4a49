// How much of a matrix result a slow device computes, so that one launch stays short.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bbp/util/pieces.h"

namespace bbp::calibration {

struct ResultSize {
  std::uint32_t rows;
  std::uint32_t columns;

  bool operator==(const ResultSize&) const = default;
};

// All of it, unless that would take too many `seconds`. A side that is cut becomes a multiple of
// every kernel's tile. The rate hardly changes, since what is left still fills the device.
inline ResultSize resultThatFits(std::uint32_t side, double seconds) {
  constexpr std::uint32_t kTile = 256;
  const double mostElements = kLongestPieceSeconds / seconds * side * side;
  ResultSize size{side, side};
  while (static_cast<double>(size.rows) * size.columns > mostElements) {
    std::uint32_t& longer = size.rows >= size.columns ? size.rows : size.columns;
    if (longer <= kTile) break;
    longer = std::max(kTile, longer / 2 / kTile * kTile);
  }
  return size;
}

}  // namespace bbp::calibration

// Which runs give the digits of a series of windows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bbp/checkpoint/window_log.h"
#include "bbp/run/request.h"

namespace bbp {

struct DigitSpan {
  std::uint64_t position = 1;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return position + count; }
};

// The digits of the cheapest run for a long window that ends near `position`.
std::uint64_t digitsOfRunAt(std::uint64_t position, DeviceKind kind);

// Pieces are numbered in the order of the header's positions.
std::uint64_t pieceCount(const WindowsHeader& header);
DigitSpan pieceAt(const WindowsHeader& header, std::uint64_t number);

// Pieces that follow each other in the output, and the runs that they share.
struct Block {
  struct Piece : DigitSpan {
    std::size_t run = 0;
  };
  struct Run : DigitSpan {
    std::size_t lastPiece = 0;
  };

  std::uint64_t firstPiece = 0;  // its number
  std::vector<Piece> pieces;
  std::vector<Run> runs;  // in the order of their first pieces
};

// The one that holds this piece. Its digits take a few megabytes at most.
Block blockWith(const WindowsHeader& header, std::uint64_t piece);

// Whether one device should compute the run by itself, among `runs` of its kind.
bool isShortRun(const Request& request, std::span<const WorkerReport> workers, std::uint64_t runs);

}  // namespace bbp

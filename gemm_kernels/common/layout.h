// Index and swizzle functions. Shared memory serves a warp's 16-byte accesses eight lanes at a
// time, without conflict if those eight "chunks" differ modulo 8.
#pragma once

#include "bbp/arith/portable.h"

namespace bbp::gemm {

// Frees one chunk of eight consecutive rows of conflicts. With 8 chunks in a row, it is the
// 128-byte swizzle of TMA and wgmma.
template <u32 kRowChunks = 8>
BBP_INLINE u32 swizzledChunk(u32 row, u32 chunk) {
  constexpr u32 kPeriod = kRowChunks < 8 ? kRowChunks : 8;
  return row * kRowChunks + (chunk ^ row / (8 / kPeriod) % kPeriod);
}

// In the transpose's rows of 16 chunks, which lanes write four rows apart and read along.
BBP_INLINE u32 transposeChunk(u32 row, u32 chunk) { return row * 16 + (chunk ^ row / 4 % 8); }

// Reorders each eight rows so that neighbours are four apart. In rows of 4 chunks padded to 5, that
// puts the two rows that eight lanes copy in different halves of the banks.
BBP_INLINE u32 spreadRow(u32 row) { return row / 8 * 8 + row % 8 / 2 + row % 2 * 4; }

struct TileIndex {
  u32 row;
  u32 column;
};

// Goes down bands of `band` rows, so that tiles in work together share their inputs in L2.
BBP_INLINE TileIndex bandedTile(u32 index, u32 rows, u32 columns, u32 band) {
  const u32 firstRow = index / (band * columns) * band;
  const u32 height = smaller(band, rows - firstRow);
  const u32 within = index - firstRow * columns;
  return {firstRow + within % height, within / height};
}

}  // namespace bbp::gemm

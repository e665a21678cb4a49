// The V:2:G sparse format, after VENOM (Castro and others, 2023). Each block of V rows and G
// columns keeps four columns, and each of its rows keeps two of those:
//
//   C[i,n] = sum over g, t < 2 of  values[i, 2g+t] * B[g*G + columns[i/V, g, picks[i, 2g+t]], n]
#pragma once

#include <cuda_fp16.h>

#include <span>
#include <vector>

#include "gemm_kernels/common/shape.h"

namespace bbp::gemm {

struct SparseMatrix {
  Shape shape;
  std::vector<__half> values;  // m x 2k/G
  std::vector<u8> picks;       // likewise; each pair ascends
  std::vector<u8> columns;     // m/V x k/G x 4; each four ascend
};

// Keeps the heaviest columns of each block, and the largest two of each row among them.
SparseMatrix prune(std::span<const __half> dense, const Shape& shape);
std::vector<__half> expand(const SparseMatrix& sparse);

// The kernels take this many gathered rows of B at a time.
inline constexpr u32 kSparseStep = 64;

// The picks in the order of the sparse tensor cores: for each step and each 16 rows, one word for
// each lane of a warp. Lane 4r + q has the picks of the gathered columns from 16q to 16q + 15, of
// row r in its low half and of row r + 8 in its high half.
std::vector<u32> metadataOf(const SparseMatrix& sparse);

// Where the words for `row`, a multiple of 16, start.
BBP_INLINE u32 metadataIndex(u32 rows, u32 step, u32 row) { return (step * rows + row) * 2; }

}  // namespace bbp::gemm

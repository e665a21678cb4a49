#include "gemm_kernels/spmm/format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace bbp::gemm {
namespace {

constexpr std::size_t kKeptColumns = 4;
constexpr std::size_t kWidestGroup = 16;

// Orders as the magnitude does, and grows about with its logarithm.
u32 weightOf(__half x) { return static_cast<__half_raw>(x).x & 0x7FFFU; }

void chooseColumns(const __half* block, const Shape& shape, u8* kept) {
  std::array<u32, kWidestGroup> weights{};
  for (std::size_t row = 0; row < shape.v; ++row) {
    for (std::size_t j = 0; j < shape.g; ++j) weights[j] += weightOf(block[row * shape.k + j]);
  }
  std::array<u8, kWidestGroup> order{};
  std::iota(order.begin(), order.end(), u8{0});
  std::stable_sort(order.begin(), order.begin() + shape.g,
                   [&](u8 a, u8 b) { return weights[a] > weights[b]; });
  std::sort(order.begin(), order.begin() + kKeptColumns);
  std::copy_n(order.begin(), kKeptColumns, kept);
}

// Without branches, which random data would defeat. Ties go to the earlier column.
std::array<u8, 2> choosePicks(const __half* group, const u8* kept) {
  std::array<u32, kKeptColumns> keys{};
  for (u32 i = 0; i < kKeptColumns; ++i) keys[i] = weightOf(group[kept[i]]) * 4 + 3 - i;
  u32 chosen = 0;
  for (u32 i = 0; i < kKeptColumns; ++i) {
    u32 heavier = 0;
    for (const u32 key : keys) heavier += key > keys[i] ? 1U : 0U;
    chosen |= (heavier < 2 ? 1U : 0U) << i;
  }
  return {static_cast<u8>(std::countr_zero(chosen)), static_cast<u8>(bitWidth(chosen) - 1)};
}

}  // namespace

SparseMatrix prune(std::span<const __half> dense, const Shape& shape) {
  const std::size_t groups = shape.k / shape.g;
  SparseMatrix sparse{shape, std::vector<__half>(shape.m * groups * 2),
                      std::vector<u8>(shape.m * groups * 2),
                      std::vector<u8>(shape.m / shape.v * groups * kKeptColumns)};
  for (std::size_t row = 0; row < shape.m; ++row) {
    u8* kept = &sparse.columns[row / shape.v * groups * kKeptColumns];
    for (std::size_t group = 0; group < groups; ++group, kept += kKeptColumns) {
      const __half* from = &dense[row * shape.k + group * shape.g];
      if (row % shape.v == 0) chooseColumns(from, shape, kept);
      std::size_t at = (row * groups + group) * 2;
      for (const u8 pick : choosePicks(from, kept)) {
        sparse.picks[at] = pick;
        sparse.values[at++] = from[kept[pick]];
      }
    }
  }
  return sparse;
}

std::vector<__half> expand(const SparseMatrix& sparse) {
  const Shape& shape = sparse.shape;
  const std::size_t groups = shape.k / shape.g;
  std::vector<__half> dense(std::size_t{shape.m} * shape.k, __half(0.F));
  for (std::size_t row = 0; row < shape.m; ++row) {
    const u8* kept = &sparse.columns[row / shape.v * groups * kKeptColumns];
    for (std::size_t i = 0; i < 2 * groups; ++i) {
      const std::size_t at = row * 2 * groups + i;
      dense[row * shape.k + i / 2 * shape.g + kept[i / 2 * kKeptColumns + sparse.picks[at]]] =
          sparse.values[at];
    }
  }
  return dense;
}

std::vector<u32> metadataOf(const SparseMatrix& sparse) {
  constexpr u32 kStepPicks = kSparseStep / 2;
  const u32 rows = sparse.shape.m;
  const u32 rowPicks = sparse.shape.gatheredK() / 2;
  std::vector<u32> words(metadataIndex(rows, divideUp(rowPicks, kStepPicks), 0));
  for (u32 row = 0; row < rows; ++row) {
    for (u32 i = 0; i < rowPicks; ++i) {
      const u32 lane = row % 8 * 4 + i % kStepPicks / 8;
      words[metadataIndex(rows, i / kStepPicks, row / 16 * 16) + lane] |=
          u32{sparse.picks[std::size_t{row} * rowPicks + i]} << (row % 16 / 8 * 16 + i % 8 * 2);
    }
  }
  return words;
}

}  // namespace bbp::gemm

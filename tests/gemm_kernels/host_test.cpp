// What the kernels rest on, and needs no GPU: the packer, references, layouts and the table.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "gemm_kernels/common/layout.h"
#include "gemm_kernels/common/random_matrix.h"
#include "gemm_kernels/common/reference.h"
#include "gemm_kernels/kernels.h"
#include "gemm_kernels/spmm/format.h"
#include "gemm_kernels/workload.h"

namespace bbp::gemm {
namespace {

using testing::HasSubstr;
using testing::Optional;

std::vector<__half> randomHalves(std::size_t size, u64 seed) {
  std::mt19937_64 random(seed);
  return randomMatrix<__half>(size, Inputs::kRandom, random);
}

TEST(Packer, KeepsTheLargestTwoOfFourColumnsInEachBlock) {
  for (const Shape shape : {Shape{64, 1, 64, 32, 4}, {128, 1, 64, 64, 8}, {256, 1, 80, 128, 16}}) {
    const std::vector<__half> dense = randomHalves(std::size_t{shape.m} * shape.k, shape.g);
    const SparseMatrix sparse = prune(dense, shape);
    const std::vector<__half> pruned = expand(sparse);
    const u32 groups = shape.k / shape.g;
    for (u32 index = 0; index < shape.m * groups; ++index) {
      const std::size_t block = index / groups / shape.v * groups + index % groups;
      const std::span<const u8> columns(&sparse.columns[4 * block], 4);
      ASSERT_TRUE(std::ranges::is_sorted(columns, std::less_equal{}) && columns[3] < shape.g);
      ASSERT_LT(sparse.picks[std::size_t{2} * index], sparse.picks[2 * index + 1]);
      std::multiset<double> kept;
      double largestDropped = 0;
      for (u32 j = 0; j < shape.g; ++j) {
        const double original = widened(dense[index * shape.g + j]);
        const double left = widened(pruned[index * shape.g + j]);
        const bool listed = std::ranges::count(columns, j) == 1;
        ASSERT_TRUE(left == 0 || (listed && left == original));
        if (left != 0) kept.insert(std::abs(left));
        if (left == 0 && listed) largestDropped = std::max(largestDropped, std::abs(original));
      }
      ASSERT_EQ(kept.size(), 2U);
      ASSERT_GE(*kept.begin(), largestDropped);
    }
  }
}

TEST(Packer, LosesNothingOfAMatrixThatIsAlreadySparse) {
  const Shape shape{64, 1, 128, 32, 16};
  const std::vector<__half> once = expand(prune(randomHalves(std::size_t{64} * 128, 1), shape));
  const std::vector<__half> twice = expand(prune(once, shape));
  EXPECT_TRUE(std::ranges::equal(once, twice, {}, &__half2float, &__half2float));
}

TEST(Packer, PutsEachPickWhereItsLaneReadsIt) {
  const Shape shape{64, 1, 256, 32, 8};
  const SparseMatrix sparse = prune(randomHalves(std::size_t{64} * 256, 2), shape);
  const std::vector<u32> words = metadataOf(sparse);
  ASSERT_EQ(words.size() * 16, sparse.picks.size());
  for (u32 word = 0; word < words.size(); ++word) {
    for (u32 field = 0; field < 16; ++field) {
      const u32 row = word / 32 % 4 * 16 + word % 32 / 4 + field / 8 * 8;
      const u32 pick = word / 128 * 32 + word % 4 * 8 + field % 8;
      ASSERT_EQ(words[word] >> 2 * field & 3, sparse.picks[row * 64 + pick]);
    }
  }
}

TEST(Reference, KnowsSmallCasesAndRefusesPoison) {
  const std::vector<float> a{1, 2, 3, 4, 5, 6};
  const std::vector<float> b{7, 8, 9, 10, 11, 12};
  const ProductReference<float> product{a.data(), b.data(), {2, 2, 3}, {}};
  const TransposeReference transpose{a.data(), {2, 3}};
  for (u32 i = 0; i < 4; ++i)
    EXPECT_EQ(product.at(i).value, (std::array<int, 4>{58, 64, 139, 154})[i]);
  for (u32 i = 0; i < 6; ++i)
    EXPECT_EQ(transpose.at(i).value, (std::array<int, 6>{1, 4, 2, 5, 3, 6})[i]);
  EXPECT_EQ(product.at(0).shareOfTolerance(58), 0);
  EXPECT_GT(product.at(0).shareOfTolerance(58.0001), 1);
  EXPECT_GT((Expected{0, 1e9}.shareOfTolerance(std::nan(""))), 1);
}

TEST(Reference, PassesRoundingButNotALostStep) {
  const Shape shape{1, 256, 4096};
  const std::vector<__half> a = randomHalves(shape.k, 3);
  const std::vector<__half> b = randomHalves(std::size_t{shape.k} * shape.n, 4);
  for (const bool halfSums : {false, true}) {
    const ProductReference<__half> reference{
        a.data(), b.data(), shape,
        halfSums ? Tolerance::ofHalfSums(shape.k) : Tolerance::ofFloatSums(shape.k, true)};
    int caught = 0;
    for (u32 column = 0; column < shape.n; ++column) {
      float sum = 0;
      float early = 0;
      for (u32 i = 0; i < shape.k; ++i) {
        if (i + 32 == shape.k) early = sum;
        sum += __half2float(a[i]) * __half2float(b[i * shape.n + column]);
        if (halfSums && i % 8 == 7) sum = __half2float(__float2half(sum));
      }
      EXPECT_LE(reference.at(column).shareOfTolerance(sum), 1);
      caught += reference.at(column).shareOfTolerance(early) > 1 ? 1 : 0;
    }
    EXPECT_GT(caught, halfSums ? 64 : 240);
  }
}

struct Judgement {
  double worstShare = 0;  // of the tolerance, among rightly rounded results
  int unnoticed = 0;      // results that are off by an eighth of their usual size, and pass
  double smallest = 1e300;
  double largest = 0;
};

// Sums as the kernels do: in fp32, and with `halfSums` rounded to fp16 after every eight products.
template <class T>
Judgement judgeManyMagnitudes(const Shape& shape, bool halfSums) {
  std::mt19937_64 random(shape.k);
  const std::vector<T> a = randomFactor<T>(Factor::kA, shape, Inputs::kManyMagnitudes, random);
  const std::vector<T> b = randomFactor<T>(Factor::kB, shape, Inputs::kManyMagnitudes, random);
  const ProductReference<T> reference{
      a.data(), b.data(), shape,
      halfSums ? Tolerance::ofHalfSums(shape.k) : Tolerance::ofFloatSums(shape.k, sizeof(T) == 2)};
  Judgement judgement;
  for (u32 index = 0; index < shape.m * shape.n; ++index) {
    float sum = 0;
    double squares = 0;
    for (u32 i = 0; i < shape.k; ++i) {
      const double product =
          widened(a[index / shape.n * shape.k + i]) * widened(b[i * shape.n + index % shape.n]);
      sum = static_cast<float>(sum + product);
      squares += product * product;
      if (halfSums && i % 8 == 7) sum = __half2float(__float2half(sum));
    }
    const Expected expected = reference.at(index);
    const double size = std::sqrt(squares);
    judgement.worstShare =
        std::max<double>(judgement.worstShare, expected.shareOfTolerance(widened(T(sum))));
    judgement.unnoticed += expected.shareOfTolerance(expected.value + size / 8) <= 1 ? 1 : 0;
    judgement.smallest = std::min(judgement.smallest, size);
    judgement.largest = std::max(judgement.largest, size);
  }
  return judgement;
}

TEST(Reference, JudgesSmallAndLargeElementsAlike) {
  const Shape shape{24, 24, 512};
  for (const Judgement& judgement :
       {judgeManyMagnitudes<float>(shape, false), judgeManyMagnitudes<__half>(shape, false),
        judgeManyMagnitudes<__half>(shape, true)}) {
    EXPECT_LT(judgement.worstShare, 0.6);
    EXPECT_EQ(judgement.unnoticed, 0);
    EXPECT_GT(judgement.largest / judgement.smallest, 1e5);
  }
}

TEST(Reference, PassesResultsBelowTheNormalHalves) {
  for (const bool halfSums : {false, true}) {
    const Judgement judgement = judgeManyMagnitudes<__half>({64, 64, 8}, halfSums);
    EXPECT_LT(judgement.smallest, 0x1p-14);
    EXPECT_LT(judgement.worstShare, 0.6);
  }
}

TEST(Inputs, OfManyMagnitudesAreNormalHalvesWhoseLongestSumsCannotOverflow) {
  std::mt19937_64 random(5);
  const Shape shape{64, 1, 4096};
  const auto a = randomFactor<__half>(Factor::kA, shape, Inputs::kManyMagnitudes, random);
  std::set<int> exponents;
  std::vector<double> meanSquares(shape.m);
  for (std::size_t i = 0; i < a.size(); ++i) {
    exponents.insert(std::ilogb(widened(a[i])));
    meanSquares[i / shape.k] += widened(a[i]) * widened(a[i]) / shape.k;
  }
  EXPECT_EQ(*exponents.begin(), -14);
  EXPECT_GE(exponents.size(), 18U);
  const double deviation = std::sqrt(kLongestSide) * std::ranges::max(meanSquares);
  EXPECT_LT(12 * deviation, 65504);
}

template <class ChunkOfLane>
bool isFreeOfConflicts(ChunkOfLane chunkOf) {
  std::set<u32> banks;
  for (u32 lane = 0; lane < 8; ++lane) banks.insert(chunkOf(lane) % 8);
  return banks.size() == 8;
}

TEST(Layout, SwizzlesAreOneToOneAndFreeOfConflicts) {
  std::set<u32> swizzled;
  std::set<u32> turned;
  std::set<u32> spread;
  for (u32 row = 0; row < 64; ++row) {
    spread.insert(spreadRow(row));
    EXPECT_TRUE(
        isFreeOfConflicts([&](u32 l) { return spreadRow(row / 2 * 2 + l / 4) * 5 + l % 4; }));
    for (u32 chunk = 0; chunk < 16; ++chunk) {
      swizzled.insert(swizzledChunk(row, chunk % 8));
      turned.insert(transposeChunk(row, chunk));
      EXPECT_TRUE(isFreeOfConflicts([&](u32 l) { return swizzledChunk(row + l, chunk % 8); }));
      EXPECT_TRUE(isFreeOfConflicts([&](u32 l) { return transposeChunk(row + 4 * l, chunk); }));
      EXPECT_TRUE(isFreeOfConflicts([&](u32 l) { return transposeChunk(row, chunk / 8 * 8 + l); }));
    }
  }
  for (const auto& [places, size] : {std::pair{swizzled, 512U}, {turned, 1024U}, {spread, 64U}}) {
    EXPECT_EQ(places.size(), size);
    EXPECT_EQ(*places.rbegin(), size - 1);
  }
}

template <u32 kRowChunks>
void expectSoundSwizzle() {
  std::set<u32> places;
  for (u32 row = 0; row < 64; ++row) {
    for (u32 chunk = 0; chunk < kRowChunks; ++chunk) {
      const u32 place = swizzledChunk<kRowChunks>(row, chunk);
      places.insert(place);
      EXPECT_EQ(place / kRowChunks, row);
      EXPECT_TRUE(isFreeOfConflicts(
          [&](u32 l) { return swizzledChunk<kRowChunks>(row / 8 * 8 + l, chunk); }));
    }
  }
  EXPECT_EQ(places.size(), 64 * kRowChunks);
}

TEST(Layout, RowsOfEveryLengthAreFreeOfConflictsForLdmatrix) {
  expectSoundSwizzle<4>();
  expectSoundSwizzle<16>();
  expectSoundSwizzle<32>();
}

TEST(Layout, BandsVisitEveryTileOnce) {
  for (const u32 rows : {1U, 7U, 8U, 19U}) {
    std::set<u32> seen;
    for (u32 index = 0; index < rows * 5; ++index) {
      const TileIndex tile = bandedTile(index, rows, 5, 8);
      ASSERT_TRUE(tile.row < rows && tile.column < 5);
      seen.insert(tile.row * 5 + tile.column);
    }
    EXPECT_EQ(seen.size(), rows * 5);
  }
}

TEST(Variants, EachGpuGetsTheBestThatItCanRun) {
  const Shape square{4096, 4096, 4096, 128, 8};
  EXPECT_EQ(bestVariant(Workload::kHgemm, square, 90)->name,
            whyNoHopperKernels() ? "mma_swizzled" : "wgmma");
  EXPECT_EQ(bestVariant(Workload::kHgemm, square, 75)->name, "wmma_pipelined");
  for (const int capability : {80, 86, 89, 100, 120}) {
    EXPECT_EQ(bestVariant(Workload::kHgemm, square, capability)->name, "mma_swizzled");
    EXPECT_EQ(bestVariant(Workload::kHgemmHalfSums, square, capability)->name, "mma_swizzled");
    EXPECT_EQ(bestVariant(Workload::kSpmm, square, capability)->name, "mma_sp_swizzled");
  }
  EXPECT_EQ(bestVariant(Workload::kSpmm, {4096, 4096, 4096, 32, 8}, 90)->name, "mma_sp_small");
  EXPECT_EQ(bestVariant(Workload::kSpmm, square, 75), nullptr);
  EXPECT_EQ(bestVariant(Workload::kSgemm, {1000, 1001, 1003}, 90)->name, "tiled_unrolled");
}

TEST(Variants, ARefusalNamesItsCause) {
  if (const auto reason = whyNoHopperKernels()) GTEST_SKIP() << *reason;
  const Variant& sparse = *bestVariant(Workload::kSpmm, {512, 1024, 5120, 64, 8}, 90);
  const auto expectCause = [&](const Shape& shape, int capability, const char* cause) {
    EXPECT_THAT(whyNot(sparse, shape, capability), Optional(HasSubstr(cause)));
  };
  expectCause({512, 1024, 5120, 64, 8}, 89, "compute capability 9.0, and this GPU has 8.9");
  expectCause({1000, 1024, 5120, 64, 8}, 90, "M must be a multiple of 64");
  expectCause({512, 1001, 5120, 64, 8}, 90, "N must be a multiple of 256");
  expectCause({512, 1024, 64, 64, 8}, 90, "K must be a multiple of 128");
  expectCause({512, 1024, 5120, 32, 8}, 90, "V must be a multiple of 64");
  expectCause({512, 1024, 5120, 64, 5}, 90, "G must be");
  expectCause({0, 1024, 5120, 64, 8}, 90, "each side");
}

}  // namespace
}  // namespace bbp::gemm

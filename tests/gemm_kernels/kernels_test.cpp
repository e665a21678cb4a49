// Every variant that this GPU can run, against the reference.
#include <gtest/gtest.h>

#include <set>

#include "gemm_kernels/formats/check.h"
#include "gemm_kernels/repeater.h"
#include "gemm_kernels/workload.h"
#include "tests/bbp/devices.h"

namespace bbp::gemm {
namespace {

// Ragged ones; a single step; and enough steps and tiles for rings to wrap and blocks to persist.
const std::vector<Shape> kDenseShapes{{1, 1, 1},        {33, 65, 17},   {1000, 1001, 1003},
                                      {256, 256, 64},   {384, 128, 96}, {512, 768, 1088},
                                      {2304, 2304, 320}};

// Between them they reach every plan of the tuned kernels.
const std::vector<Shape> kSparseShapes{
    {32, 64, 64, 32, 4},      {96, 192, 768, 32, 16},      {128, 256, 256, 128, 16},
    {512, 1024, 5120, 64, 8}, {192, 256, 320, 64, 4},      {2304, 2304, 704, 128, 4},
    {2304, 2304, 320, 64, 4}, {2176, 2304, 2816, 128, 16}, {1216, 2304, 1408, 64, 8}};

void checkVariants(Workload workload, const Shape& shape, std::set<const Variant*>& ran) {
  const cuda::Stream stream;
  for (const Inputs inputs : {Inputs::kSmallIntegers, Inputs::kRandom, Inputs::kManyMagnitudes}) {
    const auto problem = makeProblem(workload, shape, inputs, u64{shape.m} * shape.k);
    for (const Variant& variant : variants()) {
      if (variant.workload != workload || variant.role == Role::kVendor) continue;
      if (whyNot(variant, shape, currentCapability())) {
        EXPECT_THROW(static_cast<void>(problem->prepare(variant)), std::invalid_argument);
        continue;
      }
      EXPECT_EQ(problem->check(problem->prepare(variant), stream).wrongElements, 0U)
          << variant.name << " at " << shape.m << 'x' << shape.n << 'x' << shape.k << ", V "
          << shape.v << ", G " << shape.g << ", inputs " << static_cast<int>(inputs);
      ran.insert(&variant);
    }
  }
}

class GpuKernels : public testing::TestWithParam<Workload> {};

TEST_P(GpuKernels, MatchTheReferenceOrRefuseTheShape) {
  BBP_SKIP_WITHOUT_GPU();
  std::set<const Variant*> ran;
  for (const Shape& shape : GetParam() == Workload::kSpmm ? kSparseShapes : kDenseShapes) {
    checkVariants(GetParam(), shape, ran);
  }
  for (const Variant& variant : variants()) {
    if (variant.workload != GetParam() || variant.role == Role::kVendor) continue;
    const auto reason = whyNot(variant, {4096, 4096, 4096, 128, 4}, currentCapability());
    EXPECT_EQ(ran.contains(&variant), !reason) << variant.name;
    if (reason) std::cout << "skipped " << variant.name << ": " << *reason << '\n';
  }
}

INSTANTIATE_TEST_SUITE_P(, GpuKernels,
                         testing::Values(Workload::kTranspose, Workload::kSgemm, Workload::kHgemm,
                                         Workload::kHgemmHalfSums, Workload::kSpmm),
                         [](const auto& test) { return std::string(name(test.param)); });

TEST(GpuCheck, NoticesAnOutputThatIsNotWrittenOrIsWrong) {
  BBP_SKIP_WITHOUT_GPU();
  const cuda::Stream stream;
  const auto problem = makeProblem(Workload::kTranspose, {64, 64}, Inputs::kRandom, 1);
  EXPECT_EQ(problem->check([](const cuda::Stream&) {}, stream).wrongElements, 64U * 64);
  for (const Variant& variant : variants()) {
    if (variant.checked) continue;
    EXPECT_GT(problem->check(problem->prepare(variant), stream).wrongElements, 60U * 64);
  }
}

// The last byte lies past the whole chunks of the comparison.
TEST(GpuRepeater, NoticesOneWrongByteInOneLaunchAndALaunchThatDoesNothing) {
  BBP_SKIP_WITHOUT_GPU();
  const auto problem = makeProblem(Workload::kTranspose, {33, 65}, Inputs::kRandom, 1);
  Variant faulty = *bestVariant(Workload::kTranspose, {33, 65}, currentCapability());
  faulty.prepare = [](const Operands& operands) -> Launch {
    const Launch sound =
        bestVariant(Workload::kTranspose, operands.shape, currentCapability())->prepare(operands);
    return [=, count = 0](const cuda::Stream& stream) mutable {
      if (++count != 8) sound(stream);
      if (count != 4 && count != 6) return;
      char* byte = static_cast<char*>(operands.c) + (count == 4 ? 3 : 33 * 65 * 4 - 1);
      BBP_CUDA(cudaMemsetAsync(byte, 0x7E, 1, stream.get()));
    };
  };
  Repeater repeater(*problem, faulty, true);
  const Repetition found = repeater.repeat(10);
  EXPECT_EQ(found.differentResults, 3U);
  EXPECT_EQ(found.wrongElements, 0U);
  EXPECT_GT(found.seconds, 0);
  EXPECT_EQ(repeater.repeat(10).differentResults, 0U);
}

TEST(GpuTensorFormats, PassAndAFaultInAnyIsNamedWithItsSmAndSeed) {
  BBP_SKIP_WITHOUT_GPU();
  const FormatCheck sound = checkTensorFormats(7);
  EXPECT_EQ(sound.mismatch, std::nullopt);
  EXPECT_GE(sound.checked.size(), 2U);
  for (const std::string_view format : sound.checked) {
    for (const int sm : {0, sound.multiprocessors - 1}) {
      EXPECT_EQ(checkTensorFormats(7, PlantedFault{format, static_cast<unsigned>(sm)}).mismatch,
                "wrong " + std::string(format) + " products on SM " + std::to_string(sm) +
                    " (selftest --seed 7)");
    }
  }
}

TEST(CudaErrors, ThoseThatNeedANewProcessAreSticky) {
  constexpr int kContained = 226;
  EXPECT_THROW(cuda::check(static_cast<cudaError_t>(kContained), "it"), cuda::StickyError);
  EXPECT_FALSE(cuda::isSticky(cudaErrorMemoryAllocation));
}

}  // namespace
}  // namespace bbp::gemm

#include "app/selftest/checks/matrix_kernels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <stdexcept>

#include "gemm_kernels/formats/check.h"
#include "gemm_kernels/workload.h"

namespace bbp::selftest {
namespace {

// Enough steps for rings to wrap; and more tiles than there are SMs, so that blocks persist.
constexpr auto kDenseShapes = std::to_array<gemm::Shape>({{512, 768, 1088}, {2304, 2304, 320}});

// One for each plan of the Hopper kernel: split, 2:4 alone, and gathered for each V.
constexpr auto kSparseShapes = std::to_array<gemm::Shape>({{192, 256, 320, 64, 4},
                                                           {2304, 2304, 704, 128, 4},
                                                           {2176, 2304, 2816, 128, 16},
                                                           {1216, 2304, 1408, 64, 8}});

const gemm::Variant& variantNamed(std::string_view kernel) {
  for (const gemm::Variant& variant : gemm::variants()) {
    if (fmt::format("{}/{}", name(variant.workload), variant.name) == kernel) return variant;
  }
  throw std::logic_error(fmt::format("there is no kernel {}", kernel));
}

std::span<const gemm::Shape> shapesFor(gemm::Workload workload) {
  if (workload == gemm::Workload::kSpmm) return kSparseShapes;
  return kDenseShapes;
}

std::string describe(gemm::Workload workload, const gemm::Shape& shape) {
  std::string text = fmt::format("{}x{}", shape.m, shape.n);
  if (workload != gemm::Workload::kTranspose) text += fmt::format("x{}", shape.k);
  if (workload == gemm::Workload::kSpmm) text += fmt::format(", V {}, G {}", shape.v, shape.g);
  return text;
}

}  // namespace

Result checkMatrixKernel(const Backend& backend, std::string_view kernel, std::uint64_t seed) {
  if (backend.info().kind != DeviceKind::kGpu) return {CheckStatus::kSkipped, "a GPU is needed"};
  const gemm::Variant& variant = variantNamed(kernel);
  const auto shapes = shapesFor(variant.workload);
  if (const auto reason = whyNot(variant, shapes.front(), gemm::currentCapability())) {
    return {CheckStatus::kSkipped, *reason};
  }
  const cuda::Stream stream;
  for (const gemm::Shape& shape : shapes) {
    for (const gemm::Inputs inputs :
         {gemm::Inputs::kSmallIntegers, gemm::Inputs::kManyMagnitudes}) {
      const auto problem = makeProblem(variant.workload, shape, inputs, seed);
      const u64 wrong = problem->check(problem->prepare(variant), stream).wrongElements;
      if (wrong == 0) continue;
      return {
          CheckStatus::kWrong,
          fmt::format("{} of the elements at {}, from {} (seed {})", wrong,
                      describe(variant.workload, shape),
                      inputs == gemm::Inputs::kSmallIntegers ? "small integers" : "random inputs",
                      seed)};
    }
  }
  return {CheckStatus::kOk,
          fmt::format("{} shapes, with exact and with random inputs", shapes.size())};
}

Result checkFormats(const Backend& backend, std::uint64_t seed) {
  if (backend.info().kind != DeviceKind::kGpu) return {CheckStatus::kSkipped, "a GPU is needed"};
  const gemm::FormatCheck found = gemm::checkTensorFormats(seed);
  if (found.mismatch) return {CheckStatus::kWrong, *found.mismatch};
  std::string detail =
      fmt::format("{} on {} SMs", fmt::join(found.checked, ", "), found.multiprocessors);
  if (!found.leftOut.empty()) {
    detail += fmt::format("; NOT {}, which this build cannot check on this GPU",
                          fmt::join(found.leftOut, ", "));
  }
  return {found.checked.empty() ? CheckStatus::kSkipped : CheckStatus::kOk, detail};
}

}  // namespace bbp::selftest

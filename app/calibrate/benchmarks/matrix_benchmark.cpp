#include "app/calibrate/benchmarks/matrix_benchmark.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "app/calibrate/benchmarks/devices.h"
#include "app/calibrate/measure/result_size.h"
#include "bbp/util/time.h"
#include "gemm_kernels/formats/check.h"
#include "gemm_kernels/repeater.h"

namespace bbp::calibration {
namespace {

// A launch then takes from a tenth of a millisecond to three, and no operands fit in L2.
u32 usualSide(gemm::Workload workload) { return workload == gemm::Workload::kSgemm ? 4096 : 8192; }

// Plain 2:4 sparsity, whose speed is limited by the tensor cores and not by gathering.
gemm::Shape shapeOf(gemm::Workload workload, u32 side) {
  if (workload == gemm::Workload::kSpmm) return {side, side, side, 128, 4};
  return {side, side, side};
}

// The named variant, or else the best that can run. If none can, the plainest, to get its reason.
const gemm::Variant& chooseVariant(gemm::Workload workload, const gemm::Shape& shape,
                                   const std::string& name) {
  const gemm::Variant* plainest = nullptr;
  for (const gemm::Variant& variant : gemm::variants()) {
    if (variant.workload != workload) continue;
    if (variant.name == name) return variant;
    if (variant.role != gemm::Role::kVendor) plainest = &variant;
  }
  const gemm::Variant* best = gemm::bestVariant(workload, shape, gemm::currentCapability());
  return best != nullptr ? *best : *plainest;
}

// Cuts the result down if, by the time of a small one, a launch would be too long.
gemm::Shape shapeThatFits(const gemm::Variant& variant, gemm::Shape shape) {
  constexpr u32 kSmallSide = 1024;
  if (shape.m <= kSmallSide) return shape;
  const gemm::Shape small = shapeOf(variant.workload, kSmallSide);
  const auto problem = gemm::makeProblem(variant.workload, small, gemm::Inputs::kRandom, 0);
  const gemm::Launch launch = problem->prepare(variant);
  const cuda::Stream stream;
  const auto time = [&] { return stream.secondsOf([&] { launch(stream); }); };
  const double seconds = std::min({time(), time(), time()});
  const int dimensions = variant.workload == gemm::Workload::kTranspose ? 2 : 3;
  const double growth = std::pow(static_cast<double>(shape.m) / kSmallSide, dimensions);
  const ResultSize size = resultThatFits(shape.m, seconds * growth);
  shape.m = size.rows;
  shape.n = size.columns;
  return shape;
}

class MatrixBenchmark final : public Benchmark {
 public:
  // The products read each operand many times, so the first reading hardly counts.
  MatrixBenchmark(gemm::Problem& problem, const gemm::Variant& variant, double work)
      : repeater_(problem, variant, /*coldCache=*/variant.workload == gemm::Workload::kTranspose),
        work_(work),
        checksFormats_(variant.workload == gemm::Workload::kHgemm) {}

  Timing run(int repeats) override {
    const auto launches = static_cast<std::size_t>(repeats);
    const gemm::Repetition found = repeater_.repeat(launches);
    Timing timing{work_ * repeats, found.seconds, launches};
    if (found.wrongElements > 0) {
      timing.mismatch = fmt::format("{} elements differ from the reference", found.wrongElements);
    } else if (found.differentResults > 0) {
      timing.mismatch = fmt::format("{} of {} results differ from one that matched the reference",
                                    found.differentResults, launches);
    }
    // Seldom enough to leave the load as it is, and so on a chip that is hot.
    if (checksFormats_ && !timing.mismatch && sinceFormats_.seconds() >= 1) {
      timing.mismatch = gemm::checkTensorFormats(std::random_device{}()).mismatch;
      ++timing.checks;
      sinceFormats_ = {};
    }
    return timing;
  }

 private:
  gemm::Repeater repeater_;
  double work_;
  bool checksFormats_;
  Stopwatch sinceFormats_;
};

}  // namespace

std::optional<gemm::Workload> matrixWorkloadOf(Workload workload) {
  for (const gemm::Variant& variant : gemm::variants()) {
    if (gemm::name(variant.workload) == factsOf(workload).name) return variant.workload;
  }
  return std::nullopt;
}

VariantNames variantsOf(Workload workload) {
  VariantNames names;
  for (const gemm::Variant& variant : gemm::variants()) {
    if (variant.workload != matrixWorkloadOf(workload)) continue;
    (variant.role == gemm::Role::kVendor ? names.vendors : names.ours).emplace_back(variant.name);
  }
  return names;
}

std::unique_ptr<Benchmark> Matrices::prepare(gemm::Workload workload, const Trial& trial,
                                             const Peaks& peaks, Row& row) {
  gemm::Shape shape = shapeOf(workload, trial.side.value_or(usualSide(workload)));
  const gemm::Variant& variant = chooseVariant(workload, shape, trial.variant);
  row.size = shape.m;
  if (const auto reason = gemm::whyNot(variant, shape, gemm::currentCapability())) {
    row.reason = *reason;
    return nullptr;
  }
  row.variant = variant.name;
  shape = shapeThatFits(variant, shape);
  const gemm::Work work = gemm::workOf(workload, shape);
  const bool moves = workload == gemm::Workload::kTranspose;
  if (moves) {
    row.peak = peaks.bytes;
  } else {
    row.peak = workload == gemm::Workload::kSgemm ? peaks.fp32 : peaks.tensor;
    row.intensity = work.operations / work.bytes;
  }
  return std::make_unique<MatrixBenchmark>(problemFor(workload, shape), variant,
                                           moves ? work.bytes : work.operations);
}

gemm::Problem& Matrices::problemFor(gemm::Workload workload, const gemm::Shape& shape) {
  const std::array sides{shape.m, shape.n, shape.k};
  if (!problem_ || workload_ != workload || sides_ != sides) {
    // A transpose does no arithmetic.
    const gemm::Inputs inputs = workload == gemm::Workload::kTranspose
                                    ? gemm::Inputs::kRandom
                                    : gemm::Inputs::kManyMagnitudes;
    problem_.reset();
    problem_ = gemm::makeProblem(workload, shape, inputs, std::random_device{}());
    workload_ = workload;
    sides_ = sides;
  }
  return *problem_;
}

}  // namespace bbp::calibration

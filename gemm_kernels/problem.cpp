#include <stdexcept>
#include <utility>

#include "bbp/util/heartbeat.h"
#include "gemm_kernels/common/compare.h"
#include "gemm_kernels/common/random_matrix.h"
#include "gemm_kernels/spmm/format.h"
#include "gemm_kernels/workload.h"

namespace bbp::gemm {
namespace {

constexpr int kHostSamples = 64;

template <class T>
class Mirrored {
 public:
  explicit Mirrored(std::vector<T> values)
      : host_(std::move(values)), device_(host_, cuda::Stream()) {
    heartbeat();
  }

  [[nodiscard]] const T* data(bool onDevice) const {
    return onDevice ? device_.data() : host_.data();
  }

 private:
  std::vector<T> host_;
  cuda::Buffer<T> device_;
};

template <class T, class Reference>
class CheckedProblem : public Problem {
 public:
  Check check(const Launch& launch, const cuda::Stream& stream) override {
    poison(output(), stream);
    launch(stream);
    Check check = compareOnDevice(reference(true), c_.data(), stream);
    if (check.wrongElements == 0) check.wrongElements = wrongAmong(kHostSamples);
    return check;
  }

  u64 wrongAmong(int count) override {
    u64 wrong = 0;
    for (int i = 0; i < count; ++i) {
      const auto index = static_cast<u32>(sampler_() % c_.size());
      T found{};
      BBP_CUDA(cudaMemcpy(&found, c_.data() + index, sizeof found, cudaMemcpyDeviceToHost));
      if (reference(false).at(index).shareOfTolerance(widened(found)) > 1) ++wrong;
    }
    return wrong;
  }

  [[nodiscard]] std::span<std::byte> output() const override {
    return std::as_writable_bytes(std::span(c_.data(), c_.size()));
  }

 protected:
  explicit CheckedProblem(const Shape& shape) : shape_(shape), c_(std::size_t{shape.m} * shape.n) {}

  [[nodiscard]] virtual Reference reference(bool onDevice) const = 0;

  Shape shape_;
  cuda::Buffer<T> c_;

 private:
  std::mt19937_64 sampler_{std::random_device{}()};
};

class TransposeProblem final : public CheckedProblem<float, TransposeReference> {
 public:
  TransposeProblem(const Shape& shape, std::vector<float> a)
      : CheckedProblem(shape), a_(std::move(a)) {}

 private:
  [[nodiscard]] Operands operands() const override {
    return {shape_, a_.data(true), nullptr, c_.data()};
  }
  [[nodiscard]] TransposeReference reference(bool onDevice) const override {
    return {a_.data(onDevice), shape_};
  }

  Mirrored<float> a_;
};

template <class T>
class ProductProblem : public CheckedProblem<T, ProductReference<T>> {
 public:
  ProductProblem(const Shape& shape, std::vector<T> a, std::vector<T> b, Tolerance tolerance)
      : CheckedProblem<T, ProductReference<T>>(shape),
        a_(std::move(a)),
        b_(std::move(b)),
        tolerance_(tolerance) {}

 protected:
  [[nodiscard]] Operands operands() const override {
    return {this->shape_, a_.data(true), b_.data(true), this->c_.data()};
  }

 private:
  [[nodiscard]] ProductReference<T> reference(bool onDevice) const override {
    return {a_.data(onDevice), b_.data(onDevice), this->shape_, tolerance_};
  }

  Mirrored<T> a_;
  Mirrored<T> b_;
  Tolerance tolerance_;
};

class SparseProblem final : public ProductProblem<__half> {
 public:
  SparseProblem(const SparseMatrix& a, std::vector<__half> b, Tolerance tolerance)
      : ProductProblem(a.shape, expand(a), std::move(b), tolerance),
        values_(a.values, cuda::Stream()),
        columns_(a.columns, cuda::Stream()),
        metadata_(metadataOf(a), cuda::Stream()) {}

 private:
  [[nodiscard]] Operands operands() const override {
    Operands all = ProductProblem::operands();
    all.values = values_.data();
    all.columns = columns_.data();
    all.metadata = metadata_.data();
    return all;
  }

  cuda::Buffer<__half> values_;
  cuda::Buffer<u8> columns_;
  cuda::Buffer<u32> metadata_;
};

Tolerance toleranceOf(Workload workload, u32 k, Inputs inputs) {
  if (inputs == Inputs::kSmallIntegers) return {};
  if (workload == Workload::kHgemmHalfSums) return Tolerance::ofHalfSums(k);
  return Tolerance::ofFloatSums(k, /*halfResult=*/workload != Workload::kSgemm);
}

}  // namespace

Launch Problem::prepare(const Variant& variant) const {
  if (const auto reason = whyNot(variant, operands().shape, currentCapability())) {
    throw std::invalid_argument(std::string(variant.name) + " cannot run: " + *reason);
  }
  return variant.prepare(operands());
}

std::unique_ptr<Problem> makeProblem(Workload workload, const Shape& shape, Inputs inputs,
                                     std::uint64_t seed) {
  if (const auto reason = brokenConstraint(shape, {}, workload == Workload::kSpmm)) {
    throw std::invalid_argument(*reason);
  }
  std::mt19937_64 random(seed);
  if (workload == Workload::kTranspose) {
    return std::make_unique<TransposeProblem>(
        shape, randomMatrix<float>(std::size_t{shape.m} * shape.n, inputs, random));
  }
  const Tolerance tolerance = toleranceOf(workload, shape.k, inputs);
  if (workload == Workload::kSgemm) {
    std::vector<float> a = randomFactor<float>(Factor::kA, shape, inputs, random);
    return std::make_unique<ProductProblem<float>>(
        shape, std::move(a), randomFactor<float>(Factor::kB, shape, inputs, random), tolerance);
  }
  std::vector<__half> a = randomFactor<__half>(Factor::kA, shape, inputs, random);
  std::vector<__half> b = randomFactor<__half>(Factor::kB, shape, inputs, random);
  heartbeat();
  if (workload == Workload::kSpmm) {
    return std::make_unique<SparseProblem>(prune(a, shape), std::move(b), tolerance);
  }
  return std::make_unique<ProductProblem<__half>>(shape, std::move(a), std::move(b), tolerance);
}

}  // namespace bbp::gemm

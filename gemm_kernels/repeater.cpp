#include "gemm_kernels/repeater.h"

#include <algorithm>

#include "gemm_kernels/common/compare.h"

namespace bbp::gemm {
namespace {

// Each takes the host a tenth of a millisecond, in which the device rests.
constexpr int kSamplesOfRepeat = 4;

std::size_t bytesThatEvict() {
  return 2 * static_cast<std::size_t>(cuda::attribute(cudaDevAttrL2CacheSize));
}

}  // namespace

Repeater::Repeater(Problem& problem, const Variant& variant, bool coldCache)
    : problem_(&problem),
      checked_(variant.checked),
      launch_(problem.prepare(variant)),
      first_(problem.output().size()),
      evictor_(coldCache ? bytesThatEvict() : 0) {
  if (checked_) {
    wrongInFirst_ = problem.check(launch_, stream_).wrongElements;
  } else {
    launch_(stream_);
  }
  BBP_CUDA(cudaMemcpyAsync(first_.data(), problem.output().data(), first_.size(),
                           cudaMemcpyDeviceToDevice, stream_.get()));
}

Repetition Repeater::repeat(std::size_t launches) {
  if (differs_.size() < launches) {
    differs_ = cuda::Buffer<u32>(launches);
    events_.resize(launches);
  }
  differs_.clear(stream_, launches);
  for (std::size_t i = 0; i < launches; ++i) {
    poison(problem_->output(), stream_);
    if (evictor_.size() > 0) evictor_.clear(stream_, evictor_.size());
    events_[i].first.record(stream_);
    launch_(stream_);
    events_[i].second.record(stream_);
    compareBytes(problem_->output(), first_.data(), differs_.data() + i, stream_);
  }
  Repetition repetition;
  repetition.differentResults =
      static_cast<u64>(std::ranges::count(differs_.download(stream_, launches), 1U));
  repetition.wrongElements =
      wrongInFirst_ + (checked_ ? problem_->wrongAmong(kSamplesOfRepeat) : 0);
  for (std::size_t i = 0; i < launches; ++i) {
    repetition.seconds += events_[i].second.secondsSince(events_[i].first);
  }
  return repetition;
}

}  // namespace bbp::gemm

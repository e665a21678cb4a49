#include "bbp/arith/montgomery.h"
#include "bbp/gpu/pass_kernels.cuh"

namespace bbp {
namespace {

template <std::size_t K>
using Moduli = MontgomeryModuli<K, Squaring::kFused>;

using Kernels = PassKernels<Moduli>;

}  // namespace

void prepareMontgomeryKernels() { Kernels::prepare(); }

void launchInMontgomery(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream) {
  std::visit([&](const auto& work) { Kernels::launch(work, inputs, stream); }, pass.work);
}

}  // namespace bbp

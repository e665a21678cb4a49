#include "bbp/arith/montgomery.h"
#include "bbp/gpu/pass_kernels.cuh"

namespace bbp {
namespace {

template <std::size_t K>
using Moduli = MontgomeryModuli<K, Squares::kOfGpu>;

template <std::size_t K>
using Narrow = MontgomeryModuli<K, Squares::kNarrow>;

using Kernels = PassKernels<Moduli, Narrow>;

}  // namespace

void prepareMontgomeryKernels() { Kernels::prepare(); }

void launchInMontgomery(const Pass& pass, const PassInputs& inputs, const cuda::Stream& stream) {
  Kernels::launch(pass, inputs, stream);
}

}  // namespace bbp

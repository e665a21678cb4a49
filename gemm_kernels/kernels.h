// The `prepare` function of each variant. variants.cpp has their constraints.
#pragma once

#include "gemm_kernels/workload.h"

namespace bbp::gemm {

Launch transposeCoalescedRead(const Operands& operands);
Launch transposeCoalescedWrite(const Operands& operands);
Launch transposeIndexed2d(const Operands& operands);
Launch transposeTiled(const Operands& operands);
Launch transposeSwizzled(const Operands& operands);

Launch sgemmTiledRolled(const Operands& operands);
Launch sgemmTiledUnrolled(const Operands& operands);
Launch sgemmWarpTiled(const Operands& operands);

// `Sum` is float or __half.
template <class Sum>
Launch wmmaSync(const Operands& operands);
template <class Sum>
Launch wmmaAsync(const Operands& operands);
template <class Sum>
Launch wmmaPipelined(const Operands& operands);
template <class Sum>
Launch mmaDense(const Operands& operands);
template <class Sum>
Launch wgmmaDense(const Operands& operands);

Launch mmaSparseSmall(const Operands& operands);
Launch mmaSparseLarge(const Operands& operands);
Launch mmaSparseSwizzled(const Operands& operands);
Launch wgmmaSparse(const Operands& operands);

// Nothing if this build has wgmmaDense and wgmmaSparse.
std::optional<std::string> whyNoHopperKernels();

}  // namespace bbp::gemm

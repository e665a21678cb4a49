// Describes fp16 matrices to the tensor memory accelerator.
#pragma once

#include <cuda.h>

#include "bbp/arith/portable.h"

namespace bbp::gemm {

struct Extent {
  u32 rows;
  u32 columns;
};

// A box has 64 or 32 columns, and is swizzled over that width in shared memory.
CUtensorMap tensorMap(const void* matrix, Extent size, Extent box);

}  // namespace bbp::gemm

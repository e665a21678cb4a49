// Turns a kernel and its arguments into a Launch.
#pragma once

#include "gemm_kernels/workload.h"

namespace bbp::gemm {

struct Grid {
  dim3 blocks;
  dim3 threads;
  u32 sharedBytes = 0;
};

template <class... Parameters>
void allowSharedBytes(void (*kernel)(Parameters...), u32 bytes) {
  BBP_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes)));
}

template <class... Parameters, class... Arguments>
Launch launcher(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  allowSharedBytes(kernel, grid.sharedBytes);
  return [=](const cuda::Stream& stream) {
    kernel<<<grid.blocks, grid.threads, grid.sharedBytes, stream.get()>>>(arguments...);
    cuda::checkLaunch("a matrix kernel");
  };
}

template <class T>
struct Product {
  const T* __restrict__ a;
  const T* __restrict__ b;
  T* __restrict__ c;
  Shape shape;

  explicit Product(const Operands& operands)
      : a(static_cast<const T*>(operands.a)),
        b(static_cast<const T*>(operands.b)),
        c(static_cast<T*>(operands.c)),
        shape(operands.shape) {}
};

inline dim3 tilesOf(const Shape& shape, u32 rows, u32 columns) {
  return {divideUp(shape.n, columns), divideUp(shape.m, rows)};
}

}  // namespace bbp::gemm

// How much more the current device can allocate.
#pragma once

#include <algorithm>
#include <cstddef>

#include "bbp/cuda/resources.h"
#include "bbp/util/memory.h"

namespace bbp::cuda {

struct DeviceMemory {
  std::size_t free = 0;
  std::size_t total = 0;
};

// Where the GPU's memory is the host's, as on a GB10, CUDA counts cached files as used, although
// the kernel gives them up.
inline DeviceMemory deviceMemory() {
  DeviceMemory memory;
  BBP_CUDA(cudaMemGetInfo(&memory.free, &memory.total));
  if (attribute(cudaDevAttrIntegrated) != 0)
    memory.free = std::min<std::size_t>(availableMemory(), memory.total);
  return memory;
}

}  // namespace bbp::cuda

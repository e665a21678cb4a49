// CUDA failures as exceptions that say where they happened.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace bbp::cuda {

inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string(what) + " failed: " + cudaGetErrorString(status));
}

// After each launch.
inline void checkLaunch(const char* kernel) { check(cudaGetLastError(), kernel); }

}  // namespace bbp::cuda

#define BBP_CUDA(call) ::bbp::cuda::check((call), #call)

// CUDA failures as exceptions that say where they happened.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

#include "bbp/cuda/sticky_error.h"

namespace bbp::cuda {

// Those of which driver_types.h says that the process must be started again.
inline bool isSticky(cudaError_t status) {
  // By number, since CUDA 12.0 lacks the names, while a newer driver may still report them.
  constexpr int kContained = 226;
  constexpr int kTensorMemoryLeak = 721;
  if (static_cast<int>(status) == kContained || static_cast<int>(status) == kTensorMemoryLeak)
    return true;
  switch (status) {
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
    case cudaErrorUnknown:
      return true;
    default:
      return false;
  }
}

inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::string message = std::string(what).append(" failed: ").append(cudaGetErrorString(status));
  if (isSticky(status)) throw StickyError(message);
  if (status == cudaErrorMemoryAllocation) {
    message.append(
        ": end other programs on this GPU, choose another with --gpus, or raise ulimit -v");
  }
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion ||
      status == cudaErrorJitCompilerNotFound || status == cudaErrorJitCompilationDisabled) {
    message.append(
        ": this build has no machine code for this GPU, and the driver cannot compile any. "
        "Build it on this machine, or use --backend cpu");
  }
  throw std::runtime_error(message);
}

// After each launch.
inline void checkLaunch(const char* kernel) { check(cudaGetLastError(), kernel); }

}  // namespace bbp::cuda

#define BBP_CUDA(call) ::bbp::cuda::check((call), #call)

// Apart from cluster.cpp, so that a program with other devices does not link the real ones.
#include "bbp/cpu/cpu_backend.h"
#include "bbp/gpu/gpu_backend.h"
#include "mpi/cluster.h"
#include "mpi/devices.h"

namespace bbp::mpi {

std::optional<Result> runOnCluster(const Request& request, const DeviceRequest& devices,
                                   const Observer& observer) {
  return runOnCluster(request, devices, observer, {findGpus, makeGpuBackend, makeCpuBackend});
}

}  // namespace bbp::mpi

// The processes of one job: those of a launcher, or this one alone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bbp/run/request.h"

namespace bbp::mpi {

enum class BackendChoice : std::uint8_t { kAuto, kGpu, kCpu };

// What to use on each node.
struct DeviceRequest {
  BackendChoice backend = BackendChoice::kAuto;
  std::optional<std::vector<int>> gpus;
  std::optional<int> threads;
};

// This process's rank as the environment gives it, or 0. It does not start MPI, so that a bad
// command line can be reported once and at once.
int launcherRank();

// Called on every rank. Starts MPI if a launcher is there, places the ranks on devices, and runs.
// Rank 0 gets the result and alone calls `observer`. A failure on any rank is thrown on rank 0,
// naming host, rank and device; the other ranks then return nothing.
std::optional<Result> runOnCluster(const Request& request, const DeviceRequest& devices,
                                   const Observer& observer);

struct DeviceFactory;

// The same, with devices from `factory` in place of the machine's own.
std::optional<Result> runOnCluster(const Request& request, const DeviceRequest& devices,
                                   const Observer& observer, const DeviceFactory& factory);

}  // namespace bbp::mpi

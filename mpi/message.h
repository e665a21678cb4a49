// The messages between ranks. Rank 0 is the leader, and the followers talk only to it:
//
//                  leader                  follower
//     start-up                             RankInfo
//                  ScanRequest (to some)   GpuScan
//                  DeviceAssignment        Ready (in a run)
//     a run        Order ...               Answer or WorkerFailure ...
//     in lockstep  StepOrder ...           StepProgress or StepResult ...
//     shut-down    Shutdown                Shutdown
//
// A follower may send StopRequest or RankFailure at any point, and the leader Shutdown. A follower
// returns Shutdown once its devices have stopped. Nothing follows it, so every message is received
// before MPI ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <variant>
#include <vector>

#include "bbp/backend.h"
#include "bbp/devices/check_status.h"
#include "bbp/devices/placement.h"
#include "bbp/devices/rank_info.h"
#include "bbp/gpu/gpu_backend.h"
#include "bbp/schedule/protocol.h"

namespace bbp::mpi {

struct ScanRequest {};

struct DeviceAssignment {
  RankDevices assigned;
  std::size_t firstDevice = 0;  // devices are numbered from 0 across the whole job
};

struct Ready {
  std::vector<DeviceInfo> devices;
};

struct RankFailure {
  std::string cause;
};

// A signal reached this rank, and perhaps no other.
struct StopRequest {};

struct Shutdown {};

struct StepOrder {
  std::size_t device = 0;
  std::size_t step = 0;
};

// A device is still at its step, and has finished a piece of it.
struct StepProgress {
  std::size_t device = 0;
};

struct StepResult {
  std::size_t device = 0;
  std::size_t step = 0;
  CheckStatus status = CheckStatus::kOk;  // kOk if the step returned, or kDidNotRun or kHung
  std::string cause = {};                 // why it did not return
  nlohmann::json value = {};              // what it returned
  bool opened = true;                     // if not, the device can take no step
};

using Message = std::variant<RankInfo, ScanRequest, GpuScan, DeviceAssignment, Ready, Order, Answer,
                             WorkerFailure, RankFailure, StopRequest, Shutdown, StepOrder,
                             StepResult, StepProgress>;

// As CBOR.
std::vector<std::uint8_t> encode(const Message& message);
Message decode(const std::vector<std::uint8_t>& bytes);

}  // namespace bbp::mpi

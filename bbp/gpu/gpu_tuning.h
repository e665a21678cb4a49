// The GPU back end with its choices laid open, for benchmarks and tests.
#pragma once

#include <memory>

#include "bbp/backend.h"
#include "bbp/sieve/gpu_sieve.h"

namespace bbp {

struct StageSeconds {
  double sieve = 0;
  double shortPrefixes = 0;
  double longPrefixes = 0;
  double walks = 0;
  double terms = 0;  // by term, or the body of a hash
};

struct GpuTuning {
  SieveTuning sieve;
  u32 queues;            // batches in flight, each with a stream and a list of primes
  u32 listCapacity;      // primes
  Arithmetic automatic;  // as in DeviceInfo
  u64 residentThreads;
  double slowness;  // against an H100, by the count of SMs

  // If set, the stages run one after another and add their device time to it.
  StageSeconds* stages = nullptr;

  // Makes the device current, and its context if need be.
  static GpuTuning forDevice(int index);
};

std::unique_ptr<Backend> makeGpuBackend(int index, const GpuTuning& tuning);

}  // namespace bbp

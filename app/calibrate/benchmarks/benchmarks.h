// The benchmarks other than the matrices. Each fills in `row` as BenchmarkDevice::prepare does.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "app/calibrate/measure/benchmark.h"
#include "bbp/util/time.h"

namespace bbp::calibration {

// Seconds since any fixed moment.
using Clock = std::function<double()>;

inline Clock steadyClock() {
  return [since = Stopwatch()] { return since.seconds(); };
}

// A slice of a real run, through the back end that a run uses. Its rate is the slice's position,
// divided by the seconds that a whole run at that position would take.
std::unique_ptr<Benchmark> preparePi(Backend& backend, Workload workload, Row& row,
                                     Clock clock = steadyClock());

// The sieve of the current GPU. Its count of primes is checked against primesieve's.
std::unique_ptr<Benchmark> prepareSieve(Row& row);

// Modular squares on the current GPU, checked against Boost.Multiprecision.
std::unique_ptr<Benchmark> prepareSquares(bool doubles, Row& row);

// Patterns in most of the current GPU's free memory.
std::unique_ptr<Benchmark> prepareMemory(Row& row);

// Copies between pinned host memory and the current GPU, in the direction of `row`'s variant.
std::unique_ptr<Benchmark> prepareHostLink(const std::string& pciAddress, Row& row);

}  // namespace bbp::calibration

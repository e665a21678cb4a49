// What a calibration can measure, in the order that it does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bbp::calibration {

enum class Workload : std::uint8_t {
  kTranspose,
  kSgemm,
  kHgemm,
  kSpmm,
  kSquareFp64,
  kSquareMontgomery,
  kSieve,
  kPiFp64,
  kPiMontgomery,
  kMemory,
  kHostLink,
};

// The rates of pi are for runs of this many digits.
inline constexpr int kUsualCount = 32;

struct WorkloadFacts {
  Workload workload;
  std::string_view name;  // stored in files
  std::string_view unit;
  std::string_view description;

  // Raise it when the work behind a rate changes.
  unsigned revision = 0;
};

inline constexpr auto kWorkloads = std::to_array<WorkloadFacts>({
    {Workload::kTranspose, "transpose", "B/s", "an fp32 transpose, for memory bandwidth"},
    {Workload::kSgemm, "sgemm", "FLOP/s", "a matrix product in fp32", 1},
    {Workload::kHgemm, "hgemm", "FLOP/s", "a matrix product in fp16, on the tensor cores", 1},
    {Workload::kSpmm, "spmm", "FLOP/s", "a 2:4 sparse product in fp16, on the tensor cores", 1},
    {Workload::kSquareFp64, "square_fp64", "squares/s", "modular squares in doubles"},
    {Workload::kSquareMontgomery, "square_montgomery", "squares/s",
     "modular squares in Montgomery form", 1},
    {Workload::kSieve, "sieve", "numbers/s", "the sieve of primes"},
    {Workload::kPiFp64, "pi_fp64", "positions/s", "a slice of a run, in doubles", 1},
    {Workload::kPiMontgomery, "pi_montgomery", "positions/s",
     "a slice of a run, in Montgomery form", 2},
    {Workload::kMemory, "memory", "B/s",
     "patterns written to and read from 90% of the free memory"},
    {Workload::kHostLink, "host_link", "B/s", "copies to and from pinned host memory"},
});

// That of `host_link` when the GPUs of a host take turns. At revision 0 they copy all at once, and
// the rate depends on how many they are.
inline constexpr unsigned kRevisionInTurns = 1;

// The variants of `host_link`, which are both always measured.
inline constexpr std::string_view kToDevice = "to_device";
inline constexpr std::string_view kToHost = "to_host";

constexpr const WorkloadFacts& factsOf(Workload workload) {
  return kWorkloads.at(static_cast<std::size_t>(workload));
}

}  // namespace bbp::calibration

#include "app/selftest/checks/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <random>

#include "app/selftest/checks/awkward_operands.h"
#include "app/selftest/checks/matrix_kernels.h"
#include "app/selftest/checks/prime_lists.h"
#include "app/selftest/checks/reference.h"
#include "app/selftest/checks/sums.h"
#if BBPPI_HAVE_CUDA
#include "bbp/sieve/gpu_sieve.h"
#endif

namespace bbp::selftest {
namespace {

Result wrongWithSeed(const std::string& mismatch, u64 seed) {
  return {CheckStatus::kWrong, fmt::format("{} (seed {})", mismatch, seed)};
}

Result checkWideProducts(Backend& backend, u64 seed) {
  const std::vector<Operands> cases = AwkwardOperands(seed).forWideProducts();
  if (const auto mismatch = wideMismatch(cases, runRoutinesOn(backend.info().kind, cases))) {
    return wrongWithSeed(*mismatch, seed);
  }
  return {CheckStatus::kOk, fmt::format("{} products and squares", cases.size())};
}

Result checkModuli(Backend& backend, const std::vector<Kind>& kinds, u64 seed) {
  AwkwardOperands operands(seed);
  std::vector<Operands> cases;
  for (const Kind kind : kinds) {
    std::ranges::copy(operands.forModuli(kind), std::back_inserter(cases));
  }
  if (const auto mismatch = modularMismatch(cases, runRoutinesOn(backend.info().kind, cases))) {
    return wrongWithSeed(*mismatch, seed);
  }
  return {CheckStatus::kOk, fmt::format("{} moduli", cases.size())};
}

// Compares a range of `size` numbers that holds each power of two, at a random place within it.
template <class Compare>
Result checkPrimes(const std::vector<int>& heights, u64 size, u64 seed, Compare mismatchIn) {
  std::mt19937_64 random(seed);
  for (const int bits : heights) {
    const u64 low = (u64{1} << bits) - random() % size;
    if (const auto mismatch = mismatchIn(Range{low, low + size})) {
      return wrongWithSeed(*mismatch, seed);
    }
  }
  return {CheckStatus::kOk,
          fmt::format("{} lists of primes, up to 2^{}", heights.size(), heights.back())};
}

Result checkSieve([[maybe_unused]] Backend& backend, u64 seed) {
#if BBPPI_HAVE_CUDA
  if (backend.info().kind == DeviceKind::kGpu) {
    GpuSieve sieve(SieveTuning::forCurrentDevice());
    // Buckets are in use by 2^52. Much further up, the sieving primes take seconds to find.
    return checkPrimes({25, 32, 42, 52}, 20'000'000, seed,
                       [&](Range range) { return gpuPrimesMismatch(sieve, range); });
  }
#endif
  // From 2^50 on, a range of this size is tested number by number instead.
  return checkPrimes({16, 32, 42, 50, 54}, 50'000, seed, hostPrimesMismatch);
}

std::vector<Check> listChecks() {
  using std::placeholders::_1;
  using std::placeholders::_2;
  const std::vector montgomeryKinds{Kind::kHalves, Kind::kFolded, Kind::kSigned, Kind::kWide,
                                    Kind::kNarrow};
  std::vector<Check> all{{"wide_products", checkWideProducts},
                         {"modular_fp64", std::bind(checkModuli, _1, std::vector{Kind::kFp64}, _2)},
                         {"modular_montgomery", std::bind(checkModuli, _1, montgomeryKinds, _2)},
                         {"sieve", checkSieve}};
  const auto addEachWay = [&](std::string_view what, auto check) {
    for (const Method method : {Method::kTerm, Method::kPrime}) {
      for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kMontgomery}) {
        all.push_back({fmt::format("{}_{}_{}", what, name(method), name(arithmetic)),
                       std::bind(check, _1, method, arithmetic)});
      }
    }
  };
  addEachWay("digits", checkDigits);
  addEachWay("shares", checkFarShares);
  for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kMontgomery}) {
    all.push_back({fmt::format("twin_hash_{}", name(arithmetic)),
                   std::bind(checkTwinAndHash, _1, arithmetic, _2)});
  }
  all.push_back({"tensor_formats", checkFormats, true});
  for (const std::string_view kernel : kTunedKernels) {
    all.push_back({std::string(kernel), std::bind(checkMatrixKernel, _1, kernel, _2), true});
  }
  return all;
}

}  // namespace

const std::vector<Check>& checks() {
  static const std::vector<Check> kChecks = listChecks();
  return kChecks;
}

}  // namespace bbp::selftest

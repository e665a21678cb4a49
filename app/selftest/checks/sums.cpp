#include "app/selftest/checks/sums.h"

#include <fmt/format.h>

#include <array>
#include <random>
#include <stdexcept>
#include <vector>

#include "app/selftest/checks/prime_reference.h"
#include "app/selftest/checks/reference.h"
#include "bbp/arith/limits.h"
#include "bbp/reference/known_digits.h"
#include "bbp/series/formula.h"
#include "bbp/sieve/host_primes.h"
#include "bbp/util/time.h"

namespace bbp::selftest {
namespace {

// Of the positions, as powers of ten. Before 1e9 a GPU's time is mostly that of starting.
constexpr int kFirstExponentOnCpu = 6;
constexpr int kFirstExponentOnGpu = 9;
constexpr int kLastExponent = 10;

// The next position takes about ten times as long.
constexpr double kSecondsToGoOn = 0.1;

// From a separate exact program.
std::vector<KnownShare> farSharesByPrime() {
  return {
      // Tail and the smallest primes.
      {10'000'000'000, "816504A322B0623F4B9457B0C637F37C7FB94CAF", {{0, 100}}},
      // Across the square root of the largest denominator.
      {10'000'000'000, "491A4BBE89858E8D3E133793889A3C7961EDD980", {{163'250, 163'350}}},
      // Across 2^32.
      {10'000'000'000,
       "D2C422BCE8931E576774D401AE7592739769072A",
       {{4'294'964'296, 4'294'970'296}}},
      // Across the largest denominator.
      {10'000'000'000,
       "E3517029AEF26217783F7F25627B376745E6D30A",
       {{26'666'663'664, 26'666'669'664}}},
      // Across 2^42.
      {100'000'000'000'000,
       "711D858104A0BB18C2F59023862FAE1316633446",
       {{4'398'046'509'104, 4'398'046'513'104}}},
      // Across 2^50.
      {10'000'000'000'000'000,
       "5F5C4C9B1618ABA294DDEFDAB35A13EDDBF10911",
       {{1'125'899'906'840'624, 1'125'899'906'844'624}}},
      // Across 2^53.
      {100'000'000'000'000'000,
       "B9FC39BA1F26D24DD03A5C79415B0E3276158992",
       {{9'007'199'254'738'992, 9'007'199'254'742'992}}},
      // Across 2^60.
      {kMaxPosition,
       "93A6E5A655D403AF47133807A3CEAF541B5B6236",
       {{1'152'921'504'606'843'976, 1'152'921'504'606'849'976}}},
      // Across the largest denominator.
      {kMaxPosition,
       "076CC47425C50C78BDC8FBD1E41FD14EC922A77C",
       {{2'666'666'666'666'662'666, 2'666'666'666'666'670'666}}},
      // Long cofactor runs.
      {kMaxPosition,
       "308C032A4F78BC5A89A2D57E39D909A1FADDC68F",
       {{10'000'000'000'000, 10'000'000'000'100}}},
      // One prime with three powers.
      {kMaxPosition, "51F386C42C3EAF22567A964C9122ECF61733B1AF", {{1'000'003, 1'000'004}}},
  };
}

Result checkSharesByPrime(Backend& backend, Arithmetic arithmetic) {
  int compared = 0;
  for (const KnownShare& known : farSharesByPrime()) {
    const SumSpec spec = known.spec(Method::kPrime, Formula::kHutton, arithmetic);
    const Range range = known.ranges.front();
    if (arithmetic == Arithmetic::kFp64 && !fp64IsExact(spec, range)) continue;
    if (const auto mismatch = known.mismatchOn(backend, spec)) {
      return {CheckStatus::kWrong,
              fmt::format("range {}:{}: {}", range.low, range.high, *mismatch)};
    }
    ++compared;
  }
  return {CheckStatus::kOk, fmt::format("{} ranges", compared)};
}

// Across each place at which the treatment of a modulus changes, as far as the job goes.
std::vector<Range> farRangesByTerm(const SumSpec& spec) {
  constexpr u64 kReach = 500;
  if (spec.arithmetic == Arithmetic::kFp64) {
    return {{(u64{1} << 42) - kReach, (u64{1} << 42) + kReach}, {kFp64Limit - kReach, kFp64Limit}};
  }
  std::vector<Range> ranges;
  const u64 largest = largestDenominator(spec);
  for (const u64 place : {kHalvesModuli.high, kLazyMontgomeryLimit, u64{3} << 60, largest}) {
    if (place <= largest) ranges.push_back({place - kReach, place + kReach});
  }
  return ranges;
}

Result checkSharesByTerm(Backend& backend, Arithmetic arithmetic) {
  int compared = 0;
  for (const FormulaInfo& info : kFormulas) {
    const Formula formula = info.formula;
    const SumSpec spec{kMaxPosition, Method::kTerm, formula, arithmetic};
    for (const Range range : farRangesByTerm(spec)) {
      const Interval found = backend.compute(spec, range, {}).value().sum;
      const Interval expected = termsByDefinition(spec, range);
      if (!found.agreesWith(expected)) {
        return {
            CheckStatus::kWrong,
            fmt::format("range {}:{}, formula {}: at position {} it gives {}, not {}", range.low,
                        range.high, name(formula), spec.position, found.hex(), expected.hex())};
      }
      ++compared;
    }
  }
  return {CheckStatus::kOk, fmt::format("{} ranges", compared)};
}

// With their positions. Walks are tried at a near one, where the reference is quick.
std::vector<std::pair<u64, Range>> narrowRanges(Arithmetic arithmetic, std::mt19937_64& random) {
  constexpr u64 kNear = 1'000'000;
  const u64 far = arithmetic == Arithmetic::kFp64 ? 200'000'000'000'000 : kMostHashedDigits;
  const auto from = [&](u64 low, u64 size) {
    low += random() % (low / 8);
    return Range{low, low + size};
  };
  return {{kNear, from(600, 20)},     {kNear, from(1500, 20)},   {far, from(far / 200, 100)},
          {far, from(far / 20, 400)}, {far, from(far / 2, 400)}, {far, from(2 * far, 400)}};
}

}  // namespace

Result checkTwinAndHash(Backend& backend, Arithmetic arithmetic, u64 seed) {
  // From y-cruncher's Digit Viewer.
  constexpr u64 kKnownDigits = 25'003;
  constexpr u64 kKnownHash = 1'847'535'796'950'974'124;
  std::mt19937_64 random(seed);
  int compared = 0;
  for (const FormulaInfo& info : kFormulas) {
    SumSpec spec{.position = kKnownDigits + 1,
                 .formula = info.formula,
                 .arithmetic = arithmetic,
                 .hash = true};
    const Share whole = backend.compute(spec, wholeRange(spec), {}).value();
    if (whole.hash != kKnownHash || whole.twinHash != kKnownHash || !whole.twin ||
        !whole.twin->agreesWith(whole.sum)) {
      return {CheckStatus::kWrong,
              fmt::format("formula {}: the {} is wrong at position {}", info.name,
                          whole.hash != kKnownHash ? "hash" : "twin", spec.position)};
    }
    for (const auto& [position, range] : narrowRanges(arithmetic, random)) {
      spec.position = position;
      spec.drawnPrime = kDrawnPrimes.low + random() % (kDrawnPrimes.size() / 2);
      while (!isPrime(spec.drawnPrime)) ++spec.drawnPrime;
      const Share share = backend.compute(spec, range, {}).value();
      if (!share.twin || !share.hash || !share.twinHash || !share.drawn ||
          !share.agreesWith(primesByDefinition(spec, range))) {
        return {
            CheckStatus::kWrong,
            fmt::format("range {}:{}, formula {}: its share, twin or hash is wrong at position {}",
                        range.low, range.high, info.name, position)};
      }
      ++compared;
    }
  }
  return {CheckStatus::kOk, fmt::format("a whole sum with each formula, and {} ranges", compared)};
}

Result checkDigits(Backend& backend, Method method, Arithmetic arithmetic) {
  // Between them, the checks use each formula with each method and with each arithmetic.
  const bool fastest = (method == Method::kPrime) == (arithmetic == Arithmetic::kFp64);
  const Formula formula = fastest ? kFastestFormula : otherFormula(kFastestFormula);
  const bool onGpu = backend.info().kind == DeviceKind::kGpu;
  for (int exponent = onGpu ? kFirstExponentOnGpu : kFirstExponentOnCpu;; ++exponent) {
    const KnownShare known = publishedDigits(exponent);
    const Stopwatch stopwatch;
    if (const auto mismatch = known.mismatchOn(backend, known.spec(method, formula, arithmetic))) {
      return {CheckStatus::kWrong, fmt::format("formula {}: {}", name(formula), *mismatch)};
    }
    if (exponent == kLastExponent || stopwatch.seconds() > kSecondsToGoOn) {
      return {CheckStatus::kOk,
              fmt::format("up to position 1e{}, formula {}", exponent, name(formula))};
    }
  }
}

Result checkFarShares(Backend& backend, Method method, Arithmetic arithmetic) {
  switch (method) {
    case Method::kPrime:
      return checkSharesByPrime(backend, arithmetic);
    case Method::kTerm:
      return checkSharesByTerm(backend, arithmetic);
  }
  throw std::invalid_argument("unknown method");
}

}  // namespace bbp::selftest

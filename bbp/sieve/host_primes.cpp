#include "bbp/sieve/host_primes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <future>
#include <optional>
#include <primesieve.hpp>
#include <thread>
#include <utility>
#include <vector>

#include "bbp/arith/montgomery.h"
#include "bbp/arith/power.h"
#include "bbp/arith/roots.h"

namespace bbp {
namespace {

// No composite below 2^64 passes for all twelve (Sorenson and Webster, 2017).
constexpr std::array<u64, 12> kWitnesses{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

constexpr std::chrono::duration<double> kPromptSeconds{0.02};

using Modulus = MontgomeryModuli<1, Squares::kOfCpu>;

bool passesForWitness(const Modulus& modulus, u64 n, u64 witness) {
  const auto one = static_cast<u64>(modulus.one().lane[0]);
  const auto equals = [n](const Modulus::Value& x, u64 residue) {
    return static_cast<u64>(x.lane[0]) + (x.lane[0] < 0 ? n : 0) == residue;
  };
  const int twos = std::countr_zero(n - 1);
  const auto base = Modulus::raw({static_cast<u64>(u128{witness} * one % n)});
  auto x = power(modulus, base, {(n - 1) >> twos});
  if (equals(x, one)) return true;
  for (int i = 0; i < twos; ++i, x = modulus.multiply(x, x)) {
    if (equals(x, n - one)) return true;
  }
  return false;
}

// `next` gives the primes of the range and then anything past it.
template <class Next>
void streamFrom(Range range, const PrimeReader& read, Next next) {
  std::array<u32, 2048> offsets;
  for (std::size_t count = offsets.size(); count == offsets.size();) {
    for (count = 0; count < offsets.size(); ++count) {
      const u64 prime = next();
      if (prime >= range.high) break;
      offsets[count] = low32(prime - range.low);
    }
    if (count > 0 && !read(std::span(offsets).first(count))) return;
  }
}

struct Sieve {
  primesieve::iterator primes;
  u64 first;  // what it has given so far
};

// The first prime takes all those up to the square root, and primesieve cannot be interrupted. So a
// long start has a thread of its own, which a stop leaves to end alone.
std::optional<Sieve> startSieve(Range range, const std::stop_token& stop) {
  const auto start = [range] {
    // Releases of primesieve differ on whether an iterator may give its own start.
    Sieve sieve{{std::max<u64>(range.low, 1) - 1, range.high}, 0};
    sieve.first = sieve.primes.next_prime();
    return sieve;
  };
  if (sieveStartSeconds(range) < kPromptSeconds.count()) return start();
  std::packaged_task<Sieve()> task(start);
  std::future<Sieve> started = task.get_future();
  std::thread(std::move(task)).detach();
  while (!stop.stop_requested()) {
    if (started.wait_for(kPromptSeconds) == std::future_status::ready) return started.get();
  }
  return std::nullopt;
}

}  // namespace

double sieveStartSeconds(Range range) {
  return 0.6e-9 * std::sqrt(static_cast<double>(range.high));
}

bool isPrime(u64 n) {
  if (n < 2) return false;
  for (const u64 witness : kWitnesses) {
    if (n % witness == 0) return n == witness;
  }
  Modulus modulus({n});
  modulus.prepareOne();
  return std::ranges::all_of(kWitnesses,
                             [&](u64 witness) { return passesForWitness(modulus, n, witness); });
}

bool tooNarrowToSieve(Range range) { return range.size() < floorSqrt(range.high) / 512; }

u64 mostPrimesIn(Range range) {
  const auto size = static_cast<double>(range.size());
  const double expected = size / std::log(static_cast<double>(range.low) + 3);
  return static_cast<u64>(expected + 4 * std::sqrt(size)) + 64;
}

void streamPrimes(Range range, const PrimeReader& read, const std::stop_token& stop) {
  if (range.empty()) return;
  if (tooNarrowToSieve(range)) {
    streamFrom(range, read, [n = range.low, range]() mutable {
      while (n < range.high && !isPrime(n)) ++n;
      return n++;
    });
    return;
  }
  std::optional<Sieve> sieve = startSieve(range, stop);
  if (!sieve) return;
  primesieve::iterator& primes = sieve->primes;
#if PRIMESIEVE_VERSION_MAJOR >= 11  // which lets its buffer be read: a sixteenth of a CPU's run
  for (std::vector<u32> offsets;; primes.generate_next_primes()) {
    const std::span<const u64> found(primes.primes_, primes.size_);
    const auto first = std::ranges::lower_bound(found, range.low);
    const auto end = std::ranges::lower_bound(found, range.high);
    offsets.resize(static_cast<std::size_t>(end - first));
    std::transform(first, end, offsets.begin(),
                   [low = range.low](u64 prime) { return low32(prime - low); });
    if ((!offsets.empty() && !read(offsets)) || end != found.end()) return;
  }
#else
  u64 next = sieve->first >= range.low ? sieve->first : primes.next_prime();
  streamFrom(range, read, [&] { return std::exchange(next, primes.next_prime()); });
#endif
}

}  // namespace bbp

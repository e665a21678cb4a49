// What is to be summed, in the words that every layer shares.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "bbp/arith/limbs.h"
#include "bbp/arith/range.h"

namespace bbp {

inline constexpr std::uint64_t kMaxPosition = 1'000'000'000'000'000'000;
inline constexpr std::uint64_t kMostHashedDigits = 800'000'000'000'000'000;

// Digits: of a run that a user asks for by itself, of any run, and of a window.
inline constexpr int kMaxCount = 1000;
inline constexpr int kMostDigitsOfRun = 6000;
inline constexpr int kMostDigitsOfWindow = 100'000'000;

// Above every denominator of a hash, and within Montgomery's arithmetic.
inline constexpr Range kDrawnPrimes{std::uint64_t{3} << 60, std::uint64_t{1} << 62};

// Bits between the last digit and the error bound: one run in 2^24 has to be repeated wider.
inline constexpr int kGuardBits = 24;

enum class Method : std::uint8_t { kPrime, kTerm };
enum class Formula : std::uint8_t { kHutton, kBellard };
enum class Arithmetic : std::uint8_t { kAuto, kFp64, kMontgomery };

// It has the smallest denominators, which is what both methods pay for.
inline constexpr Formula kFastestFormula = Formula::kHutton;

// One sum. Its value does not depend on `arithmetic`, beyond the error bound.
struct SumSpec {
  std::uint64_t position = 1;  // 1 is the 2 of 3.243F...
  Method method = Method::kPrime;
  Formula formula = Formula::kHutton;
  Arithmetic arithmetic = Arithmetic::kAuto;
  int width = 4 * kLimbBits;  // bits after the point, a multiple of kLimbBits
  bool hash = false;          // by prime: also hash the position - 1 digits before these, and the 3

  // With `hash`: the same whole number is also taken modulo this one of kDrawnPrimes, unless it is
  // 0.
  std::uint64_t drawnPrime = 0;

  // The digits are the leading ones of frac(2^shift * pi).
  [[nodiscard]] std::uint64_t shift() const { return 4 * (position - 1); }
  bool operator==(const SumSpec&) const = default;
};

// A range stands for the primes in it, or by term the denominators. The share of this one is the
// whole sum. By term it includes the tail, so it grows with the width.
Range wholeRange(const SumSpec& spec);

// The least width that leaves `guardBits` between `count` digits and the expected error bound.
// It ignores spec.width.
int widthFor(const SumSpec& spec, int count, int guardBits = kGuardBits);

// Whether every modulus that `range` needs is small enough for doubles.
bool fp64IsExact(const SumSpec& spec, Range range);

// Throws std::invalid_argument, naming the limit, if the position or the width is out of bounds or
// the spec asks for doubles where they are not exact.
void checkSpec(const SumSpec& spec, Range range);

// What a verifying run uses.
Formula otherFormula(Formula formula);

// The spellings of the command line and of stored files.
std::string_view name(Method method);
std::string_view name(Formula formula);
std::string_view name(Arithmetic arithmetic);
std::optional<Method> methodNamed(std::string_view text);
std::optional<Formula> formulaNamed(std::string_view text);
std::optional<Arithmetic> arithmeticNamed(std::string_view text);

}  // namespace bbp

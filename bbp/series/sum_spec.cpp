#include "bbp/series/sum_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "bbp/arith/limits.h"
#include "bbp/arith/roots.h"
#include "bbp/series/formula.h"

namespace bbp {
namespace {

// In the order of the enumerations.
constexpr std::array<std::string_view, 2> kMethodNames{"prime", "term"};
constexpr std::array<std::string_view, 3> kArithmeticNames{"auto", "fp64", "montgomery"};

template <class Choice>
std::optional<Choice> choiceNamed(std::string_view text, std::size_t choices) {
  for (std::size_t i = 0; i < choices; ++i) {
    if (name(static_cast<Choice>(i)) == text) return static_cast<Choice>(i);
  }
  return std::nullopt;
}

// A generous guess, used only to choose the width. The certificate uses the counted bound.
u64 expectedError(const SumSpec& spec) {
  const u64 largest = largestDenominator(spec);
  const u64 tail = 6144;  // stored parts depend on the width, so this must not change
  switch (spec.method) {
    case Method::kTerm:
      return largest / 2 + tail;
    case Method::kPrime:  // about X / ln X primes; the pieces of the walks add a little
      return 2 * largest / static_cast<u64>(std::max(2, bitWidth(largest))) + tail;
  }
  throw std::invalid_argument("unknown method");
}

}  // namespace

Range wholeRange(const SumSpec& spec) {
  switch (spec.method) {
    case Method::kPrime:
      return {0, std::max<u64>(largestDenominator(spec), 2) + 1};
    case Method::kTerm:
      return {0, seriesOf(spec.formula)[0].lastOfTail(spec.shift(), spec.width) + 1};
  }
  throw std::invalid_argument("unknown method");
}

int widthFor(const SumSpec& spec, int count, int guardBits) {
  const int bits = 4 * count + bitWidth(expectedError(spec)) + guardBits;
  return std::max(kMinWidth, divideUp(bits, kLimbBits) * kLimbBits);
}

bool fp64IsExact(const SumSpec& spec, Range range) {
  const u64 largest = largestDenominator(spec);
  range = intersection(range, {3, largest + 1});
  if (range.empty()) return true;
  const bool hasPowers = spec.method == Method::kPrime && range.low <= floorSqrt(largest);
  return (hasPowers ? largest : range.high - 1) < kFp64Limit;
}

void checkSpec(const SumSpec& spec, Range range) {
  if (spec.position < 1 || spec.position > kMaxPosition) {
    throw std::invalid_argument(
        fmt::format("position {} is not between 1 and 1e18", spec.position));
  }
  if (spec.hash && (spec.method != Method::kPrime || spec.position - 1 > kMostHashedDigits)) {
    throw std::invalid_argument("a hash needs the method prime, and covers at most 8e17 digits");
  }
  if (spec.drawnPrime != 0 &&
      (!spec.hash || !kDrawnPrimes.contains(spec.drawnPrime) || spec.drawnPrime % 2 == 0)) {
    throw std::invalid_argument("a drawn prime needs a hash, and lies between 3 * 2^60 and 2^62");
  }
  if (spec.width < kMinWidth || spec.width > kMaxWidth || spec.width % kLimbBits != 0) {
    throw std::invalid_argument(
        fmt::format("a width of {} bits is not a multiple of {} between {} and {}", spec.width,
                    kLimbBits, kMinWidth, kMaxWidth));
  }
  if (spec.arithmetic == Arithmetic::kFp64 && !fp64IsExact(spec, range)) {
    throw std::invalid_argument(fmt::format(
        "fp64 arithmetic is exact only for moduli below 2^50, and position {} with {}'s formula "
        "needs larger ones: use auto or montgomery",
        spec.position, infoOf(spec.formula).author));
  }
}

Formula otherFormula(Formula formula) { return infoOf(formula).verifiedBy; }

std::string_view name(Method method) { return kMethodNames.at(static_cast<std::size_t>(method)); }
std::string_view name(Formula formula) { return infoOf(formula).name; }

std::string_view name(Arithmetic arithmetic) {
  return kArithmeticNames.at(static_cast<std::size_t>(arithmetic));
}

std::optional<Method> methodNamed(std::string_view text) {
  return choiceNamed<Method>(text, kMethodNames.size());
}

std::optional<Formula> formulaNamed(std::string_view text) {
  return choiceNamed<Formula>(text, kFormulas.size());
}

std::optional<Arithmetic> arithmeticNamed(std::string_view text) {
  return choiceNamed<Arithmetic>(text, kArithmeticNames.size());
}

}  // namespace bbp

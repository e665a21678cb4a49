#include "app/selftest/checks/reference.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string_view>

#include "bbp/exact/big.h"
#include "bbp/series/formula.h"

namespace bbp::selftest {
namespace {

Big residue(const Big& x, u64 m) { return (x % m + m) % m; }
Big powerMod(const Big& base, const Big& exponent, u64 m) { return powm(base, exponent, Big{m}); }

// 1 + x + ... + x^(count - 1), from the closed form with room for its division.
Big geometricMod(const Big& x, u64 count, u64 m) {
  const Big base = x + 2 * Big{m};
  const Big modulus = (base - 1) * m;
  return (powm(base, Big{count}, modulus) + modulus - 1) % modulus / (base - 1);
}

std::string fractionInHex(const Big& x, int bits) {
  return (lowBits(x, bits) + twoToThe(bits)).str(0, std::ios::hex | std::ios::uppercase).substr(1);
}

// What one routine gave.
struct Answer {
  std::string_view routine;
  i64 found;
  Big largest;  // the bound on its magnitude
  bool holds;   // it stands for the right residue
};

// Whether the limbs are within one unit of numerator / m, modulo 1.
bool isFraction(const Outcome& out, const Big& numerator, u64 m) {
  Big fraction = 0;
  for (const i64 limb : out.fraction) fraction = fraction * twoToThe(kLimbBits) + limb;
  const Big unit = twoToThe(Outcome::kWidth);
  const Big miss = abs(lowBits(fraction, Outcome::kWidth) * m - numerator * unit);
  return miss <= m || unit * m - miss <= m;
}

template <class OneSquare>
Answer answerOfSquare(const Operands& in, const Outcome& out) {
  const double largest =
      OneSquare::largestResult(static_cast<double>(in.m), std::abs(static_cast<double>(in.large)));
  return {
      "square", out.squared, Big{static_cast<u64>(largest * (1 + 1e-12))},
      residue(out.squared * twoToThe(OneSquare::kRadixBits) - Big{in.large} * in.large, in.m) == 0};
}

Answer answerOfSquare(const Operands& in, const Outcome& out) {
  if (in.kind == Kind::kHalves) return answerOfSquare<HalvesSquare>(in, out);
  if (in.kind == Kind::kFolded) return answerOfSquare<FoldedSquare>(in, out);
  return in.kind == Kind::kSigned ? answerOfSquare<SignedSquare<false>>(in, out)
                                  : Answer{"", 0, 0, true};
}

std::optional<std::string> wrongRoutine(const Operands& in, const Outcome& out) {
  const bool doubles = in.kind == Kind::kFp64;
  const u64 m = in.m;
  const Big half = (Big{m} + 1) / 2;
  const Big overRadix = powerMod(half, doubles ? 0 : 64, m);
  const auto meaning = [&](i64 x) { return residue(x * overRadix, m); };
  const Big tight = meaning(in.tight);
  const Big powerOfTwo = static_cast<i64>(in.exponent) < 0 ? powerMod(half, 0 - in.exponent, m)
                                                           : powerMod(2, in.exponent, m);
  const bool inverts =
      gcd(tight, Big{m}) != 1 || meaning(out.inverse) * tight % m == overRadix * overRadix % m;

  const std::array<Answer, 8> answers{{
      answerOfSquare(in, out),
      {"one", out.one, m, meaning(out.one) == 1 % m},
      {"reduce", out.reduced, m, meaning(out.reduced) == meaning(in.loose)},
      {"multiply", out.multiplied, m, meaning(out.multiplied) == meaning(in.loose) * tight % m},
      {"power", out.power, m, meaning(out.power) == powerMod(tight, in.count, m) % m},
      {"invert", out.inverse, m, inverts},
      {"geometricSum", out.geometric, m,
       meaning(out.geometric) == geometricMod(tight, in.count, m)},
      {"powerOfTwo", out.powerOfTwo, twoToThe(doubles ? 50 : 62),
       meaning(out.powerOfTwo) == powerOfTwo},
  }};
  for (const Answer& answer : answers) {
    if (!answer.holds) return fmt::format("{} wrongly gives {}", answer.routine, answer.found);
    if (abs(Big{answer.found}) > answer.largest) {
      return fmt::format("{} gives {}, which is past its bound,", answer.routine, answer.found);
    }
  }
  if (isFraction(out, tight * powerMod(half, doubles ? 0 : Outcome::kWidth - 64, m) % m, m)) {
    return std::nullopt;
  }
  return fmt::format("addFractions wrongly gives the limbs {}, {} and {}", out.fraction[0],
                     out.fraction[1], out.fraction[2]);
}

std::string_view name(Kind kind) {
  constexpr std::array kNames{"doubles",
                              "Montgomery form with squares by halves",
                              "Montgomery form with folded squares",
                              "Montgomery form with signed squares",
                              "Montgomery form with wide squares",
                              "Montgomery form with narrow products"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace

std::optional<std::string> wideMismatch(std::span<const Operands> cases,
                                        std::span<const Outcome> outcomes) {
  const auto whole = [](Wide x) { return (Big{x.high} << 64) + x.low; };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const u64 a = cases[i].a;
    const u64 b = cases[i].b;
    if (const Big found = whole(outcomes[i].product); found != Big{a} * b) {
      return fmt::format("{} * {} gives {}, not {}", a, b, found.str(), (Big{a} * b).str());
    }
    if (const Big found = whole(outcomes[i].square); found != Big{a} * a) {
      return fmt::format("{} squared gives {}, not {}", a, found.str(), (Big{a} * a).str());
    }
  }
  return std::nullopt;
}

std::optional<std::string> modularMismatch(std::span<const Operands> cases,
                                           std::span<const Outcome> outcomes) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Operands& in = cases[i];
    if (const auto wrong = wrongRoutine(in, outcomes[i])) {
      return fmt::format("in {}, {} for m {}, loose {}, tight {}, exponent {}, count {}",
                         name(in.kind), *wrong, in.m, in.loose, in.tight, in.exponent, in.count);
    }
  }
  return std::nullopt;
}

Interval termsByDefinition(const SumSpec& spec, Range range) {
  Big total = 0;
  u64 terms = 0;
  for (const Series& series : seriesOf(spec.formula)) {
    for (u64 m = range.low | 1; m < range.high; m += 2, ++terms) {
      const Big exponent = spec.shift() + (series.b - Big{series.a} * m) / 2;
      Big term = 0;
      if (exponent >= 0) {
        term = (powm(Big{2}, exponent, Big{m}) << spec.width) / m;
      } else if (exponent >= -spec.width) {
        term = twoToThe(spec.width + static_cast<int>(exponent)) / m;
      }
      total += (m % series.period > series.period / 2) != series.negative ? -term : term;
    }
  }
  return Interval::fromHex(fractionInHex(total, spec.width), terms).value();
}

}  // namespace bbp::selftest

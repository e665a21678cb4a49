#include "app/selftest/checks/awkward_operands.h"

#include <algorithm>
#include <array>
#include <bit>

#include "bbp/arith/limits.h"

namespace bbp::selftest {
namespace {

std::vector<u64> sumsOfTwoPowers() {
  std::vector<u64> words{0};
  for (int a = 0; a <= 64; ++a) {
    const u64 high = a == 64 ? 0 : u64{1} << a;
    for (int b = 0; b < a; ++b) words.insert(words.end(), {high + (1ULL << b), high - (1ULL << b)});
  }
  return words;
}

Range moduliOf(Kind kind) {
  if (kind == Kind::kHalves) return kHalvesModuli;
  if (kind == Kind::kFolded) return kFoldedModuli;
  if (kind == Kind::kFp64) return {1, kFp64Limit};
  return {1, kind == Kind::kNarrow ? kNarrowMontgomeryLimit : kMontgomeryLimit};
}

template <class Plan>
std::vector<u64> windowEdges(Range moduli, Plan ladderFor) {
  std::vector<u64> edges;
  for (int window = kWidestWindow; window > 0; --window) {
    u64 edge = moduli.low;
    for (u64 bit = std::bit_floor(kMontgomeryLimit); bit > 0; bit /= 2) {
      if (!moduli.contains(edge + bit)) continue;
      const Ladder ladder = ladderFor(Range{edge + bit, edge + bit + 1});
      if (ladder.reduction == Reduction::kLazy && ladder.window >= window) edge += bit;
    }
    if (edge > moduli.low && (edges.empty() || edge > edges.back())) edges.push_back(edge);
  }
  return edges;
}

double largestInput(const Operands& in) {
  const auto m = static_cast<double>(in.m);
  if (in.kind == Kind::kHalves) return HalvesSquare::largestInput(m);
  if (in.kind == Kind::kFolded) return FoldedSquare::largestInput(m);
  return in.ladder.reduction == Reduction::kLazy ? SignedSquare<false>::largestInput(m)
                                                 : m - 0x1p32;
}

}  // namespace

std::vector<u64> fp64Edges(Rounding rounding) {
  return windowEdges(moduliOf(Kind::kFp64), [=](Range m) { return fp64Ladder(m, 1, rounding); });
}

std::vector<u64> montgomeryEdges(Kind kind) {
  return windowEdges(moduliOf(kind),
                     [=](Range m) { return montgomeryLadder(squareOf(kind), m, 1); });
}

std::vector<Operands> AwkwardOperands::forWideProducts() {
  const std::vector<u64> words = sumsOfTwoPowers();
  std::vector<Operands> cases;
  const auto add = [&](u64 a, u64 b) {
    cases.emplace_back();
    cases.back().a = a;
    cases.back().b = b;
  };
  for (const u64 word : words) {
    add(word, word);
    add(word, ~u64{0});
    add(random_(), word);
    for (int i = 0; i < 8; ++i) add(word, words[random_() % words.size()]);
    add(anyLength(64), anyLength(64));
    add(random_(), random_());
  }
  return cases;
}

std::vector<Operands> AwkwardOperands::forModuli(Kind kind) {
  const Range allowed = moduliOf(kind);
  std::vector<u64> edges =
      kind == Kind::kFp64 ? fp64Edges(Rounding::kByInstruction) : montgomeryEdges(kind);
  edges.insert(edges.end(), {allowed.low, allowed.high});
  std::vector<u64> moduli = sumsOfTwoPowers();
  for (int i = 0; i < 2000; ++i) moduli.push_back(anyLength(bitWidth(allowed.high)));
  for (const u64 edge : edges) {
    for (u64 step = 0; step < 400; ++step) moduli.push_back(edge - 200 + step);
  }
  std::vector<Operands> cases;
  for (const u64 m : moduli) {
    const u64 odd = random_() % 2 == 0 ? m | 1 : (m - 1) | 1;
    if (allowed.contains(odd)) cases.push_back(operandsFor(kind, odd));
  }
  return cases;
}

u64 AwkwardOperands::anyLength(int mostBits) {
  return random_() >> (64 - mostBits) >> random_() % 64;
}

// Often at either end, or tiny.
i64 AwkwardOperands::signedUpTo(u64 limit) {
  const std::array<u64, 3> sizes{limit - random_() % 2, random_(), anyLength(64)};
  const u64 size = sizes[random_() % sizes.size()] % (limit + 1);
  return random_() % 2 == 0 ? static_cast<i64>(size) : -static_cast<i64>(size);
}

Operands AwkwardOperands::operandsFor(Kind kind, u64 m) {
  const bool doubles = kind == Kind::kFp64;
  const ArithmeticScale scale =
      doubles ? ArithmeticScale::fp64() : ArithmeticScale::montgomery(Outcome::kWidth);
  Operands in;
  in.kind = kind;
  in.m = m;
  in.loose = signedUpTo(m << scale.headroom(m));
  in.tight = signedUpTo(m);
  in.count = anyLength(62);
  // All ones double at every step, which is the hardest case for the bounds.
  in.exponent = random_() % 4 == 0 ? ~u64{0} >> (2 + random_() % 62) : anyLength(62);
  const u64 spread = random_() % 2 == 0 ? 0 : std::min(m / 2, m - moduliOf(kind).low);
  const Range moduli{m - spread, m + 1};
  if (doubles) {
    in.ladder = fp64Ladder(moduli, in.exponent, Rounding::kByInstruction);
    return in;
  }
  in.ladder = montgomeryLadder(squareOf(kind), moduli, in.exponent);
  in.large = signedUpTo(static_cast<u64>(largestInput(in)));
  // Of either sign, among others that share any number of its bits.
  const i64 exponent = static_cast<i64>(in.exponent) * (random_() % 2 == 0 ? 1 : -1);
  const auto others = static_cast<i64>(anyLength(60));
  const auto ladder =
      onePowerLadder(squareOf(kind), moduli, exponent - others, exponent + others / 2);
  if (ladder && random_() % 2 == 0) {
    in.ladder = *ladder;
    in.exponent = static_cast<u64>(exponent);
    in.onePower = true;
  }
  return in;
}

}  // namespace bbp::selftest

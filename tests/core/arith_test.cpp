// bbp/arith against Boost.Multiprecision.
#include <random>

#include "bbp/arith/limits.h"
#include "bbp/exact/big.h"
#include "tests/core/arith_probe.h"
#include "tests/core/devices.h"

namespace bbp::test {
namespace {

constexpr int kWidth = Outcome::kLimbs * kLimbBits;

std::vector<u64> sumsOfTwoPowers() {
  std::vector<u64> words{0};
  for (int a = 0; a <= 64; ++a) {
    const u64 high = a == 64 ? 0 : u64{1} << a;
    for (int b = 0; b < a; ++b) words.insert(words.end(), {high + (1ULL << b), high - (1ULL << b)});
  }
  return words;
}

Big residue(const Big& x, u64 m) { return (x % m + m) % m; }
Big powerMod(const Big& base, const Big& exponent, u64 m) { return powm(base, exponent, Big{m}); }

// 1 + x + ... + x^(count - 1), from the closed form with room for its division.
Big geometricMod(const Big& x, u64 count, u64 m) {
  const Big base = x + 2 * Big{m};
  const Big modulus = (base - 1) * m;
  return (powm(base, Big{count}, modulus) + modulus - 1) % modulus / (base - 1);
}

void expectResidues(const Operands& in, const Outcome& out) {
  const bool doubles = in.kind == Kind::kFp64;
  const u64 m = in.m;
  const Big half = (Big{m} + 1) / 2;
  const Big overRadix = powerMod(half, doubles ? 0 : 64, m);
  const auto meaning = [&](i64 x) { return residue(x * overRadix, m); };
  const Big tight = meaning(in.tight);

  for (const i64 x :
       {out.one, out.reduced, out.multiplied, out.power, out.inverse, out.geometric}) {
    ASSERT_LE(static_cast<u64>(std::abs(x)), m);
  }
  ASSERT_EQ(meaning(out.one), 1 % m);
  ASSERT_EQ(meaning(out.reduced), meaning(in.loose));
  ASSERT_EQ(meaning(out.multiplied), meaning(in.loose) * tight % m);
  ASSERT_EQ(meaning(out.power), powerMod(tight, in.count, m) % m);
  if (gcd(tight, Big{m}) == 1) {
    ASSERT_EQ(meaning(out.inverse) * tight % m, overRadix * overRadix % m);
  }
  ASSERT_EQ(meaning(out.geometric), geometricMod(tight, in.count, m));
  ASSERT_EQ(meaning(out.powerOfTwo),
            in.ladder.negative ? powerMod(half, 0 - in.exponent, m) : powerMod(2, in.exponent, m));
  ASSERT_LE(std::abs(out.powerOfTwo), doubles ? i64{1} << 50 : i64{1} << 62);

  Big fraction = 0;
  for (const i64 limb : out.fraction) fraction = fraction * twoToThe(kLimbBits) + limb;
  const Big numerator = tight * powerMod(half, doubles ? 0 : kWidth - 64, m) % m;
  const Big miss = lowBits(fraction, kWidth) * m - numerator * twoToThe(kWidth);
  ASSERT_LE(std::min(abs(miss), twoToThe(kWidth) * m - abs(miss)), m);
}

class Arith : public DeviceTest {
 protected:
  static std::vector<Outcome> outcomesOf(const std::vector<Operands>& cases) {
#if BBPPI_HAVE_CUDA
    if (onGpu()) return probeOnGpu(cases);
#endif
    std::vector<Outcome> outcomes;
    outcomes.reserve(cases.size());
    for (const Operands& operands : cases) outcomes.push_back(probe(operands));
    return outcomes;
  }

  u64 anyLength(int mostBits) { return random_() >> (64 - mostBits) >> random_() % 64; }

  // Often at either end, or tiny.
  i64 signedUpTo(u64 limit) {
    const std::array<u64, 3> sizes{limit - random_() % 2, random_(), anyLength(64)};
    const u64 size = sizes[random_() % sizes.size()] % (limit + 1);
    return random_() % 2 == 0 ? static_cast<i64>(size) : -static_cast<i64>(size);
  }

  Operands operandsFor(Kind kind, u64 m) {
    const bool doubles = kind == Kind::kFp64;
    const ArithmeticScale scale =
        doubles ? ArithmeticScale::fp64() : ArithmeticScale::montgomery(kWidth);
    Operands in;
    in.kind = kind;
    in.m = m;
    in.loose = signedUpTo(m << scale.headroom(m));
    in.tight = signedUpTo(m);
    in.count = anyLength(62);
    // All ones double at every step, which is the hardest case for the bounds.
    in.exponent = random_() % 4 == 0 ? ~u64{0} >> (2 + random_() % 62) : anyLength(62);
    const u64 spread = random_() % 2 == 0 || m > kLazyMontgomeryLimit ? 0 : m / 2;
    const Range moduli{m - spread, m + 1};
    in.ladder = doubles ? fp64Ladder(moduli, in.exponent, Rounding::kByInstruction)
                        : montgomeryLadder(moduli, in.exponent);
    const auto negative =
        negativeMontgomeryLadder(moduli, in.exponent, in.exponent << random_() % 2);
    if (!doubles && negative && random_() % 2 == 0) {
      in.ladder = *negative;
      in.exponent = 0 - in.exponent;
    }
    return in;
  }

  // Random moduli, all of the form 2^a +- 2^b +- 1, and many just beside each of `edges`.
  void checkModuli(Kind kind, u64 limit, const std::vector<u64>& edges) {
    std::vector<u64> moduli = sumsOfTwoPowers();
    for (int i = 0; i < 2000; ++i) moduli.push_back(anyLength(bitWidth(limit)));
    for (const u64 edge : edges) {
      for (u64 step = 0; step < 400; ++step) moduli.push_back(edge - 200 + step);
    }
    std::vector<Operands> cases;
    for (const u64 m : moduli) {
      const u64 odd = random_() % 2 == 0 ? m | 1 : (m - 1) | 1;
      if (odd < limit) cases.push_back(operandsFor(kind, odd));
    }
    const std::vector<Outcome> outcomes = outcomesOf(cases);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Operands& in = cases[i];
      ASSERT_NO_FATAL_FAILURE(expectResidues(in, outcomes[i]))
          << "m " << in.m << ", loose " << in.loose << ", tight " << in.tight << ", exponent "
          << in.exponent << ", count " << in.count;
    }
  }

  std::mt19937_64 random_{314159};
};

// The largest modulus that gets each window, from the widest down.
template <class Plan>
std::vector<u64> windowEdges(Plan ladderFor) {
  std::vector<u64> edges;
  for (int window = kWidestWindow; window > 1; --window) {
    u64 edge = 0;
    for (u64 bit = kLazyMontgomeryLimit / 2; bit > 0; bit /= 2) {
      if (ladderFor(Range{edge + bit, edge + bit + 1}).window >= window) edge += bit;
    }
    edges.push_back(edge);
  }
  return edges;
}

std::vector<u64> fp64Edges(Rounding rounding) {
  return windowEdges([=](Range m) { return fp64Ladder(m, 1, rounding); });
}

std::vector<u64> montgomeryEdges() {
  return windowEdges([](Range m) { return montgomeryLadder(m, 1); });
}

TEST_P(Arith, WideProducts) {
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
  const std::vector<Outcome> outcomes = outcomesOf(cases);
  const auto whole = [](Wide x) { return (Big{x.high} << 64) + x.low; };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const u64 a = cases[i].a;
    const u64 b = cases[i].b;
    ASSERT_EQ(whole(outcomes[i].product), Big{a} * b) << a << " * " << b;
    ASSERT_EQ(whole(outcomes[i].square), Big{a} * a) << a;
  }
}

TEST_P(Arith, Doubles) {
  std::vector<u64> edges = fp64Edges(Rounding::kByInstruction);
  edges.push_back(kFp64Limit);
  checkModuli(Kind::kFp64, kFp64Limit, edges);
}

TEST_P(Arith, Montgomery) {
  std::vector<u64> edges = montgomeryEdges();
  edges.insert(edges.end(), {kLazyMontgomeryLimit, kFusedSquareLimit, kMontgomeryLimit});
  for (const Kind kind : {Kind::kFused, Kind::kSquare, Kind::kMultiply}) {
    checkModuli(kind, kMontgomeryLimit, edges);
  }
}

BBP_ON_EACH_DEVICE(Arith);

// docs/method.md quotes these.
TEST(Ladder, WindowsEndWhereTheManualSays) {
  const auto expectBits = [](const std::vector<u64>& edges, std::array<double, 3> bits) {
    for (std::size_t i = 0; i < bits.size(); ++i) {
      EXPECT_NEAR(std::log2(static_cast<double>(edges[i])), bits[i], 0.05);
    }
  };
  expectBits(fp64Edges(Rounding::kByInstruction), {43.0, 46.9, 48.7});
  expectBits(fp64Edges(Rounding::kByAddition), {36.6, 44.6, 48.6});
  expectBits(montgomeryEdges(), {46.0, 54.0, 57.9});
}

}  // namespace
}  // namespace bbp::test

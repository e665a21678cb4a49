// Montgomery arithmetic with R = 2^64, for odd moduli below 2^62. Only the folded square of a
// ladder uses doubles. The contract that it shares with fp64.h is in power.h.
#pragma once

#include <cmath>

#include "bbp/arith/ladder.h"
#include "bbp/arith/lanes.h"
#include "bbp/arith/limbs.h"
#include "bbp/arith/squares.h"
#include "bbp/arith/wide.h"

namespace bbp {

struct MontgomeryModulus {
  u64 m;
  u64 inverse;  // 1 / m modulo 2^64

  // t / R modulo m, in (0, t / R + m]. The low words of t and q*m cancel, so nothing carries.
  [[nodiscard]] BBP_INLINE u64 reduce(Wide t) const {
    return t.high - multiplyHigh(t.low * inverse, m) + m;
  }

  [[nodiscard]] BBP_INLINE u64 multiply(u64 a, u64 b) const { return reduce(multiplyWide(a, b)); }
  [[nodiscard]] BBP_INLINE u64 square(u64 x) const { return reduce(squareWide(x)); }

  // a * b / R modulo m, of size at most |a * b| / R + m / 2.
  [[nodiscard]] BBP_INLINE i64 multiplySigned(i64 a, i64 b) const {
    const auto x = static_cast<u64>(a);
    const auto y = static_cast<u64>(b);
    const Wide t = multiplyWide(x, y);
    const u64 q = t.low * inverse;
    const u64 high = t.high - (a < 0 ? y : 0) - (b < 0 ? x : 0);
    return static_cast<i64>(high - multiplyHigh(q, m) + (static_cast<i64>(q) < 0 ? m : 0));
  }

  // The same on a GPU's signed words, for |a| and |b| below 2^63 - 2^31. The size may be m / 2^33
  // more. `first` is within |b| / 2 + m / 2 + 2^32, and the second step takes its high word apart.
  [[nodiscard]] BBP_INLINE i64 multiplyInWords(i64 a, i64 b) const {
    const SquareModulus modulus = SquareModulus::of(m, inverse);
    const SignedWords x = SignedWords::of(a);
    const SignedWords y = SignedWords::of(b);
    const i64 first = modulus.step(wideProduct(x.low, y.low, 0), x.low, y.high, 0);
    const i64 middle = wideProduct(x.high, y.low, signedLow(first));
    return modulus.step(middle, x.high, y.high, 0) + balancedHigh(first);
  }

  // The same for m < kNarrowMontgomeryLimit and |b| <= 2m, with the halves of `a` taken as signed.
  [[nodiscard]] BBP_INLINE i64 multiplyNarrow(i64 a, i64 b) const {
    const auto product = [](u32 x, u32 y) {
      return i64{static_cast<int>(x)} * static_cast<int>(y);
    };
    const auto reduceHalf = [&](i64 t) {
      const i64 multiple = product(low32(static_cast<u64>(t)) * low32(inverse), low32(m));
      return static_cast<int>(t >> 32) - static_cast<int>(multiple >> 32);
    };
    const u32 low = low32(static_cast<u64>(a));
    const u32 high = high32(static_cast<u64>(a)) + (low >> 31);
    const u32 factor = low32(static_cast<u64>(b));
    return reduceHalf(product(high, factor) + reduceHalf(product(low, factor)));
  }

  // The plain inverse of |x| <= m, below 2m in size. Euclid's algorithm keeps a = u*x and b = v*x
  // modulo m. Any whole quotients keep that true, so those from floats will do. As in Lehmer's
  // algorithm, the steps of about 12 bits are taken on floats alone, and then applied together.
  [[nodiscard]] BBP_INLINE i64 invert(i64 x) const {
    std::array<u64, 2> rests{m, static_cast<u64>(x)};  // a and b, which wrap like signed numbers
    std::array<u64, 2> factors{0, 1};                  // u and v
    while (rests[1] != 0) {
      auto a = static_cast<float>(static_cast<i64>(rests[0]));
      auto b = static_cast<float>(static_cast<i64>(rests[1]));
      // Below 2^21 floats are exact and can finish. The steps' entries stay below 2^23 either way.
      const float enough = ::fabsf(a) < 0x1p21F ? 0 : ::fabsf(a) * 0x1p-12F;
      if (::fabsf(b) <= enough || ::fabsf(b) > ::fabsf(a)) {
        const auto quotient = static_cast<u64>(::llrintf(a * roughReciprocal(b)));
        rests = {rests[1], rests[0] - quotient * rests[1]};
        factors = {factors[1], factors[0] - quotient * factors[1]};
        continue;
      }
      std::array<float, 4> steps{1, 0, 0, 1};
      BBP_UNROLL(2)
      while (::fabsf(b) > enough) {
        constexpr float kToWhole = 0x1.8p23F;
        const float quotient = kToWhole - ::fmaf(a, roughReciprocal(b), kToWhole);  // negated
        const float rest = ::fmaf(quotient, b, a);
        a = b;
        b = rest;
        steps = {steps[2], steps[3], ::fmaf(quotient, steps[2], steps[0]),
                 ::fmaf(quotient, steps[3], steps[1])};
      }
      const auto apply = [&steps](const std::array<u64, 2>& pair) {
        const auto times = [&](std::size_t i) {
          return SignedWords::of(static_cast<i64>(pair[0]))
              .addTimes(static_cast<int>(steps[i]),
                        SignedWords::of(static_cast<i64>(pair[1]))
                            .addTimes(static_cast<int>(steps[i + 1]), 0));
        };
        return std::array{static_cast<u64>(times(0)), static_cast<u64>(times(2))};
      };
      rests = apply(rests);
      factors = apply(factors);
    }
    return static_cast<i64>(static_cast<i64>(rests[0]) < 0 ? 0 - factors[0] : factors[0]);
  }
};

// A CPU's square, for x < 2^62, or with `kEager` for x <= 2m: the square of that is below
// 4m^2 / R + m <= 2m, and loses m before it is doubled.
template <bool kEager>
struct WideSquare {
  static constexpr int kRadixBits = 64;

  MontgomeryModulus modulus;

  BBP_INLINE static WideSquare of(u64 m, u64 inverse) { return {{m, inverse}}; }

  [[nodiscard]] BBP_INLINE i64 square(i64 x) const {
    return static_cast<i64>(modulus.square(static_cast<u64>(x)));
  }

  [[nodiscard]] BBP_INLINE i64 shifted(i64 x, u32 bits) const {
    const auto word = static_cast<u64>(x);
    return static_cast<i64>((kEager ? smaller(word, word - modulus.m) : word) << bits);
  }
};

// The squares that ladders may ask for. Narrow moduli are below kNarrowMontgomeryLimit, have
// quicker products, and take the signed square.
enum class Squares : u8 { kOfCpu, kOfGpu, kNarrow };

// With `kUnrolled` a ladder is a few per cent faster, and several times the code.
template <std::size_t K, Squares kSquares, bool kUnrolled = false>
class MontgomeryModuli {
 public:
  using Value = Lanes<i64, K>;  // x stands for x / R
  using Bits = BitLanes<K>;
  static constexpr std::size_t kLanes = K;

  BBP_INLINE explicit MontgomeryModuli(const Words<K>& moduli) {
    BBP_FOR_LANES(k, K) {
      moduli_[k] = {moduli[k], inverseMod2To64(moduli[k])};
      one_.lane[k] = 0;
    }
  }

  BBP_INLINE static auto forOnePower(const Words<K>& moduli) {
    return MontgomeryModuli < K, kSquares, kSquares == Squares::kOfGpu > (moduli);
  }

  // Only what needs one() or reduce() pays for the division.
  BBP_INLINE void prepareOne() {
    BBP_FOR_LANES(k, K) one_.lane[k] = static_cast<i64>((0 - moduli_[k].m) % moduli_[k].m);
  }

  BBP_INLINE static Value raw(const Words<K>& words) {
    Value x;
    BBP_FOR_LANES(k, K) x.lane[k] = static_cast<i64>(words[k]);
    return x;
  }

  BBP_INLINE static Value rawLimbs(const Words<K>& words) { return raw(words); }
  BBP_INLINE static Words<K> wordsOf(const Value& x) {
    Words<K> words;
    BBP_FOR_LANES(k, K) words[k] = static_cast<u64>(x.lane[k]);
    return words;
  }
  BBP_INLINE static Value rawInEach(i64 x) { return Value::all(x); }
  BBP_INLINE static Value negatedWhere(const Bits& bits, const Value& x) {
    return select(bits, -x, x);
  }

  [[nodiscard]] BBP_INLINE Value one() const { return one_; }
  [[nodiscard]] BBP_INLINE Value reduce(const Value& x) const { return multiply(x, one_); }

  [[nodiscard]] BBP_INLINE Value multiply(Value a, const Value& b) const {
    BBP_FOR_LANES(k, K) {
      const MontgomeryModulus& m = moduli_[k];
      a.lane[k] = kSquares == Squares::kNarrow  ? m.multiplyNarrow(a.lane[k], b.lane[k])
                  : kSquares == Squares::kOfGpu ? m.multiplyInWords(a.lane[k], b.lane[k])
                                                : m.multiplySigned(a.lane[k], b.lane[k]);
    }
    return a;
  }

  [[nodiscard]] BBP_INLINE Value timesRawOne(Value x) const {
    BBP_FOR_LANES(k, K) {
      x.lane[k] = static_cast<i64>(
          moduli_[k].reduce({static_cast<u64>(x.lane[k] >> 63), static_cast<u64>(x.lane[k])}));
    }
    return x;
  }

  // 2^kLimbBits, by a ladder for that exponent.
  [[nodiscard]] BBP_INLINE Value limbRadix(const Ladder& ladder) const {
    return reduce(powerOfTwo(sameWords<K>(kLimbBits), ladder));
  }

  [[nodiscard]] BBP_INLINE Value appendLimb(const Value& x, const Value& radix,
                                            const Value& limb) const {
    return multiply(x, radix) + limb;
  }

  [[nodiscard]] BBP_INLINE Value invert(Value x) const {
    BBP_FOR_LANES(k, K) x.lane[k] = moduli_[k].invert(x.lane[k]);
    return reduce(x);
  }

  // Needs prepareOne() unless the ladder is from onePowerLadder().
  [[nodiscard]] BBP_INLINE Value powerOfTwo(const Words<K>& exponents, const Ladder& ladder) const {
    const bool isLazy = ladder.reduction == Reduction::kLazy;
    if constexpr (kSquares == Squares::kOfCpu) {
      if (isLazy) return powerBy<WideSquare<false>, 1, kWidestWindow>(exponents, ladder);
      Value x = powerBy<WideSquare<true>, 1, 1>(exponents, ladder);
      BBP_FOR_LANES(k, K) x.lane[k] = WideSquare<true>{moduli_[k]}.shifted(x.lane[k], 0);
      return x;
    } else {
      if constexpr (kSquares == Squares::kOfGpu) {
        if (ladder.square == Square::kHalves) return powerBy<HalvesSquare, 2, 3>(exponents, ladder);
        if (ladder.square == Square::kFolded) return powerBy<FoldedSquare, 1, 2>(exponents, ladder);
        if (!isLazy) return powerBy<SignedSquare<true>, 1, 1>(exponents, ladder);
      }
      return powerBy<SignedSquare<false>, 1, 3>(exponents, ladder);
    }
  }

  // Digits come from the last one up, by dividing by 2 modulo m: no quotient is ever estimated.
  // From x = Q*m + r * 2^W follows r/m = -Q / 2^W + x / (m * 2^W), and |x| <= m.
  template <class Sum>
  BBP_INLINE Value addFractions(Value x, Sum& sum) const {
    constexpr int kSpare = 64 - kLimbBits;
    int limb = sum.limbs() - 1;
    for (; limb >= 0 && (kSquares == Squares::kOfCpu || limb % 2 == 0); --limb) {
      i64 total = 0;
      BBP_FOR_LANES(k, K) {
        const u64 q = static_cast<u64>(x.lane[k]) * moduli_[k].inverse << kSpare;
        x.lane[k] = (x.lane[k] >> kLimbBits) - static_cast<i64>(multiplyHigh(q, moduli_[k].m));
        total -= static_cast<i64>(q >> kSpare);
      }
      sum.add(limb, total);
    }
    // A GPU takes two limbs in three steps of a word.
    static_assert(2 * kLimbBits == 3 * 32);
    for (; limb > 0; limb -= 2) {
      std::array<i64, 3> words{};
      BBP_FOR_LANES(k, K) {
        const SquareModulus m = SquareModulus::of(moduli_[k].m, moduli_[k].inverse);
        BBP_FOR_LANES(i, 3) {
          const int q = narrowProduct(signedLow(x.lane[k]), m.inverse);
          words[i] -= q;
          x.lane[k] = m.step(x.lane[k], q);
        }
      }
      sum.add(limb, words[0] + ((words[1] & 0xFFFF) << 32));
      sum.add(limb - 1, (words[1] >> 16) + shiftedLeft(words[2], 16));
    }
    return x;
  }

 private:
  template <class OneSquare>
  struct Rungs {
    std::array<OneSquare, K> squares;
    Words<K> exponents;

    [[nodiscard]] BBP_INLINE Value square(Value x) const {
      BBP_FOR_LANES(k, K) x.lane[k] = squares[k].square(x.lane[k]);
      return x;
    }

    [[nodiscard]] BBP_INLINE Value squareAndShift(Value x, int at, u32 mask) const {
      x = square(x);
      BBP_FOR_LANES(k, K)
      x.lane[k] = squares[k].shifted(x.lane[k], low32(exponents[k] >> at) & mask);
      return x;
    }

    [[nodiscard]] BBP_INLINE Value shifted(Value x, u32 bits) const {
      BBP_FOR_LANES(k, K) x.lane[k] = squares[k].shifted(x.lane[k], bits);
      return x;
    }
  };

  // The ladder's window is from kLeastWindow to kMostWindow.
  template <class OneSquare, int kLeastWindow, int kMostWindow>
  [[nodiscard]] BBP_INLINE Value powerBy(const Words<K>& exponents, const Ladder& ladder) const {
    Rungs<OneSquare> rungs;
    Value x;
    BBP_FOR_LANES(k, K) {
      rungs.squares[k] = OneSquare::of(moduli_[k].m, moduli_[k].inverse);
      rungs.exponents[k] = exponents[k] + (64 - OneSquare::kRadixBits);
      const auto start = static_cast<int>(static_cast<i64>(rungs.exponents[k]) >> ladder.steps);
      if constexpr (OneSquare::kRadixBits == 32) {
        x.lane[k] = rungs.squares[k].twoToThe(start + 32);
      } else {
        const auto m = static_cast<i64>(moduli_[k].m);
        const i64 one =
            one_.lane[k] - (kSquares != Squares::kOfCpu && one_.lane[k] > m / 2 ? m : 0);
        x.lane[k] = shiftedLeft(ladder.negative ? 1 : one,
                                static_cast<u32>(start + (ladder.negative ? 64 : 0)));
      }
    }
    if constexpr (!kUnrolled) {
      return climbCompactly(rungs, x, ladder.steps, kMostWindow == 1 ? 1 : ladder.window);
    } else {
      if constexpr (kMostWindow >= 3) {
        if (ladder.window == 3) return climb<3>(rungs, x, ladder.steps);
      }
      if constexpr (kMostWindow >= 2) {
        if (kLeastWindow == 2 || ladder.window == 2) return climbSharing<2>(rungs, x, ladder);
      }
      return climbSharing<1>(rungs, x, ladder);
    }
  }

  std::array<MontgomeryModulus, K> moduli_;
  Value one_;
};

}  // namespace bbp

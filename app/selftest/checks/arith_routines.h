// Runs every routine of bbp/arith on one set of operands, with the same code on host and GPU.
#pragma once

#include <span>
#include <vector>

#include "bbp/arith/fp64.h"
#include "bbp/arith/montgomery.h"
#include "bbp/arith/power.h"

namespace bbp {
enum class DeviceKind : u8;  // of bbp/backend.h, which nvcc need not read
}  // namespace bbp

namespace bbp::selftest {

enum class Kind : u8 { kFp64, kHalves, kFolded, kSigned, kWide, kNarrow };

// Of a kind other than doubles.
inline Square squareOf(Kind kind) {
  if (kind == Kind::kHalves) return Square::kHalves;
  if (kind == Kind::kFolded) return Square::kFolded;
  return kind == Kind::kWide ? Square::kWide : Square::kSigned;
}

struct Operands {
  u64 a = 0;  // any words, for the wide products
  u64 b = 0;
  Kind kind = Kind::kSigned;
  u64 m = 1;
  i64 loose = 0;
  i64 tight = 0;
  i64 large = 0;     // as large as the kind's square may take
  u64 exponent = 0;  // for the ladder, in two's complement
  bool onePower = false;
  Ladder ladder;
  u64 count = 0;  // for power() and geometricSum()
};

struct Outcome {
  static constexpr int kLimbs = 3;
  static constexpr int kWidth = kLimbs * kLimbBits;

  Wide product;
  Wide square;
  i64 one;
  i64 reduced;
  i64 multiplied;
  i64 squared;  // `large`, by a square of squares.h
  i64 powerOfTwo;
  i64 power;
  i64 inverse;
  i64 geometric;
  std::array<i64, kLimbs> fraction;  // of `tight`

  [[nodiscard]] BBP_INLINE static int limbs() { return kLimbs; }
  BBP_INLINE void add(int limb, i64 value) { fraction[static_cast<std::size_t>(limb)] = value; }
};

template <class Moduli, class Number>
BBP_INLINE void runModularRoutines(const Operands& in, Outcome& out) {
  using Value = typename Moduli::Value;
  Moduli moduli({in.m});
  moduli.prepareOne();
  const Value loose = Value::all(static_cast<Number>(in.loose));
  const Value tight = Value::all(static_cast<Number>(in.tight));
  out.one = static_cast<i64>(moduli.one().lane[0]);
  out.reduced = static_cast<i64>(moduli.reduce(loose).lane[0]);
  out.multiplied = static_cast<i64>(moduli.multiply(loose, tight).lane[0]);
  out.powerOfTwo = static_cast<i64>(
      in.onePower ? Moduli::forOnePower({in.m}).powerOfTwo({in.exponent}, in.ladder).lane[0]
                  : moduli.powerOfTwo({in.exponent}, in.ladder).lane[0]);
  out.power = static_cast<i64>(power(moduli, tight, {in.count}).lane[0]);
  out.inverse = static_cast<i64>(moduli.invert(tight).lane[0]);
  out.geometric = static_cast<i64>(geometricSum(moduli, tight, {in.count}).lane[0]);
  moduli.addFractions(tight, out);
}

BBP_INLINE Outcome runRoutines(const Operands& in) {
  Outcome out{};
  out.product = multiplyWide(in.a, in.b);
  out.square = squareWide(in.a);
  if (in.kind == Kind::kFp64) {
    runModularRoutines<Fp64Moduli<Doubles<1>>, double>(in, out);
  } else if (in.kind == Kind::kNarrow) {
    runModularRoutines<MontgomeryModuli<1, Squares::kNarrow>, i64>(in, out);
  } else if (in.kind == Kind::kWide) {
    runModularRoutines<MontgomeryModuli<1, Squares::kOfCpu>, i64>(in, out);
  } else {
    runModularRoutines<MontgomeryModuli<1, Squares::kOfGpu>, i64>(in, out);
    const u64 inverse = inverseMod2To64(in.m);
    if (in.kind == Kind::kHalves) {
      out.squared = HalvesSquare::of(in.m, inverse).square(in.large);
    } else if (in.kind == Kind::kFolded) {
      out.squared = FoldedSquare::of(in.m, inverse).square(in.large);
    } else if (in.ladder.reduction == Reduction::kLazy) {
      out.squared = SignedSquare<false>::of(in.m, inverse).square(in.large);
    } else {
      out.squared = SignedSquare<true>::of(in.m, inverse).square(in.large);
    }
  }
  return out;
}

// For a GPU, these use the calling thread's current device.
std::vector<Outcome> runRoutinesOn(DeviceKind device, std::span<const Operands> cases);
std::vector<Outcome> runRoutinesOnGpu(std::span<const Operands> cases);

}  // namespace bbp::selftest

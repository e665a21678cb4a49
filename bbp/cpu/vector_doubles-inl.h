// The operations of arith/doubles.h in Highway vectors. It is read once for each instruction set,
// so it has no include guard.
#include <hwy/highway.h>

#include "bbp/arith/doubles.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): v names a variable
#define BBP_FOR_VECTORS(v) BBP_UNROLL(8) for (std::size_t v = 0; v < V; ++v)

HWY_BEFORE_NAMESPACE();
namespace bbp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::ScalableTag<double>;
using WordTag = hn::ScalableTag<u64>;
inline constexpr std::size_t kVectorLanes = hn::MaxLanes(RealTag());

#if HWY_ARCH_ARM
// NEON's vectors have a constructor that must be inlined into code for their instruction set, which
// the implicit one of std::array is not.
template <class Tag, std::size_t V>
struct Vectors {
  hn::Vec<Tag> each[V];

  Vectors() { BBP_FOR_VECTORS(v) each[v] = hn::Zero(Tag()); }

  hn::Vec<Tag>& operator[](std::size_t v) { return each[v]; }
  const hn::Vec<Tag>& operator[](std::size_t v) const { return each[v]; }
};
#else
template <class Tag, std::size_t V>
using Vectors = std::array<hn::Vec<Tag>, V>;
#endif

// These types meet code that is compiled for no particular instruction set. With two vectors or
// more they are always passed through memory, on which both sides agree, inlined or not.
template <std::size_t V>
struct VectorBits {
  static_assert(V >= 2);
  Vectors<WordTag, V> vector;

  explicit VectorBits(const Words<V * kVectorLanes>& words) {
    BBP_FOR_VECTORS(v) vector[v] = hn::LoadU(WordTag(), words.data() + v * kVectorLanes);
  }

  VectorBits operator<<(int count) const {
    VectorBits result = *this;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::ShiftLeftSame(vector[v], count);
    return result;
  }
};

template <std::size_t V>
struct VectorReals {
  using Bits = VectorBits<V>;
  static constexpr std::size_t kLanes = V * kVectorLanes;

  Vectors<RealTag, V> vector;

  static VectorReals all(double x) {
    VectorReals result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Set(RealTag(), x);
    return result;
  }

  VectorReals operator+(const VectorReals& other) const {
    VectorReals result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Add(vector[v], other.vector[v]);
    return result;
  }

  VectorReals operator-(const VectorReals& other) const {
    VectorReals result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Sub(vector[v], other.vector[v]);
    return result;
  }

  VectorReals operator-() const {
    VectorReals result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Neg(vector[v]);
    return result;
  }
};

template <std::size_t V>
inline VectorReals<V> select(const VectorBits<V>& bits, const VectorReals<V>& a,
                             const VectorReals<V>& b) {
  VectorReals<V> result;
  BBP_FOR_VECTORS(v) {
    const auto signs = hn::BitCast(RealTag(), bits.vector[v]);
    result.vector[v] = hn::IfNegativeThenElse(signs, a.vector[v], b.vector[v]);
  }
  return result;
}

template <std::size_t V>
struct VectorDoubles {
  using Real = VectorReals<V>;
  using Bits = VectorBits<V>;

  static Real from(const Words<Real::kLanes>& words) {
    const Bits bits(words);
    const auto unit = hn::Set(RealTag(), 0x1p52);
    Real x;
    BBP_FOR_VECTORS(v) {
      x.vector[v] = hn::Sub(hn::Or(hn::BitCast(RealTag(), bits.vector[v]), unit), unit);
    }
    return x;
  }

  static Real converted(const Words<Real::kLanes>& words) { return from(words); }

  static Real twoToThe(const Words<Real::kLanes>& words, int shift) {
    const Bits bits(words);
    Real x;
    BBP_FOR_VECTORS(v) {
      const auto biased =
          hn::Add(hn::ShiftRightSame(bits.vector[v], shift), hn::Set(WordTag(), 1023));
      x.vector[v] = hn::BitCast(RealTag(), hn::ShiftLeft<52>(biased));
    }
    return x;
  }

  static Real reciprocal(const Real& x) {
    Real result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Div(hn::Set(RealTag(), 1), x.vector[v]);
    return result;
  }

  // Floats divide several times as fast.
  static Real roughReciprocal(const Real& x) {
    const hn::Rebind<float, RealTag> floats;
    Real result;
    BBP_FOR_VECTORS(v) {
      result.vector[v] =
          hn::PromoteTo(RealTag(), hn::Div(hn::Set(floats, 1), hn::DemoteTo(floats, x.vector[v])));
    }
    return result;
  }

  static Real quickReciprocal(const Real& x) {
    const Real guess = roughReciprocal(x);
    const Real error = negMulAdd(x, guess, Real::all(1));
    return mulAdd(guess, mulAdd(error, error, error), guess);
  }

  static Real product(const Real& a, const Real& b) {
    Real result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::Mul(a.vector[v], b.vector[v]);
    return result;
  }

  static Real mulAdd(const Real& a, const Real& b, const Real& c) {
    Real result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::MulAdd(a.vector[v], b.vector[v], c.vector[v]);
    return result;
  }

  static Real mulSub(const Real& a, const Real& b, const Real& c) {
    Real result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::MulSub(a.vector[v], b.vector[v], c.vector[v]);
    return result;
  }

  static Real negMulAdd(const Real& a, const Real& b, const Real& c) {
    Real result;
    BBP_FOR_VECTORS(v) result.vector[v] = hn::NegMulAdd(a.vector[v], b.vector[v], c.vector[v]);
    return result;
  }

  // Rounding::kByAddition, which is quicker here than the instruction.
  static Real roundedProduct(const Real& a, const Real& b) {
    return mulAdd(a, b, Real::all(kRounder)) - Real::all(kRounder);
  }

  static Real roughQuotient(const Real& a, const Real& b) {
    Real result = product(a, roughReciprocal(b));
    BBP_FOR_VECTORS(v) {
      result.vector[v] =
          hn::IfThenZeroElse(hn::Eq(b.vector[v], hn::Zero(RealTag())), hn::Round(result.vector[v]));
    }
    return result;
  }

  static bool allZero(const Real& x) {
    auto any = hn::Zero(RealTag());
    BBP_FOR_VECTORS(v) any = hn::Or(any, x.vector[v]);
    return hn::AllTrue(RealTag(), hn::Eq(any, hn::Zero(RealTag())));
  }

  // One shift takes the digit to the place of the exponent.
  static Real shifted(const Real& x, const Bits& bits, int at, u32 mask) {
    constexpr int kExponentAt = 52;
    const auto distance = hn::Set(WordTag(), static_cast<u64>(std::abs(kExponentAt - at)));
    Bits moved = bits;
    if (at <= kExponentAt) {
      BBP_FOR_VECTORS(v) moved.vector[v] = hn::Shl(bits.vector[v], distance);
    } else {
      BBP_FOR_VECTORS(v) moved.vector[v] = hn::Shr(bits.vector[v], distance);
    }
    Real result;
    BBP_FOR_VECTORS(v) {
      const auto digit = hn::And(moved.vector[v], hn::Set(WordTag(), u64{mask} << kExponentAt));
      result.vector[v] =
          hn::BitCast(RealTag(), hn::Add(hn::BitCast(WordTag(), x.vector[v]), digit));
    }
    return result;
  }

  static Real negatedWhere(const Bits& bits, const Real& x) { return select(bits, -x, x); }

  static Words<Real::kLanes> toWords(const Real& x) {
    Words<Real::kLanes> words;
    BBP_FOR_VECTORS(v) {
      const auto whole = hn::ConvertTo(hn::RebindToSigned<RealTag>(), x.vector[v]);
      hn::StoreU(hn::BitCast(WordTag(), whole), WordTag(), words.data() + v * kVectorLanes);
    }
    return words;
  }

  static u64 sumOfBits(const Real& x) {
    auto total = hn::Zero(WordTag());
    BBP_FOR_VECTORS(v) total = hn::Add(total, hn::BitCast(WordTag(), x.vector[v]));
    return hn::GetLane(hn::SumOfLanes(WordTag(), total));
  }
};

}  // namespace bbp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

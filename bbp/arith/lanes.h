// K values that go through the same steps: independent work for a GPU thread or a CPU core.
#pragma once

#include <array>
#include <cstddef>

#include "bbp/arith/portable.h"

// Unrolled on a GPU, to keep every lane in registers. A host compiler would rather vectorise.
// NOLINTBEGIN(bugprone-macro-parentheses): k names a variable
#ifdef __CUDA_ARCH__
#define BBP_FOR_LANES(k, lanes) BBP_UNROLL(32) for (std::size_t k = 0; k < (lanes); ++k)
#else
#define BBP_FOR_LANES(k, lanes) for (std::size_t k = 0; k < (lanes); ++k)
#endif
// NOLINTEND(bugprone-macro-parentheses)

namespace bbp {

template <std::size_t K>
using Words = std::array<u64, K>;

template <std::size_t K>
BBP_INLINE Words<K> sameWords(u64 x) {
  Words<K> words;
  BBP_FOR_LANES(k, K) words[k] = x;
  return words;
}

// The word that makes a lane take the first of two choices.
BBP_INLINE u64 choice(bool first) { return first ? u64{1} << 63 : 0; }

// Words that are read from the top bit down: exponents, and choices.
template <std::size_t K>
struct BitLanes {
  Words<K> words;

  BBP_INLINE explicit BitLanes(const Words<K>& from) : words(from) {}
  [[nodiscard]] BBP_INLINE u32 top(std::size_t k) const { return high32(words[k]) >> 31; }

  // 0 <= count < 64
  BBP_INLINE BitLanes operator<<(int count) const {
    BitLanes result = *this;
    BBP_FOR_LANES(k, K) result.words[k] <<= count;
    return result;
  }
};

template <class T, std::size_t K>
struct Lanes {
  using Bits = BitLanes<K>;
  static constexpr std::size_t kLanes = K;

  std::array<T, K> lane;

  BBP_INLINE static Lanes all(T x) {
    Lanes result;
    BBP_FOR_LANES(k, K) result.lane[k] = x;
    return result;
  }

  BBP_INLINE friend Lanes operator+(Lanes a, const Lanes& b) {
    BBP_FOR_LANES(k, K) a.lane[k] += b.lane[k];
    return a;
  }

  BBP_INLINE friend Lanes operator-(Lanes a, const Lanes& b) {
    BBP_FOR_LANES(k, K) a.lane[k] -= b.lane[k];
    return a;
  }

  BBP_INLINE friend Lanes operator-(Lanes a) {
    BBP_FOR_LANES(k, K) a.lane[k] = -a.lane[k];
    return a;
  }

  // `a` in the lanes whose top bit is set, `b` in the others.
  BBP_INLINE friend Lanes select(const Bits& bits, Lanes a, const Lanes& b) {
    BBP_FOR_LANES(k, K) a.lane[k] = bits.top(k) != 0 ? a.lane[k] : b.lane[k];
    return a;
  }
};

}  // namespace bbp

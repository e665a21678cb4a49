// 64 x 64 -> 128-bit products: PTX on the GPU, the compiler's own on the host.
#pragma once

#include "bbp/arith/portable.h"

namespace bbp {

struct Wide {
  u64 high;
  u64 low;
};

// Four 32-bit products.
BBP_INLINE Wide multiplyWide(u64 a, u64 b) {
#ifdef __CUDA_ARCH__
  Wide product;
  asm("{\n"
      ".reg .u32 r0, r1, r2, r3, m0, m1, m2;\n"
      ".reg .u64 t;\n"
      "mul.wide.u32 t, %2, %4;  mov.b64 {r0, r1}, t;\n"
      "mul.wide.u32 t, %3, %5;  mov.b64 {r2, r3}, t;\n"
      "mul.wide.u32 t, %2, %5;  mov.b64 {m0, m1}, t;\n"
      "mad.lo.cc.u32 m0, %3, %4, m0;  madc.hi.cc.u32 m1, %3, %4, m1;  addc.u32 m2, 0, 0;\n"
      "add.cc.u32 r1, r1, m0;  addc.cc.u32 r2, r2, m1;  addc.u32 r3, r3, m2;\n"
      "mov.b64 %0, {r2, r3};  mov.b64 %1, {r0, r1};\n"
      "}"
      : "=l"(product.high), "=l"(product.low)
      : "r"(low32(a)), "r"(high32(a)), "r"(low32(b)), "r"(high32(b)));
  return product;
#else
  const u128 product = u128{a} * b;
  return {static_cast<u64>(product >> 64), static_cast<u64>(product)};
#endif
}

// Three 32-bit products: the two mixed ones are equal.
BBP_INLINE Wide squareWide(u64 a) {
#ifdef __CUDA_ARCH__
  Wide square;
  asm("{\n"
      ".reg .u32 r0, r1, r2, r3, m0, m1, m2;\n"
      ".reg .u64 t;\n"
      "mul.wide.u32 t, %2, %2;  mov.b64 {r0, r1}, t;\n"
      "mul.wide.u32 t, %3, %3;  mov.b64 {r2, r3}, t;\n"
      "mul.wide.u32 t, %2, %3;  mov.b64 {m0, m1}, t;\n"
      "shr.u32 m2, m1, 31;  shf.l.clamp.b32 m1, m0, m1, 1;  shl.b32 m0, m0, 1;\n"
      "add.cc.u32 r1, r1, m0;  addc.cc.u32 r2, r2, m1;  addc.u32 r3, r3, m2;\n"
      "mov.b64 %0, {r2, r3};  mov.b64 %1, {r0, r1};\n"
      "}"
      : "=l"(square.high), "=l"(square.low)
      : "r"(low32(a)), "r"(high32(a)));
  return square;
#else
  return multiplyWide(a, a);
#endif
}

BBP_INLINE u64 multiplyHigh(u64 a, u64 b) { return multiplyWide(a, b).high; }

BBP_INLINE u32 multiplyHigh32(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return high32(u64{a} * b);
#endif
}

// a * b + c modulo 2^64, in one instruction.
BBP_INLINE u64 multiplyAdd32(u32 a, u32 b, u64 c) {
#ifdef __CUDA_ARCH__
  asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
  return c;
#else
  return u64{a} * b + c;
#endif
}

// To within an ulp.
BBP_INLINE float roughReciprocal(float x) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / x;
#endif
}

// 1 / x modulo 2^32, for odd x. The first guess has five right bits, and each step doubles them.
BBP_INLINE u32 inverseMod2To32(u32 x) {
  u32 inverse = (3 * x) ^ 2;
  u32 error = 1 - x * inverse;
  inverse += inverse * error;
  error *= error;
  inverse += inverse * error;
  return inverse + inverse * (error * error);
}

BBP_INLINE u64 inverseMod2To64(u64 x) {
  const u64 inverse = inverseMod2To32(low32(x));
  return inverse * (2 - x * inverse);
}

}  // namespace bbp

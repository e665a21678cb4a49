// Highway compiles this file once for each instruction set, and picks one at run time.

// Vectors of a size that is unknown when compiling cannot be members of a class. The targets
// past AVX3, whose bits are lower, would compile the same instructions again.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | (HWY_AVX3 - 1) | HWY_RVV | HWY_SSE4)

#include "bbp/arith/fp64.h"
#include "bbp/cpu/passes.h"

#if BBPPI_HAVE_HIGHWAY
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bbp/cpu/evaluate_doubles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#else
#include "bbp/cpu/no_highway.h"
#endif

// The other targets imitate the fused multiply-add with two roundings.
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64
#include "bbp/cpu/vector_doubles-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace bbp::HWY_NAMESPACE {

#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64
// Six vectors cover the latency of a square.
HWY_FLATTEN void evaluate(const CpuWork& work, HostSum* totals) {
  evaluatePass<Fp64Moduli<VectorDoubles<6>>, Fp64Moduli<VectorDoubles<2>>>(work, totals);
}

const char* instructions() { return hwy::TargetName(HWY_TARGET); }
#else
void evaluate(const CpuWork& work, HostSum* totals) {
  evaluatePass<Fp64Moduli<Doubles<1>>, Fp64Moduli<Doubles<1>>>(work, totals);
}

const char* instructions() { return nullptr; }
#endif

std::size_t copyOfClass(u64 base, std::span<const u32> offsets, u32 primeClass, u32* out) {
  std::size_t count = 0;
#if BBPPI_HAVE_HIGHWAY
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<u32> tag;
  const auto wanted = hn::Set(tag, (2 * primeClass + 1 - low32(base)) % 4);
  for (; offsets.size() >= hn::Lanes(tag); offsets = offsets.subspan(hn::Lanes(tag))) {
    const auto some = hn::LoadU(tag, offsets.data());
    const auto matches = hn::Eq(hn::And(some, hn::Set(tag, 3)), wanted);
    hn::StoreU(hn::Compress(some, matches), tag, out + count);
    count += hn::CountTrue(tag, matches);
  }
#endif
  for (const u32 offset : offsets) {
    out[count] = offset;
    count += classOfPrime(base + offset) == primeClass ? 1 : 0;
  }
  return count;
}

}  // namespace bbp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bbp {

HWY_EXPORT(evaluate);
HWY_EXPORT(copyOfClass);
HWY_EXPORT(instructions);

void evaluateInDoubles(const CpuWork& work, HostSum* totals) {
  HWY_DYNAMIC_DISPATCH(evaluate)(work, totals);
}

std::size_t copyClass(u64 base, std::span<const u32> offsets, u32 primeClass, u32* out) {
  return HWY_DYNAMIC_DISPATCH(copyOfClass)(base, offsets, primeClass, out);
}

const char* vectorInstructions() { return HWY_DYNAMIC_DISPATCH(instructions)(); }

}  // namespace bbp
#endif

#include "bbp/plan/arithmetics.h"

#include <stdexcept>

namespace bbp {

const ArithmeticRow& arithmeticFor(DeviceKind device, Arithmetic inUse, Range moduli,
                                   bool onePower) {
  for (const ArithmeticRow& row : kArithmeticTable) {
    const bool isThere = device == DeviceKind::kGpu ? row.onGpu : row.onCpu;
    const bool isAllowed = !row.usesDoubles || inUse != Arithmetic::kMontgomery;
    const u64 end = onePower ? row.endForOnePower : row.moduli.high;
    if (isThere && isAllowed && moduli.low >= row.moduli.low && moduli.high <= end) return row;
  }
  throw std::invalid_argument("no arithmetic takes moduli of 2^62 or more");
}

// A device with slow doubles cannot be asked for them where they do not serve the whole range.
Arithmetic otherArithmetic(const SumSpec& spec, Range range, Arithmetic inUse) {
  if (inUse != Arithmetic::kMontgomery) return Arithmetic::kMontgomery;
  return fp64IsExact(spec, range) ? Arithmetic::kFp64 : Arithmetic::kAuto;
}

}  // namespace bbp

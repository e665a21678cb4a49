// Which arithmetic serves which moduli on which device. The planner, the cost model and rechecks
// all ask here.
#pragma once

#include <array>

#include "bbp/arith/ladder.h"
#include "bbp/arith/limits.h"
#include "bbp/backend.h"

namespace bbp {

struct ArithmeticRow {
  Square square;
  bool usesDoubles;
  bool onCpu;
  bool onGpu;
  Range moduli;
  u64 endForOnePower;  // of the moduli, for a short prefix
  double cost;         // of a square on an H100, against one in doubles
};

// The first that fits is taken.
inline constexpr std::array kArithmeticTable{
    ArithmeticRow{Square::kDoubles, true, true, true, {0, kFp64Limit}, kFp64LadderLimit, 1},
    ArithmeticRow{Square::kHalves, false, false, true, kHalvesModuli, kHalvesModuli.high, 2.3},
    ArithmeticRow{Square::kFolded, true, false, true, kFoldedModuli, kFoldedModuli.high, 2.5},
    ArithmeticRow{
        Square::kSigned, false, false, true, {0, kMontgomeryLimit}, kMontgomeryLimit, 2.6},
    ArithmeticRow{Square::kWide, false, true, false, {0, kMontgomeryLimit}, kMontgomeryLimit, 3.1}};

// What a device computes in when `asked` for this. `automatic` is as in DeviceInfo.
constexpr Arithmetic arithmeticInUse(Arithmetic asked, Arithmetic automatic) {
  return asked == Arithmetic::kAuto ? automatic : asked;
}

// `inUse` is from arithmeticInUse(), and checkSpec() has passed it for these moduli.
const ArithmeticRow& arithmeticFor(DeviceKind device, Arithmetic inUse, Range moduli,
                                   bool onePower = false);

// What to ask of that device so that it does not repeat its own fault in `range`.
Arithmetic otherArithmetic(const SumSpec& spec, Range range, Arithmetic inUse);

}  // namespace bbp

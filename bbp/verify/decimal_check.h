// Checks a file of decimal digits: bbp/decimal has the mathematics, and this gives it its runs.
#pragma once

#include <cstdint>

#include "bbp/verify/session.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

// So many digits are read past --up-to: if the file ends there, its rounding may carry back.
inline constexpr std::uint64_t kDigitsPastLimit = 16;

// Tells each finding as soon as it is certain. If it throws or is stopped, `verdict` keeps those.
void checkDecimal(Verdict& verdict, Session& session);

}  // namespace bbp::verify

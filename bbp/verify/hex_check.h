// Carries out the plan of the hex digits and hashes of a file.
#pragma once

#include "bbp/verify/plan.h"
#include "bbp/verify/session.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

// Tells each finding as soon as it is certain. If it throws or is stopped, `verdict` keeps those.
void checkHex(Verdict& verdict, Session& session);

}  // namespace bbp::verify

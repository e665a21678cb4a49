// The verdict on a file, in words.
#pragma once

#include <string>

#include "bbp/verify/options.h"
#include "bbp/verify/verdict.h"

namespace bbp::app {

// Whole lines, or none if the finding adds nothing to those before it.
std::string findingLines(const verify::Verdict& verdict, verify::Finding finding);

}  // namespace bbp::app

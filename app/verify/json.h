// The verdict on a file, as JSON.
#pragma once

#include <string>

#include "bbp/verify/verdict.h"

namespace bbp::app {

// One object on one line.
std::string verdictJson(const verify::Verdict& verdict, double totalSeconds);

}  // namespace bbp::app

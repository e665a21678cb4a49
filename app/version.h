// What --version says.
#pragma once

#include <string>

namespace bbp::app {

// The release, and whether this build can use GPUs.
std::string versionText();

}  // namespace bbp::app

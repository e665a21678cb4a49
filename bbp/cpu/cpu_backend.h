// The back end that runs anywhere.
#pragma once

#include <memory>

#include "bbp/backend.h"

namespace bbp {

// One worker that spreads each range over `threads` threads, the caller's among them.
std::unique_ptr<Backend> makeCpuBackend(int threads);

}  // namespace bbp

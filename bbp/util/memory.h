// How much more memory this process may take.
#pragma once

#include <cstdint>
#include <filesystem>

namespace bbp {

// The least that the machine, the control groups and ulimit leave. Cached files count as free.
// `root` holds proc/ and sys/.
std::uint64_t availableMemory(const std::filesystem::path& root = "/");

}  // namespace bbp

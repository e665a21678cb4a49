// The control groups whose limits apply to this process.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace bbp {

// The folders of the process's groups for `controller`, such as "cpu", and of all their ancestors,
// in version 1 or 2. In a container, some may not exist. `root` holds proc/ and sys/.
std::vector<std::filesystem::path> controlGroups(std::string_view controller,
                                                 const std::filesystem::path& root);

}  // namespace bbp
